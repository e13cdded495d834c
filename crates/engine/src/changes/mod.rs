//! Files before and after, from a snapshot or from git, and what `analysis` makes of them.

mod assessment;
mod causes;
pub mod git;
mod set;
mod snapshot;

pub use assessment::{Assessment, Terms, Tests, assess, best_first};
pub use causes::what_happened;
pub use set::{Changes, FileChange};
pub use snapshot::Snapshot;
