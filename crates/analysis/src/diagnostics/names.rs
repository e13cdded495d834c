//! Names that nothing defines or imports.

use std::collections::BTreeSet;

use super::fault::{Diagnostic, Fault};
use super::packages;
use crate::checks::Proves;
use crate::language::{Habits, Sharing};
use crate::languages::other::{is_among_tests, is_stand_in};
use crate::layout::{FileId, folder, join, nearness};
use crate::outline::{Expr, Flags, Form, Kind, Outline, Place, Region, ScopeId, Space};
use crate::references::Verdict;
use crate::resolve::{Resolver, Rest};
use crate::span::Span;
use crate::vocabulary::Key;
use crate::words::{has_word, is_among, nearest, occurrences, words};

/// Of the files that hold a name, so many of the nearest are read for where it comes from.
pub const MAX_WITNESSES: usize = 24;

pub fn undefined(r: &Resolver, file: FileId, mention: Expr) -> Option<Fault> {
    let (outline, meaning) = (r.outline(file), r.meaning(file, mention));
    if let Some(name) = packages::true_name(r, file, mention) {
        return Some(Fault::Undefined { nearest: Some(name.into()) });
    }
    let is_unbound = meaning.symbols.is_empty() && meaning.route.is_empty() && meaning.rest == Rest::Absent;
    (is_unbound && !(r.language(file).checks.is_global)(outline.spelling(mention)))
        .then_some(Fault::Undefined { nearest: None })
}

/// A variable that exists from the start of its block, and may not be touched before its declaration has run.
pub fn read_too_early(r: &Resolver, file: FileId, mention: Expr) -> Option<Fault> {
    let (outline, meaning) = (r.outline(file), r.meaning(file, mention));
    let (&[symbol], it) = (&meaning.symbols[..], &outline[mention]) else { return None };
    let (variable, before) = (r.definition(symbol), &outline.source()[..it.span.start as usize]);
    let is_too_early = r.language(file).checks.proves.contains(Proves::DECLARATION_ORDER)
        && symbol.file == file
        && variable.is(Flags::UNIQUE)
        && it.span.start < variable.extent.start
        && it.form == Form::Name(Space::Value)
        && it.place != Place::Imported
        && !before.ends_with("typeof ")
        && !words(outline.text(Span { end: variable.name.start, ..variable.extent }))
            .any(|it| is_among("declare function", it))
        && outline.enclosing(it.scope).next() == outline.enclosing(variable.scope).next();
    is_too_early.then_some(Fault::Unbound)
}

/// With how to mend it.
pub fn prove(r: &Resolver, found: &Diagnostic) -> Option<(Verdict, Fault)> {
    let (file, name, mention) = (found.file, found.name.as_str(), found.mention?);
    let (outline, language) = (r.outline(file), r.language(file));
    let checks = &language.checks;
    if packages::true_name(r, file, mention).is_some() {
        return Some((Verdict::Sure, found.fault.clone()));
    }
    let is_imported = outline[mention].place == Place::Imported;
    let has_fallback = || !outline.named(ScopeId::FILE, language.library.protocols.fallback).is_empty();
    // To import from a submodule also binds its name in its package.
    let is_submodule = || {
        (is_imported || outline.source().contains(&format!(".{name} import")))
            && (language.submodule)(r.layout(), r.path(file), name).is_some()
    };
    if !checks.proves.intersects(Proves::NAMES | Proves::KNOWN_NAMES)
        || !(checks.has_closed_scope)(r.path(file), outline)
        || packages::may_be_imported(r, file, mention)
        || is_in_reach_as_another_sort(outline, mention)
        || (is_imported && has_fallback())
        || is_submodule()
        || (language.has(Habits::DYNAMIC) && is_assigned_as_global(outline, name))
    {
        return None;
    }
    let witnesses = witnesses(r, file, name);
    if witnesses.iter().any(|&it| declares_global(r, it, name)) {
        return None;
    }
    let at_top = |other: FileId| {
        r.outline(other).named(ScopeId::FILE, name).first().map(|&id| (other, &r.outline(other)[id]))
    };
    let mut others = witnesses.iter().filter(|&&it| it != file).filter_map(|&it| at_top(it));
    let is_offered =
        |flags: Flags| !language.has(Habits::EXPLICIT_EXPORTS) || flags.contains(Flags::EXPORTED);
    let home = others
        .clone()
        .find(|(_, it)| it.kind != Kind::Alias && is_offered(it.flags) && !is_plain_variable(it.kind, name));
    let fault = match (home, nearest_in_scope(outline, mention).or_else(|| nearest_global(r, file, name))) {
        _ if !matches!(language.sharing, Sharing::Imports) => {
            Fault::Undefined { nearest: nearest_in_scope(outline, mention) }
        }
        (_, Some(own)) if own.contains('.') => Fault::Undefined { nearest: Some(own) },
        (Some((home, _)), _) => Fault::NotImported { home: Some(r.path(home).into()) },
        _ if others.any(|(_, it)| it.kind == Kind::Alias) => Fault::NotImported { home: None },
        (None, nearest) => Fault::Undefined { nearest },
    };
    // Where a folder is a package, only its own files can define a name.
    let is_package_whole = || {
        let home = folder(r.path(file));
        matches!(language.sharing, Sharing::Folder)
            && !r.may_have_unlisted(&join(home, ""), file)
            && witnesses
                .iter()
                .all(|&it| folder(r.path(it)) != home || r.parsed(it).is_some_and(|it| it.errors.is_empty()))
    };
    let is_known = fault != Fault::Undefined { nearest: None }
        || outline.ids().any(|id| outline.name(id) == name)
        || is_package_whole();
    Some((
        if is_known || checks.proves.contains(Proves::NAMES) { Verdict::Sure } else { Verdict::Possible },
        fault,
    ))
}

