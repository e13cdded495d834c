//! The process's open projects. Sessions come and go; they only hold leases.

mod project;
mod registry;
mod retention;
mod state;
mod syncing;
#[cfg(all(test, unix))]
mod tests;

pub use project::Project;
pub use registry::{Lease, Projects};
pub use retention::Purpose;
pub use state::State;
