//! Puts questions to `analysis` about a project's files as they are on disk.

mod disk;
mod gaps;
mod indexed;
mod listing;
mod reader;
mod tree;

pub use disk::{MAX_OTHER_BYTES, Sighting, hash, read_file};
pub use gaps::{gaps_in_words, is_unfinished};
pub use reader::{CodeReader, Errand};
pub use tree::{Lister, Tree};
