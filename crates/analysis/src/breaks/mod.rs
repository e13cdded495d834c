//! What a change breaks. Each check compares the project as it is with the project as it would be if one changed
//! file had its earlier text.

mod calls;
mod comparison;
mod conformance;
mod difference;
mod formatting;
mod judgement;
mod locals;
mod lost;
mod modules;
mod overloads;
mod own_file;
mod passed_on;
mod report;
mod required;
mod results;
mod unparsed;

pub use formatting::looks_reformatted;
pub use judgement::{Change, Judgement, judge};
pub use report::{Alteration, Break, Cause, ChangedSymbol};
