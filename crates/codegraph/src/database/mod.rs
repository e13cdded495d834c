//! Reads `codegraph.db`. It comes with the repository, so nothing in it is trusted.

mod error;
mod graph;
mod queries;
mod reader;
#[cfg(test)]
mod tests;

pub use error::{ReadError, ReadResult};
pub use graph::{Edge, Node};
pub use queries::{Build, IndexedFile, Symbol};
pub use reader::Database;
