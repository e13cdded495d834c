//! Finds a file's definitions.

mod definition;
mod go;
mod java;
mod python;
mod rust;
mod script;

use crate::language::Language;
use crate::tokens::Tokens;
pub use definition::{Definition, Kind};

/// In the order of their names' places.
pub fn definitions(tokens: &Tokens) -> Vec<Definition> {
    let mut found = match tokens.language {
        Language::Script => script::scan(tokens),
        Language::Python => python::scan(tokens),
        Language::Go => go::scan(tokens),
        Language::Rust => rust::scan(tokens),
        Language::Java => java::scan(tokens),
    };
    found.sort_by_key(|definition| definition.at);
    found
}
