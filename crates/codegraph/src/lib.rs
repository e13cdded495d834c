//! All that we know of codegraph: its variables, versions, command line, transports, prose and files, and
//! the client that keeps a connection and a fresh index for each project.
//!
//! Functions here touch the disk, the async ones too. Call them from a work thread, never from the one
//! that carries the sockets.

#[cfg_attr(unix, path = "access_unix.rs")]
#[cfg_attr(windows, path = "access_windows.rs")]
pub mod access;
#[cfg(feature = "client")]
pub mod cache;
mod child;
pub mod cli;
#[cfg(feature = "client")]
pub mod connection;
pub mod coverage;
#[cfg(feature = "client")]
pub mod database;
mod deadline;
mod draft;
mod error;
#[cfg(feature = "client")]
pub mod explore;
#[cfg(feature = "client")]
pub mod freshness;
mod hash;
mod index;
mod launcher;
#[cfg(feature = "client")]
pub mod notices;
pub mod processes;
#[cfg(feature = "client")]
pub mod projects;
pub mod prose;
#[cfg(feature = "client")]
pub mod scope;
pub mod tools;
mod transport;
pub mod variables;
mod version;
#[cfg(feature = "client")]
pub mod work;

pub use deadline::Deadline;
pub use draft::Draft;
pub use error::{Error, Result};
pub use hash::{MAX_SOURCE_BYTES, content_hash, has_hash};
pub use index::{Holder, Index, Lock, Stamp, SyncLock};
pub use launcher::{Invocation, Launcher, Source};
pub use transport::{Condition, Link, Opened, Target, Via};
pub use version::Version;
