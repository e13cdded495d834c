//! Each question about the code, and its wording: show, uses, check and tests.
//!
//! It knows nothing of pi or codegraph. What an index can add comes in through [`IndexHints`].

mod assessment;
mod causes;
pub mod check;
mod codebase;
mod gaps;
mod reach;
pub mod show;
pub mod tests_to_run;
pub mod uses;

pub use assessment::{Assessment, Terms, Tests, assess, best_first};
pub use causes::what_happened;
pub use codebase::{Codebase, IndexHints};
pub use gaps::{gaps_in_words, has_run_out_of_time, is_unfinished};
