use super::fault::{Diagnostic, Fault};
use super::selection::Selection;
use super::{
    calls, cycles, duplicates, invented, members, names, package_cycles, packages, records, standard,
};
use crate::files::Pace;
use crate::layout::FileId;
use crate::outline::{Expr, Form, Outline, Region};
use crate::resolve::{Resolver, Value};
use crate::span::Span;

/// In the order of the text. None are given for a file with a part that was not understood, which may hold anything.
/// `unbound` is from its inspection.
pub fn diagnostics(r: &Resolver, file: FileId, selection: &Selection, unbound: &[Span]) -> Vec<Diagnostic> {
    let outline = r.outline(file);
    if !outline.errors.is_empty() {
        return Vec::new();
    }
    let is_selected = |&expr: &Expr| {
        let span = outline[expr].span;
        matches!(outline[expr].form, Form::Name(_) | Form::Member(..) | Form::Module)
            && outline.is_written(span)
            && selection.has(span.start, outline.text(span))
            && (outline.region_at(span.start).is_none() || is_imported_by_statement(outline, expr))
    };
    let mentions =
        outline.expression_ids().filter(is_selected).take_while(|_| r.workspace.pace() != Pace::Stop);
    let mut found: Vec<_> = mentions.filter_map(|mention| of_mention(r, file, mention)).collect();
    for &span in unbound.iter().filter(|it| selection.has(it.start, outline.text(**it))) {
        let (name, mention) = (outline.text(span).into(), outline.mentions_at(span.start).first().copied());
        found.retain(|it| it.at != span.start);
        found.push(Diagnostic { file, at: span.start, name, fault: Fault::Unbound, mention });
    }
    found.extend(records::in_file(r, file, selection));
    found.extend(duplicates::in_file(r, file, selection));
    found.extend(packages::other_than_its_folders(r, file, selection));
    found.extend(cycles::from_file(r, file, selection));
    found.extend(package_cycles::from_file(r, file, selection));
    found.sort_by_key(|it| it.at);
    found
}

fn is_imported_by_statement(outline: &Outline, expr: Expr) -> bool {
    outline[expr].form == Form::Module && outline.region_at(outline[expr].span.start) == Some(Region::Inert)
}

fn leads_nowhere(r: &Resolver, file: FileId, import: Expr) -> bool {
    let name = r.outline(file).spelling(import);
    match r.value(file, import) {
        Value::Outside(_) => {
            (r.language(file).checks.unknown_package)(r.layout(), r.path(file), name).is_some()
        }
        value => value == Value::Lost,
    }
}

fn of_mention(r: &Resolver, file: FileId, mention: Expr) -> Option<Diagnostic> {
    let outline = r.outline(file);
    let fault = match outline[mention].form {
        Form::Module => leads_nowhere(r, file, mention).then_some(Fault::NoModule),
        Form::Name(_) => {
            names::undefined(r, file, mention).or_else(|| names::read_too_early(r, file, mention))
        }
        _ => members::missing(r, file, mention).or_else(|| invented::unfollowed(r, file, mention)),
    };
    let fault =
        fault.or_else(|| standard::missing(r, file, mention)).or_else(|| standard::misfit(r, file, mention));
    let fault = fault.or_else(|| calls::misfit(r, file, outline.call_of(mention)?))?;
    let (at, name) = (outline[mention].span.start, outline.spelling(mention).into());
    Some(Diagnostic { file, at, name, fault, mention: Some(mention) })
}
