//! Fresh means equal: the index's list of files matches the disk, and no sync is halfway.

mod compare;
mod decide;
mod excuses;
#[cfg(test)]
mod tests;
mod tracker;

pub use compare::{Change, Difference};
pub use decide::{Answered, Situation, Step, next_step, should_ask_again};
pub use tracker::{Freshness, Observation};
