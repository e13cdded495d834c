//! Every test that can reach a file. Where that cannot be bounded it lists more, never less.

mod dependencies;
mod graph;

pub use graph::{Reached, tests_reaching};
