//! Where a folder is a package: its files must agree on its name, and that name is what an import of it binds.

use super::fault::{Diagnostic, Fault};
use super::selection::Selection;
use crate::layout::{FileId, folder};
use crate::outline::{Expr, Kind, Place, ScopeId};
use crate::resolve::{Resolver, Value};
use crate::words::occurrences;

/// Its tests may be in a package of their own.
fn name_in<'a>(r: &Resolver<'a>, file: FileId) -> Option<&'a str> {
    Some(r.outline(file).text(r.outline(file).package?).trim_end_matches("_test"))
}

pub fn other_than_its_folders(r: &Resolver, file: FileId, selection: &Selection) -> Option<Diagnostic> {
    let (at, own) = (r.outline(file).package?.start, name_in(r, file)?);
    let beside =
        r.layout().in_folder(folder(r.path(file))).filter(|&it| it != file && selection.has(at, own));
    let (other, package) =
        beside.into_iter().find_map(|it| Some((it, name_in(r, it)?))).filter(|it| it.1 != own)?;
    let fault = Fault::OtherPackage { package: package.into(), file: r.path(other).into() };
    Some(Diagnostic { file, at, name: own.into(), fault, mention: None })
}

/// The reader takes an import's name from its path. This gives the package's own name, if that is another.
pub fn true_name<'a>(r: &Resolver<'a>, file: FileId, mention: Expr) -> Option<&'a str> {
    let (outline, meaning) = (r.outline(file), r.meaning(file, mention));
    let &[import] = &meaning.route[..] else { return None };
    let is_implied =
        outline.package.is_some() && import.file == file && !outline.is_written(outline[import.id].name);
    let Value::Folder(path) = is_implied.then(|| r.value(file, mention))? else { return None };
    let mut files = r.layout().in_folder(&path);
    files.find_map(|it| name_in(r, it)).filter(|&name| name != outline.spelling(mention))
}

/// An import whose guessed name the file never uses must bind another, which may be this one.
pub fn may_be_imported(r: &Resolver, file: FileId, mention: Expr) -> bool {
    let outline = r.outline(file);
    let is_used = |name| occurrences(outline.source(), name).any(|at| !outline.mentions_at(at).is_empty());
    let mut imports = outline.in_scope(ScopeId::FILE).iter().filter(|&&id| outline[id].kind == Kind::Alias);
    outline.package.is_some()
        && matches!(outline[mention].place, Place::Receiver(_))
        && imports.any(|&id| !outline.is_written(outline[id].name) && !is_used(outline.name(id)))
}
