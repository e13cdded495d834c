//! Where a type implements an interface just by having its methods, a change breaks the places that pass one for
//! the other.

use super::comparison::Comparison;
use super::report::{Break, Cause};
use crate::outline::{DefinitionId, Kind, Place};
use crate::references::{Hit, Role, Search, Verdict};
use crate::resolve::{Symbol, Value};
use crate::words::Key;

impl Comparison<'_> {
    /// `hits` are those of the method before the change, among which are the members of its family.
    pub fn check_conformance(&self, method: DefinitionId, hits: &[Hit]) {
        let (before, r) = (self.before, self.after);
        let Some(own) = before.class_of(self.symbol(method)) else { return };
        let own_file =
            Search::among(before, self.old.name(method), &[self.symbol(method)], &|file| file == self.file)
                .hits;
        let kin = hits
            .iter()
            .chain(&own_file)
            .filter(|hit| hit.role == Role::Override)
            .filter_map(|hit| before.class_of(Symbol { file: hit.file, id: hit.definition? }));
        let now = |it: Symbol| {
            if it.file == self.file {
                Some(self.symbol(*self.difference.pair_of_old(it.id)?.new.first()?))
            } else {
                Some(it)
            }
        };
        let is_interface = before.definition(own).kind == Kind::Interface;
        let mut pairs: Vec<_> = kin
            .filter_map(
                |other| if is_interface { now(other).zip(now(own)) } else { now(own).zip(now(other)) },
            )
            .collect();
        pairs.retain(|&(class, interface)| {
            r.definition(interface).kind == Kind::Interface && !r.satisfies(class, interface)
        });
        pairs.sort_unstable();
        pairs.dedup();
        for same_class in pairs.chunk_by(|a, b| a.0 == b.0) {
            let class = same_class[0].0;
            let is_reported =
                |it: &Break| it.name == r.name(class) && matches!(it.cause, Cause::Unimplemented(_));
            if !self.breaks.borrow().iter().any(is_reported) {
                let interfaces: Vec<_> = same_class.iter().map(|it| it.1).collect();
                let names = interfaces.iter().map(|it| r.outline(it.file).label(it.id).into()).collect();
                self.report(
                    r.name(class).into(),
                    Cause::Unimplemented(names),
                    self.passings(class, &interfaces),
                    0,
                );
            }
        }
    }

    fn passings(&self, class: Symbol, interfaces: &[Symbol]) -> Vec<Hit> {
        let r = self.after;
        let mut files = self.parsed_in_time(r.files_with(Key::name(r.name(class))));
        // A file may get a value of it from a function or a field, and never name it.
        let gives_it = |it: &Symbol| match r.definition(*it).kind {
            Kind::Function => r.classes_of(&r.part_of_result(*it)).contains(&class),
            Kind::Field | Kind::Variable => r.classes_of(&r.symbol_value(*it)).contains(&class),
            _ => false,
        };
        let symbols =
            files.iter().flat_map(|&file| r.outline(file).symbols().map(move |id| Symbol { file, id }));
        let more: Vec<_> =
            symbols.filter(gives_it).flat_map(|it| r.files_with(Key::name(r.name(it)))).collect();
        files.extend(more);
        files.sort_unstable();
        files.dedup();
        let mut hits = Vec::new();
        for file in self.parsed_in_time(files) {
            let outline = r.outline(file);
            for expr in outline.expression_ids() {
                let is_passed = matches!(
                    outline[expr].place,
                    Place::Argument(..)
                        | Place::Assigned(_)
                        | Place::Initial(_)
                        | Place::Returned(_)
                        | Place::Typed(_)
                        | Place::Item(_)
                );
                let is_of_class = || matches!(r.value(file, expr), Value::Instance(it, _) | Value::Parameter(it) if it == class);
                let is_lost = |it: &Symbol| {
                    interfaces.contains(it)
                        || (r.definition(*it).kind == Kind::Interface
                            && r.ancestors(*it).iter().any(|it| interfaces.contains(it)))
                };
                if is_passed && is_of_class() && r.classes_of(&r.expected(file, expr)).iter().any(is_lost) {
                    hits.extend(
                        outline.start_of(expr).map(|at| Hit::new(file, at, Verdict::Sure, Role::Read)),
                    );
                }
            }
        }
        hits
    }
}
