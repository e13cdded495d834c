//! What the names in an outline mean, across files. Whatever cannot be followed is `Unknown`, never a guess.

mod calls;
mod context;
mod evaluate;
mod family;
mod generics;
mod library;
mod meaning;
mod members;
mod modules;
mod names;
mod resolver;
mod signature;
mod value;

pub use meaning::{Meaning, Rest};
pub use names::admits;
pub use resolver::Resolver;
pub use signature::{Misfit, Signature};
pub use value::{Callable, Symbol, Value};
