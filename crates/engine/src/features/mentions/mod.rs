//! `@src/cart.ts#total` in a prompt: offering such mentions, and bringing their definitions along.

mod expand;
mod parse;
mod suggest;

pub use expand::expand;
pub use parse::being_typed;
pub use suggest::{Suggestion, suggest};
