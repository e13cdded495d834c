//! The two ways to a server: attached to codegraph's shared daemon, or spawned behind the tether.

mod daemon;
mod handshake;
mod link;
#[cfg_attr(unix, path = "socket_unix.rs")]
#[cfg_attr(windows, path = "socket_windows.rs")]
mod socket;
mod spawned;
mod target;

pub use link::{Condition, Link, Via};
pub use target::{Opened, Target};
