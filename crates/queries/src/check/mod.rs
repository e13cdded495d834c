//! What the working tree, the index or a commit breaks, against an earlier commit.

mod listing;
mod outcome;

pub use listing::{Layout, listing};
pub use outcome::{Outcome, run};
