//! A note on an edit: the uses that it has broken, and the tests that are likely to run it.

mod ledger;
mod note;
mod wording;

pub use ledger::Ledger;
pub use note::{Edit, write};
pub use wording::UNFINISHED;
