//! Who uses a symbol. The graph proposes files, and their text on disk decides.

mod conformance;
mod guesses;
mod leads;
mod likely_tests;
mod meaning;
mod members;
mod modules;
mod packages;
mod paths;
mod resolver;
mod search;
mod site;
mod sources;
mod target;

pub use conformance::lost_interfaces;
pub use leads::Reach;
pub use likely_tests::{likely_tests, may_hold_tests};
pub use meaning::{Key, Symbol};
pub use resolver::Resolver;
pub use search::{Findings, search};
pub use site::{Certainty, Role, Site};
pub use sources::{File, Sources, has_word};
pub use target::Target;
