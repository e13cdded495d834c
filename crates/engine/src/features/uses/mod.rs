//! `codegraph_uses`: a symbol's definition, its uses and its likely tests, with no server.

mod declaration;
mod graph;
mod listing;
mod lookup;

pub use declaration::{USES, declaration, query_from, query_of};
pub use listing::MAX_CHARACTERS;
pub use lookup::{answer, find};
