//! `codegraph_uses`: a symbol's definition, its uses and its likely tests, with no server.

mod listing;
mod lookup;

pub use lookup::{answer, every_place, find_all, query_of};
