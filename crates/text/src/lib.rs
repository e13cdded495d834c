//! Text for people and models: safe for a terminal, and short.

pub mod answer;
pub mod identifiers;
mod lines;

pub use lines::{count, display_path, escaped, list_at_most, one_line, printable, replace_controls};
