//! Puts questions to `analysis` about a project's files as they are on disk.

mod disk;
mod gaps;
mod reader;
mod walk;

pub use gaps::gaps_in_words;
pub use reader::{CodeReader, Errand};
