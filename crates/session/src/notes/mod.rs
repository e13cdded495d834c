//! A note on a step: the uses that it has broken, and the tests that are likely to run it.

mod ledger;
mod places;
mod told;
mod wording;

pub use ledger::Ledger;
pub use wording::{Note, Report, as_shown, note, remainder};
