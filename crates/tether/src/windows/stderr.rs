/// Windows cannot tell. The tether speaks only after its clean-up, so a full pipe delays nothing else.
pub fn has_room() -> bool {
    true
}
