//! Finds and stops `codegraph serve --mcp` processes whose host is gone.

mod classify;
mod leak;
mod sweep;
mod table;

pub use leak::{Leak, Outcome};
pub use sweep::{find, stop};
