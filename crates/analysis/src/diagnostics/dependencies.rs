//! Imports of a package that nothing supplies.

use super::fault::{Diagnostic, Fault};
use super::names::MAX_WITNESSES;
use crate::layout::FileId;
use crate::outline::{Expr, Form, Outline, Region};
use crate::references::Verdict;
use crate::resolve::Resolver;
use crate::vocabulary::Key;
use crate::words::{has_word, occurrences, words};

pub fn prove(r: &Resolver, found: &Diagnostic) -> Option<(Verdict, Fault)> {
    let unknown =
        (r.language(found.file).checks.unknown_package)(r.layout(), r.path(found.file), &found.name)?;
    let imports_it = |outline: &Outline| {
        let is_import =
            |it: Expr| outline[it].form == Form::Module && has_word(outline.spelling(it), unknown.name);
        let is_in_string =
            |at| outline.region_at(at) == Some(Region::String) && outline.mentions_at(at).is_empty();
        outline.expression_ids().any(is_import)
            && !occurrences(outline.source(), unknown.name).any(is_in_string)
    };
    // A string or any other file that names it may give it an alias, declare it or build it.
    let mut files = files_naming(r, unknown.name).enumerate();
    let is_only_imported = files.all(|(at, it)| at < MAX_WITNESSES && r.parsed(it).is_some_and(imports_it));
    let verdict = if unknown.is_proved { Verdict::Sure } else { Verdict::Possible };
    is_only_imported.then(|| (verdict, Fault::UnknownPackage { package: unknown.name.into() }))
}

pub fn files_naming(r: &Resolver, package: &str) -> impl Iterator<Item = FileId> {
    let longest = words(package).max_by_key(|it| it.len()).unwrap_or_default();
    r.files_with(Key::name(longest))
        .into_iter()
        .filter(move |&it| r.text(it).is_some_and(|it| has_word(&it, package)))
}