/// A grammar may take a value for a type, and an annotation may name what its class defines further down.
fn is_in_reach_as_another_sort(outline: &Outline, mention: Expr) -> bool {
    let mut namesakes = outline
        .scopes_from(outline[mention].scope)
        .flat_map(|it| outline.named(it, outline.spelling(mention)));
    namesakes.any(|&id| {
        (!outline.is_member(id) || outline[id].scope == outline[mention].scope)
            && !outline[id].is(Flags::UNBOUND)
            && outline[id].kind != Kind::Narrowing
    })
}

/// Another module's `result` or `path` is hardly what was meant.
fn is_plain_variable(kind: Kind, name: &str) -> bool {
    kind == Kind::Variable && name.chars().all(char::is_lowercase)
}

pub fn witnesses(r: &Resolver, file: FileId, name: &str) -> Vec<FileId> {
    let mut files = r.files_with(Key::name(name));
    files.retain(|&it| r.language(it).family == r.language(file).family);
    files.sort_by_cached_key(|&it| {
        let path = r.path(it);
        (!is_stand_in(path), is_among_tests(path), std::cmp::Reverse(nearness(path, r.path(file))))
    });
    files.truncate(MAX_WITNESSES);
    r.workspace.prepare(&files);
    files
}

/// Whether a function says that the name is the module's, and so may bind it there.
pub fn is_assigned_as_global(outline: &Outline, name: &str) -> bool {
    outline.source().lines().any(|line| line.trim_start().starts_with("global ") && has_word(line, name))
}

fn declares_global(r: &Resolver, file: FileId, name: &str) -> bool {
    let (outline, objects) = (r.outline(file), r.language(file).checks.global_objects);
    let text = outline.source();
    let is_ambient = r.has_habit(file, Habits::EXPLICIT_EXPORTS)
        && (is_stand_in(r.path(file)) || text.contains("declare global"));
    occurrences(text, name).any(|at| {
        let line = Span { start: at, end: at }.whole_lines(text).of(text);
        let is_set = outline.region_at(at) != Some(Region::Comment) && line.contains(['=', ',']);
        let before = line.split(name).next().unwrap_or_default();
        // As a key, such a word only builds another table of names.
        let is_object = |it: &str| {
            is_among(objects, it)
                && !before.contains(&format!("{it}':"))
                && !before.contains(&format!("{it}\":"))
        };
        let is_on_global_object = before.ends_with(['.', '"', '\'']) && words(before).any(is_object);
        (is_ambient
            && outline
                .defined_at(at)
                .iter()
                .any(|&id| outline[id].kind != Kind::Alias && !outline.is_member(id)))
            || (is_set && is_on_global_object)
    })
}

/// One that the file uses too, since the tables are long enough to have a neighbour for any name.
fn nearest_global(r: &Resolver, file: FileId, name: &str) -> Option<String> {
    let (outline, language) = (r.outline(file), r.language(file));
    let names = outline.expression_ids().filter(|&it| matches!(outline[it].form, Form::Name(_)));
    let names: BTreeSet<_> = names.map(|it| outline.spelling(it)).collect();
    nearest(name, names.into_iter())
        .filter(|it| (language.checks.is_global)(it) || is_among(language.library.builtins, it))
}

/// A name in reach that is spelled nearly so, or the same name on the method's own object.
fn nearest_in_scope(outline: &Outline, mention: Expr) -> Option<String> {
    let (name, scope) = (outline.spelling(mention), outline[mention].scope);
    let is_own_member = outline
        .enclosing(scope)
        .any(|it| outline[it].kind == Kind::Class && !outline.members_named(it, name).is_empty());
    let parameters = outline.enclosing(scope).flat_map(|it| outline.members(it));
    if let Some(&receiver) =
        parameters.into_iter().find(|&&it| is_own_member && outline[it].is(Flags::RECEIVER))
    {
        return Some(format!("{}.{name}", outline.name(receiver)));
    }
    let in_reach =
        outline.scopes_from(scope).flat_map(|it| outline.in_scope(it)).filter(|&&id| !outline.is_member(id));
    nearest(name, in_reach.map(|&id| outline.name(id)))
}
