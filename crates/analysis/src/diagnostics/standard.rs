//! Modules and names that a language's standard library lacks in every version.

use super::fault::{Diagnostic, Fault};
use super::members::is_set_from_outside;
use crate::layout::FileId;
use crate::outline::{Expr, Form, Place};
use crate::references::Verdict;
use crate::resolve::{Resolver, Value};
use crate::words::{is_among, nearest};

/// The dotted name of the library's module that an expression stands for, by its file's own imports.
fn module_of(r: &Resolver, file: FileId, expr: Expr) -> Option<String> {
    let outline = r.outline(file);
    matches!(r.value(file, expr), Value::Outside(_)).then_some(())?;
    match outline[expr].form {
        Form::Module => Some(outline.spelling(expr).into()),
        Form::Member(object, _) => {
            Some(format!("{}.{}", module_of(r, file, object)?, outline.spelling(expr)))
        }
        Form::Name(_) => {
            let &[import] = &r.meaning(file, expr).route[..] else { return None };
            let is_only_binding =
                import.file == file && outline.named(outline[import.id].scope, r.name(import)).len() == 1;
            is_only_binding.then(|| module_of(r, file, outline[import.id].value))?
        }
        _ => None,
    }
}

/// The mention's last name, the module that it is asked of, and the names which that has.
fn asked<'a>(r: &Resolver<'a>, file: FileId, mention: Expr) -> Option<(&'a str, String, &'static str)> {
    let (outline, names_in) = (r.outline(file), r.language(file).checks.names_in_standard_module?);
    let (module, name) = match outline[mention].form {
        Form::Member(object, _) => (module_of(r, file, object)?, outline.spelling(mention)),
        Form::Module if matches!(r.value(file, mention), Value::Outside(_)) => {
            outline.spelling(mention).rsplit_once('.').map(|it| (it.0.into(), it.1))?
        }
        _ => return None,
    };
    names_in(&module).map(|names| (name, module, names))
}

pub fn missing(r: &Resolver, file: FileId, mention: Expr) -> Option<Fault> {
    let (name, owner, names) = asked(r, file, mention)?;
    let is_missing =
        !name.starts_with('_') && r.outline(file)[mention].place != Place::Written && !is_among(names, name);
    is_missing.then_some(Fault::NoMember { owner, nearest: None })
}

pub fn prove(r: &Resolver, found: &Diagnostic) -> Option<(Verdict, Fault)> {
    let (name, owner, names) = asked(r, found.file, found.mention?)?;
    let is_added = is_set_from_outside(r, found.file, name, &[owner.rsplit('.').next()?]);
    (!is_added).then(|| (Verdict::Sure, Fault::NoMember { owner, nearest: nearest(name, names.split(' ')) }))
}
