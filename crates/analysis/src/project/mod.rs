//! The project's files as text and as outlines.

mod cache;
mod coverage;
mod threads;
mod workspace;

pub use cache::Cache;
pub use coverage::{Coverage, Gap};
pub use threads::{in_parallel, with_deep_stack};
pub use workspace::{MAX_PARSED_BYTES, Workspace, outline_of};
