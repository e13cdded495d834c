//! One project's connection to its server: one start at a time, the move to the daemon, and recovery.

mod backoff;
mod phases;
mod route;
#[cfg(test)]
mod tests;

pub use phases::{Connection, Health, Holding};
pub use route::CodegraphRoute;
