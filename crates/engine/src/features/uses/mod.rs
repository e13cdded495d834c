//! `codegraph_uses`: a symbol's definition, its uses and its likely tests, with no server.

mod declaration;
mod listing;
mod lookup;

pub use declaration::{Question, USES, declaration};
pub use lookup::answer;
