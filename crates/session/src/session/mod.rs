//! One pi session. Its methods that pi calls return at once: they read a snapshot, or start work.

mod calls;
mod early_start;
mod hint;
mod leases;
mod lookups;
mod notes;
mod setup;
mod state;
mod steps;
#[cfg(all(test, unix))]
mod tests;
mod toolbox;
mod trees;
mod watch;
mod writers;

pub use setup::{Host, Setup, Surroundings};
pub use state::Session;
pub use toolbox::{OfferedTool, built_in_tools};
