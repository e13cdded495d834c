//! What is wrong in one file of one snapshot. Finding is cheap, and knows nothing of any change. Proving may search
//! the project, so it is asked only of what turns out to be new.

mod calls;
mod cycles;
mod dependencies;
mod duplicates;
mod fault;
mod find;
mod invented;
mod members;
mod names;
mod package_cycles;
mod packages;
mod proof;
mod records;
mod samples;
mod selection;
mod standard;

pub use dependencies::files_naming;
pub use fault::{Diagnostic, Fault};
pub use find::diagnostics;
pub use invented::is_taken_anywhere;
pub use names::witnesses;
pub use proof::Prover;
pub use samples::is_among_broken_samples;
pub use selection::Selection;
