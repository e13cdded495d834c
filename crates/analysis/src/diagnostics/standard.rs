//! Modules and names that a language's standard library lacks, and calls that it refuses, in every version.

use super::fault::{Diagnostic, Fault};
use super::members::is_set_from_outside;
use crate::layout::FileId;
use crate::outline::{ALL, Expr, Form, Place, Region, ScopeId};
use crate::references::Verdict;
use crate::resolve::{Resolver, Value};
use crate::words::{is_among, nearest, occurrences};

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

/// A builtin has no module. A wildcard import may hide one, as NumPy's does `sum`.
fn callee_of(r: &Resolver, file: FileId, mention: Expr) -> Option<String> {
    let (outline, name) = (r.outline(file), r.outline(file).spelling(mention));
    let is_builtin = matches!(outline[mention].form, Form::Name(_))
        && r.meaning(file, mention).route.is_empty()
        && r.value(file, mention) == Value::outside("", name)
        && outline.named(ScopeId::FILE, ALL).is_empty();
    if is_builtin { Some(name.into()) } else { module_of(r, file, mention).filter(|it| it.contains('.')) }
}

pub fn misfit(r: &Resolver, file: FileId, mention: Expr) -> Option<Fault> {
    let outline = r.outline(file);
    let Form::Call(_, arguments) = outline[outline.call_of(mention)?].form else { return None };
    let signature = (r.language(file).checks.standard_signature)(&callee_of(r, file, mention)?)?;
    let (mut positional, mut is_spread) = (0, false);
    for &argument in &outline[arguments] {
        match (outline[argument].form, signature.keywords) {
            (Form::Keyword(label, _), Some(known)) if !is_among(known, outline.spelling(label)) => {
                let keyword = outline.spelling(label);
                let nearest = nearest(keyword, known.split(' '));
                return Some(Fault::UnknownKeyword { keyword: keyword.into(), nearest });
            }
            (Form::Keyword(..), _) => {}
            (Form::Spread(_), _) => is_spread = true,
            _ => positional += 1,
        }
    }
    if signature.most_positional.is_some_and(|most| positional > most) {
        return Some(Fault::TooManyArguments);
    }
    (!is_spread && outline[arguments].len() < signature.fewest)
        .then(|| Fault::TooFewArguments { missing: vec![String::new()] })
}

/// The file may have put a function of its own in the library's place. Another's patch is for that file's tests.
pub fn prove_misfit(r: &Resolver, found: &Diagnostic) -> Option<Verdict> {
    callee_of(r, found.file, found.mention?)?;
    let (outline, checks) = (r.outline(found.file), &r.language(found.file).checks);
    let is_replaced = occurrences(outline.source(), &found.name).any(|at| {
        let is_set = |&it: &Expr| outline[it].place == Place::Written;
        outline.mentions_at(at).iter().any(is_set)
            || (outline.region_at(at) == Some(Region::String) && !outline.mentions_at(at).is_empty())
    });
    ((checks.has_closed_scope)(r.path(found.file), outline) && !is_replaced).then_some(Verdict::Sure)
}
