//! `@src/cart.ts#total` in a prompt: offering such mentions, and bringing their definitions along.

mod choose;
mod parse;
mod suggest;
mod symbols;

pub use choose::{Meaning, complaint, meaning_of, why_not_in_file};
pub use parse::{Mention, being_typed, mentions};
pub use suggest::{Source, Suggestion, suggest};
pub use symbols::Symbols;
