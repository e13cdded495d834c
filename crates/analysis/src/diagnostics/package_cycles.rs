//! Where a folder is a package, no import may lead back to the package that makes it.

use rustc_hash::FxHashSet;

use super::fault::{Diagnostic, Fault};
use super::selection::Selection;
use crate::language::Import;
use crate::layout::{FileId, folder};
use crate::outline::{Expr, Form, Outline};
use crate::resolve::Resolver;

fn imports_in<'a>(
    r: &'a Resolver,
    file: FileId,
    outline: &'a Outline,
) -> impl Iterator<Item = (Expr, String)> {
    let modules = outline.expression_ids().filter(|&it| outline[it].form == Form::Module);
    modules.filter_map(move |it| {
        match (r.language(file).import)(r.layout(), r.path(file), outline.spelling(it)) {
            Import::Folder(path) => Some((it, path)),
            _ => None,
        }
    })
}

/// What a file imports in every build of its package. Only the head of its text is parsed, for speed.
fn always_imported_by(r: &Resolver, file: FileId) -> Vec<String> {
    let (path, head_of) = (r.path(file), r.language(file).checks.head_of_imports);
    let text = r.text(file).unwrap_or_default();
    let outline = head_of(path, &text).and_then(|head| r.workspace.parse(path, head).ok());
    outline.map(|it| imports_in(r, file, &it).map(|it| it.1).collect()).unwrap_or_default()
}

pub fn from_file(r: &Resolver, file: FileId, selection: &Selection) -> Option<Diagnostic> {
    let (outline, own) = (r.outline(file), folder(r.path(file)));
    (r.language(file).checks.head_of_imports)(r.path(file), outline.source())?;
    let mut seen = FxHashSet::default();
    let selected = imports_in(r, file, outline)
        .filter(|it| selection.has(outline[it.0].span.start, outline.spelling(it.0)));
    for (import, first) in selected {
        let mut open = vec![first];
        while let Some(package) = open.pop().filter(|_| r.workspace.has_time()) {
            if !seen.insert(package.clone()) {
                continue;
            }
            for other in
                r.layout().in_folder(&package).filter(|&it| r.language(it).family == r.language(file).family)
            {
                let imported = always_imported_by(r, other);
                if imported.iter().any(|it| it == own) {
                    let (at, name) = (outline[import].span.start, outline.spelling(import).into());
                    let fault = Fault::PackageCycle { through: r.path(other).into() };
                    return Some(Diagnostic { file, at, name, fault, mention: None });
                }
                open.extend(imported);
            }
        }
    }
    None
}
