//! Everything that is particular to a language.

mod c;
mod csharp;
mod go;
mod java;
mod kotlin;
pub mod other;
mod patterns;
mod python;
mod rust;
mod typescript;

use crate::language::Language;
use crate::layout::extension;
use crate::words::is_among;

pub static ALL: &[&Language] = &[
    &typescript::LANGUAGE,
    &python::LANGUAGE,
    &go::LANGUAGE,
    &rust::LANGUAGE,
    &java::LANGUAGE,
    &kotlin::LANGUAGE,
    &c::LANGUAGE,
    &csharp::LANGUAGE,
];

pub fn of(path: &str) -> Option<&'static Language> {
    let extension = extension(path);
    ALL.iter().copied().find(|language| is_among(language.extensions, extension))
}

pub fn may_hold_code(path: &str) -> bool {
    !other::is_prose_or_data(path)
}

/// In a programming language, parsed or not.
pub fn is_code(path: &str) -> bool {
    is_parsed(path) || other::is_source(path)
}

pub fn is_parsed(path: &str) -> bool {
    of(path).is_some()
}
