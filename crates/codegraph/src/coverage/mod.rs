//! Which files codegraph would index. Where its rules are beyond ours, we err toward "it would".

mod defaults;
mod patterns;
mod rules;

pub use defaults::{is_dependency_or_output, is_never_entered};
pub use rules::{Level, Rules};
