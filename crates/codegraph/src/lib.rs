//! All that we know of codegraph: its variables, versions, command line, transports, prose and files.
//!
//! Functions here touch the disk, the async ones too. Call them from a work thread, never from the one
//! that carries the sockets.

mod child;
pub mod cli;
mod draft;
mod environment;
mod error;
mod hash;
mod index;
mod launcher;
pub mod processes;
pub mod prose;
mod skipped;
pub mod tools;
mod transport;
pub mod variables;
mod version;

pub use draft::Draft;
pub use environment::Environment;
pub use error::{Error, Result};
pub use hash::short_hash;
pub use index::{Holder, Index, Lock, Stamp};
pub use launcher::{Invocation, Launcher};
pub use skipped::is_skipped;
pub use transport::{Condition, Link, Opened, Target, Via};
pub use version::Version;
