use std::io;
use std::os::fd::AsFd;

use nix::poll::{PollFd, PollFlags, poll};

/// A host that is reading empties a full pipe well within this. One that is not never will.
const STDERR_WAIT_MS: u8 = 100;

pub fn has_room() -> bool {
    poll(&mut [PollFd::new(io::stderr().as_fd(), PollFlags::POLLOUT)], STDERR_WAIT_MS) != Ok(0)
}
