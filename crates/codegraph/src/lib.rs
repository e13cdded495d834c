//! All that we know of codegraph: its variables, versions, command line, transports, prose and files.
//!
//! Functions here touch the disk, the async ones too. Call them from a work thread, never from the one
//! that carries the sockets.

#[cfg_attr(unix, path = "access_unix.rs")]
#[cfg_attr(windows, path = "access_windows.rs")]
pub mod access;
mod child;
pub mod cli;
pub mod coverage;
#[cfg(feature = "database")]
pub mod database;
mod deadline;
mod draft;
mod environment;
mod error;
mod hash;
mod index;
mod launcher;
pub mod processes;
pub mod prose;
pub mod tools;
mod transport;
pub mod variables;
mod version;

pub use child::Child;
pub use deadline::Deadline;
pub use draft::Draft;
pub use environment::Environment;
pub use error::{Error, Result};
pub use hash::{MAX_SOURCE_BYTES, content_hash};
pub use index::{Holder, Index, Lock, Stamp, SyncLock};
pub use launcher::{Invocation, Launcher, Listener, Source, prepare_sidecar, tethered};
pub use transport::{Condition, Link, Opened, Target, Via};
pub use version::Version;
