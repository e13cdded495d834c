//! The project's files as text and as outlines.

mod cache;
mod workspace;

pub use cache::Cache;
pub use workspace::{MAX_PARSED_BYTES, Workspace, outline_of};
