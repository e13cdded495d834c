//! What a source file defines, imports and calls, read from its tokens.
//!
//! The index lags behind an edit, so the text must be read here. Tokens and brackets are enough for that,
//! at a fraction of the time and memory of five grammars.

mod glance;
mod imports;
mod language;
mod lexer;
mod names;
mod outline;
mod parameters;
mod receivers;
mod source;
#[cfg(test)]
mod tests;
mod tokens;

pub use glance::{Glimpse, glance};
pub use imports::{Import, Imported};
pub use language::{Language, is_test};
pub use outline::{Definition, Kind};
pub use parameters::{Arguments, Signature};
pub use receivers::Value;
pub use source::Source;
pub use tokens::Tokens;
