//! A second definition of one name, where the language forbids it or it hides the first.

use super::fault::{Diagnostic, Fault};
use super::selection::Selection;
use crate::language::Sharing;
use crate::layout::{FileId, folder};
use crate::outline::{DefinitionId, Flags, ScopeId};
use crate::resolve::{Resolver, Symbol};
use crate::span::Lines;
use crate::vocabulary::Key;

/// These tell two members of one name apart.
const SORTS: Flags = Flags::STATIC.union(Flags::GETTER).union(Flags::SETTER);

pub fn in_file(r: &Resolver, file: FileId, selection: &Selection) -> Vec<Diagnostic> {
    let outline = r.outline(file);
    let selected = outline.ids().filter(|&id| {
        outline[id].is(Flags::UNIQUE | Flags::HIDING)
            && selection.has(outline[id].name.start, outline.name(id))
    });
    let duplicate = |id| {
        let own = Symbol { file, id };
        let other = in_scope(r, own).or_else(|| in_package(r, own))?;
        let (first, second) = if other.file == file && other.id > id { (own, other) } else { (other, own) };
        let line = Lines::of(r.outline(first.file).source()).number(r.definition(first).name.start);
        let fault = Fault::Duplicate { first: format!("{}:{line}", r.path(first.file)) };
        Some(Diagnostic {
            file,
            at: r.definition(second).name.start,
            name: r.name(own).into(),
            fault,
            mention: None,
        })
    };
    selected.filter(|&id| !matches!(outline.name(id), "" | "_")).filter_map(duplicate).collect()
}

fn in_scope(r: &Resolver, own: Symbol) -> Option<Symbol> {
    let (outline, it) = (r.outline(own.file), r.definition(own));
    let clashes = |&&id: &&DefinitionId| {
        let are_forbidden = it.is(Flags::UNIQUE)
            && outline[id].is(Flags::UNIQUE)
            && it.flags & SORTS == outline[id].flags & SORTS;
        id != own.id && (are_forbidden || outline.hides(id, own.id) || outline.hides(own.id, id))
    };
    outline.named(it.scope, r.name(own)).iter().find(clashes).map(|&id| own.beside(id))
}

/// Where the files of a folder share their names, and every build has both.
fn in_package(r: &Resolver, own: Symbol) -> Option<Symbol> {
    let (name, language) = (r.name(own), r.language(own.file));
    let is_always_there = |it: Symbol| {
        let definition = r.definition(it);
        definition.scope == ScopeId::FILE
            && definition.is(Flags::UNIQUE)
            && !definition.is(Flags::CONDITIONAL)
    };
    if !matches!(language.sharing, Sharing::Folder)
        || !is_always_there(own)
        || r.outline(own.file).package.is_none()
    {
        return None;
    }
    let beside = r
        .layout()
        .in_folder(folder(r.path(own.file)))
        .filter(|&it| it != own.file && r.may_have(it, Key::mark(name)));
    let package = |file| r.outline(file).package.map(|it| r.outline(file).text(it));
    let mut namesakes = beside.filter(|&it| package(it) == package(own.file)).flat_map(|file| {
        r.outline(file).named(ScopeId::FILE, name).iter().map(move |&id| Symbol { file, id })
    });
    namesakes.find(|&it| is_always_there(it))
}
