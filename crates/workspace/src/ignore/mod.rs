//! Which files git ignores, by gitoxide's reading of git's own files. No process is started.

mod repository;
mod rules;
mod withheld;

pub use repository::{Repository, Tracked};
pub use rules::Rules;
pub use withheld::{is_ignored_folder, is_secret, is_withheld};
