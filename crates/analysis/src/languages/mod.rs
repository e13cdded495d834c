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
use crate::layout::{Layout, extension};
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

/// The language whose tests the file at a path bears on, as a manifest or a runner's settings.
pub fn configured_by(path: &str) -> Option<&'static Language> {
    ALL.iter().copied().find(|language| (language.reach.is_settings)(path))
}

pub fn is_test(layout: &Layout, path: &str) -> bool {
    match of(path) {
        Some(language) => (language.is_test)(layout, path),
        None => other::is_source(path) && other::is_named_as_test(path),
    }
}

/// Whether a test's runner takes its folder, and not its file.
pub fn is_run_by_folder(test: &str) -> bool {
    of(test).is_some_and(|language| language.reach.is_run_by_folder)
}
