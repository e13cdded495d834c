//! A project's files: which ones git sees, what they hold, and how they have changed.
//!
//! Everything here blocks on the disk or on git, so it is called from a thread that may wait.

mod changes;
mod disk;
mod error;
pub mod git;
mod ignore;
mod listing;
mod reader;
mod snapshot;
mod stamp;
mod tree;
mod unlisted;

pub use changes::{Changes, FileChange};
pub use disk::read_file;
pub use error::{Error, Result};
pub use ignore::{is_ignored_folder, is_secret, is_withheld};
pub use reader::{CodeReader, MustStop, ReadContext};
pub use snapshot::Snapshot;
pub use stamp::hash;
pub use tree::{Look, Tree};
