//! What a change breaks. `subtraction` finds the diagnostics that are new. The other checks pair one file's
//! definitions with their earlier selves, to say what happened to each and which places may depend on that.

mod assets;
mod calls;
mod comparison;
mod conformance;
mod difference;
mod earlier;
mod file_checks;
mod formatting;
mod heads;
mod judgement;
mod lost;
mod modules;
mod new_parts;
mod overloads;
mod own_file;
mod passed_on;
mod renames;
mod report;
mod required;
mod results;
mod subtraction;
mod suspects;
mod twins;
mod unparsed;

pub use formatting::looks_reformatted;
pub use judgement::{Change, Judgement, judge};
pub use report::{Alteration, Break, Cause, ChangedSymbol};
