//! A note on a step: the uses that it has broken, and the tests that are likely to run it.

mod ledger;
mod places;
mod wording;

pub use ledger::{Brief, Ledger};
pub use wording::{Form, Note, Report, as_shown, note, remainder, unfinished};
