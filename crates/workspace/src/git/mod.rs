//! Reads a repository through git, in ways that run nothing which its configuration names.
//!
//! Only commands that read objects, names, attributes or the list of files are used. Whatever compares a working
//! file, as `status` and `diff` do, may run a filter, so we hash and compare those files ourselves.

mod diff;
mod entries;
mod process;
mod range;
mod traces;
mod working_files;

pub use diff::{Diff, diff};
pub use process::Git;
pub use range::Range;
pub use traces::Traces;
