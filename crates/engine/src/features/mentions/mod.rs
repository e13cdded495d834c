//! `@src/cart.ts#total` in a prompt: offering such mentions, and bringing their definitions along.

mod parse;
mod suggest;

pub use parse::{being_typed, mentions};
pub use suggest::{Suggestion, suggest};
