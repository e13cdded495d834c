//! `codegraph_uses`: a symbol's definition, its uses and its likely tests, with no server.

mod declaration;
mod graph;
mod listing;
mod lookup;

pub use declaration::{USES, declaration, query_from, query_of};
pub use lookup::{answer, every_place, find_all};
