//! What the working tree breaks, against a commit.

mod listing;
mod outcome;

pub use listing::{Layout, listing};
pub use outcome::{Outcome, run};
