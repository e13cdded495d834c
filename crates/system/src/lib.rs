//! What both halves of the product need of the machine: pi's variables, paths, and tethered processes.

mod environment;
pub mod files;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
pub mod platform;
mod tether;

pub use environment::Environment;
pub use tether::tethered;
