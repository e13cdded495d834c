//! The test files that are most likely to run some code.

mod neighbours;
mod seed;
mod trail;

pub use neighbours::kinship;
pub use seed::Seed;
pub use trail::{tests_of, well_founded_tests_of};
