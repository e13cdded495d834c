//! One project's connection to its server: one start at a time, the move to the daemon, and recovery.

mod backoff;
mod deadline;
mod phases;
mod route;
#[cfg(test)]
mod tests;

pub use deadline::Deadline;
pub use phases::{Connection, Health, Holding, Reply};
pub use route::CodegraphRoute;
