//! A value may stand for an interface without naming it: a type that has its methods, or a function that is its
//! one method. A change then breaks the places that pass the one for the other.

use std::collections::BTreeSet;

use super::comparison::Comparison;
use super::report::Cause;
use crate::files::Pace;
use crate::language::Habits;
use crate::layout::FileId;
use crate::outline::{DefinitionId, Flags, Kind, Place, Space};
use crate::references::{Hit, Role, Search, Verdict, holder_at};
use crate::resolve::{Callable, Rest, Symbol, Value};
use crate::span::Span;
use crate::vocabulary::Key;

impl Comparison<'_> {
    /// For a method that was lost or changed, of a type or of an interface.
    pub fn check_conformance(&self, method: DefinitionId) {
        let (r, name) = (self.after, self.old.name(method));
        let Some(was) = self.before.class_of(self.symbol(method)) else { return };
        let is_kept = || Some(self.symbol(*self.difference.pair_of_old(was.id)?.new.first()?));
        let Some(class) = (if was.file == self.file { is_kept() } else { Some(was) }) else { return };
        let is_interface = r.definition(class).kind == Kind::Interface;
        let (mut interfaces, mut faint) = (Vec::new(), Vec::new());
        let hits = self.passings(class, |file, value, wanted| {
            let own = r.classes_of(value).into_iter().next()?;
            let is_concerned = |it: Symbol| it == class || r.descends(it, class);
            if *wanted == Value::Foreign && is_concerned(own) && !self.old[method].is(Flags::PRIVATE) {
                faint.push(r.path(file).to_owned());
            }
            let interface = r
                .classes_of(wanted)
                .into_iter()
                .find(|&it| is_concerned(own) || (is_interface && is_concerned(it)))?;
            self.lacks(own, interface, name)
                .inspect(|_| interfaces.push(r.outline(interface.file).label(interface.id).to_owned()))
        });
        interfaces.sort();
        interfaces.dedup();
        match is_interface {
            true => self.report(self.old.qualified_name(method), Cause::Parameters, hits, Vec::new()),
            false if interfaces.is_empty() => {
                self.report(r.name(class).into(), Cause::MayNotImplement, hits, faint)
            }
            false => self.report(r.name(class).into(), Cause::Unimplemented(interfaces), hits, faint),
        }
    }

    /// The places that pass something for an interface, though it lacks the interface's new member.
    pub fn passings_without(&self, interface: Symbol, name: &str) -> Vec<Hit> {
        let r = self.after;
        self.passings(interface, |_, value, wanted| {
            let is_only_choice = wanted.branches().len() == 1;
            let wanted =
                r.classes_of(wanted).into_iter().find(|&it| it == interface || r.descends(it, interface))?;
            match value {
                Value::Foreign => self.has(Habits::STRUCTURAL).then_some(Verdict::Possible),
                Value::Function(_) => is_only_choice.then_some(Verdict::Sure),
                Value::Instance(class, _) if is_only_choice && self.has(Habits::DYNAMIC) => {
                    (r.member(value, name, Space::Any, class.file).rest == Rest::Absent)
                        .then_some(Verdict::Sure)
                }
                _ if self.has(Habits::STRUCTURAL) => self.lacks(*r.classes_of(value).first()?, wanted, name),
                _ => None,
            }
        })
    }

    fn lacks(&self, class: Symbol, interface: Symbol, name: &str) -> Option<Verdict> {
        let r = self.after;
        let member = |of| r.member(&Value::object(of), name, Space::Any, self.file);
        let count = |&it: &Symbol| r.signature(&Callable::new(it, true)).parameters.len();
        let wanted = member(interface)
            .symbols
            .first()
            .map(count)
            .filter(|_| r.definition(interface).kind == Kind::Interface)?;
        let own = member(class);
        match own.symbols.first() {
            Some(found) => (r.definition(*found).kind == Kind::Function && count(found) != wanted)
                .then_some(Verdict::Sure),
            None => Some(if own.rest == Rest::Absent || !r.embeds(class) {
                Verdict::Sure
            } else {
                Verdict::Possible
            }),
        }
    }

    /// Judges each value that is passed for another type, in the files that may handle a type.
    fn passings(
        &self,
        class: Symbol,
        mut judge: impl FnMut(FileId, &Value, &Value) -> Option<Verdict>,
    ) -> Vec<Hit> {
        let (r, targets) = (self.after, [class]);
        let search = Search::everywhere(r, r.name(class), &targets);
        self.coverage.borrow_mut().merge(search.coverage);
        let mut files: Vec<_> = search.hits.iter().map(|hit| hit.file).chain([class.file]).collect();
        // A file may handle it through a function, a field or a variable, and never name it.
        let holders = search.hits.iter().filter(|hit| hit.is_sure()).filter_map(|hit| {
            let outline = r.outline(hit.file);
            let holder = holder_at(outline, hit)?;
            let head = Span { end: hit.at, ..outline[holder].extent };
            (outline[holder].kind != Kind::Function || !outline.text(head).contains("{\n"))
                .then(|| outline.name(holder))
        });
        let names: BTreeSet<_> = holders.collect();
        files.extend(names.into_iter().flat_map(|name| r.files_with(Key::name(name))));
        files.sort_unstable();
        files.dedup();
        let mut hits = Vec::new();
        for file in self.parsed_in_time(files) {
            if r.workspace.pace() == Pace::Stop {
                break;
            }
            let outline = r.outline(file);
            for expr in outline.expression_ids() {
                use Place::*;
                if !matches!(
                    outline[expr].place,
                    Argument(..) | Assigned(_) | Initial(_) | Returned(_) | Typed(_) | Item(_)
                ) {
                    continue;
                }
                // Where types are only annotations, a cast is taken at its word.
                if matches!(outline[expr].place, Typed(_)) && self.has(Habits::DYNAMIC) {
                    continue;
                }
                let value = r.value(file, expr);
                if matches!(
                    value,
                    Value::Instance(..) | Value::Parameter(_) | Value::Function(_) | Value::Foreign
                ) && let Some(verdict) = judge(file, &value, &r.expected(file, expr))
                {
                    hits.extend(outline.start_of(expr).map(|at| Hit::new(file, at, verdict, Role::Read)));
                }
            }
        }
        hits
    }
}
