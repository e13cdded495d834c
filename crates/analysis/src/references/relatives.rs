//! The types that derive from a type, and the calls that build one.

use std::collections::BTreeSet;

use super::search::Search;
use crate::coverage::Coverage;
use crate::language::Habits;
use crate::layout::FileId;
use crate::outline::{Expr, Form, Kind};
use crate::resolve::{Resolver, Symbol};

/// Also the extensions that name it as their base.
pub fn descendants(r: &Resolver, class: Symbol, coverage: &mut Coverage) -> Vec<Symbol> {
    let mut found = vec![class];
    let mut next = 0;
    while let Some(&base) = found.get(next) {
        next += 1;
        let holder = || {
            r.outline(base.file)
                .holder(base.id)
                .map(|id| base.beside(id))
                .filter(|&it| r.definition(it).kind == Kind::TypeAlias)
        };
        let Some(named) = (if r.name(base).is_empty() { holder() } else { Some(base) }) else { continue };
        let targets = [named];
        let search = Search::everywhere(r, r.name(named), &targets);
        let mut files: Vec<_> = search.hits.iter().filter(|hit| hit.is_sure()).map(|hit| hit.file).collect();
        files.dedup();
        coverage.merge(search.coverage);
        for file in files {
            let kinds = [Kind::Class, Kind::Interface, Kind::Extension, Kind::Object];
            let holders = kinds
                .iter()
                .flat_map(|&kind| r.all_of_kind(file, kind).to_vec())
                .map(|id| Symbol { file, id });
            let is_literal =
                |it: &Symbol| r.definition(*it).kind == Kind::Object && r.has_habit(file, Habits::DYNAMIC);
            let derives = |it: &Symbol| {
                r.stated_bases(*it)
                    .iter()
                    .any(|stated| r.classes_of(stated).iter().any(|&it| r.is_twin(it, base)))
            };
            let derived: Vec<_> =
                holders.filter(|it| !is_literal(it) && !found.contains(it)).filter(derives).collect();
            found.extend(derived);
        }
    }
    found.split_off(1)
}

/// The calls that may run a class's constructors: by its name, by a subclass's, and from other constructors.
pub fn constructions(r: &Resolver, class: Symbol, coverage: &mut Coverage) -> Vec<(FileId, Expr)> {
    let own = r.constructors(class);
    let mut calls = Vec::new();
    for one in std::iter::once(class).chain(descendants(r, class, coverage)) {
        let outline = r.outline(one.file);
        calls.extend(outline.expression_ids().filter_map(|call| {
            let (Form::Call(callee, _) | Form::New(callee, _)) = outline[call].form else { return None };
            let is_inside = r.definition(one).extent.contains(outline[call].span.start);
            (is_inside && !matches!(outline[callee].form, Form::Member(..))).then_some((one.file, call))
        }));
        if r.constructors(one) == own && !r.name(one).is_empty() {
            let targets = [one];
            let search = Search::everywhere(r, r.name(one), &targets);
            let sure = search.hits.iter().filter(|hit| hit.is_sure());
            calls.extend(
                sure.clone().filter_map(|hit| Some((hit.file, r.outline(hit.file).call_of(hit.mention?)?))),
            );
            // Where the type is stated nearby, a construction need not name it.
            for file in sure.map(|hit| hit.file).collect::<BTreeSet<_>>() {
                let outline = r.outline(file);
                let is_nameless = |&it: &Expr| matches!(outline[it].form, Form::New(class, _) if matches!(outline[class].form, Form::TypeOf(_)));
                calls.extend(outline.expression_ids().filter(is_nameless).map(|call| (file, call)));
            }
        }
    }
    calls.sort_unstable();
    calls.dedup();
    calls.retain(|&(file, call)| {
        r.callees(file, call)
            .is_some_and(|callees| callees.iter().any(|it| own.iter().any(|own| own.symbol == it.symbol)))
    });
    calls
}
