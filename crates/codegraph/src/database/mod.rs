//! Reads `codegraph.db`. It comes with the repository, so nothing in it is trusted.

#[cfg_attr(unix, path = "descriptors_unix.rs")]
#[cfg_attr(windows, path = "descriptors_windows.rs")]
mod descriptors;
mod error;
mod graph;
mod queries;
mod reader;
#[cfg(test)]
mod tests;

pub use descriptors::close_deleted;
pub use error::{ReadError, ReadResult};
pub use graph::{Edge, Node};
pub use queries::{Build, IndexedFile, Symbol};
pub use reader::Database;
