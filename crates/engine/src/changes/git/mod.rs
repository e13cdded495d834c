//! Reads a repository through git, in ways that run nothing which its configuration names.
//!
//! Only commands that read objects, names or the list of files are used. Whatever compares a working file, as
//! `status` and `diff` do, may run a filter, so we hash and compare those files ourselves.

mod diff;
mod process;
mod traces;

pub use diff::{Diff, diff, tracked_sources};
pub use process::Git;
pub use traces::Traces;
