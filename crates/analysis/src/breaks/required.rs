//! New members that every implementation, literal or element must have.

use super::comparison::Comparison;
use super::difference::Pair;
use super::report::Cause;
use crate::language::Habits;
use crate::layout::FileId;
use crate::outline::{DefinitionId, Flags, Kind, Space};
use crate::references::{Hit, Role, Verdict, descendants};
use crate::resolve::{Callable, Resolver, Symbol, Value};
use crate::vocabulary::Key;

impl Comparison<'_> {
    pub fn is_newly_required(&self, pair: &Pair) -> bool {
        let is_required = |&id: &DefinitionId| {
            self.new[id].is(Flags::ABSTRACT)
                && !matches!(self.new[id].kind, Kind::Class | Kind::Interface)
                && self.new.is_written(self.new[id].name)
                && self.new.is_member(id)
                // Any function has it.
                && self.new.name(id) != self.after.language(self.file).library.protocols.call
                && self.difference.is_owner_old(id)
        };
        let had_owner = || {
            self.difference.earlier_siblings(pair.new[0]).next().is_some()
                || self.new.owner(pair.new[0]).is_some_and(|it| !self.new[it].name.is_empty())
        };
        pair.new.first().is_some_and(is_required)
            && !pair.old.iter().any(|&id| self.old[id].is(Flags::ABSTRACT))
            && had_owner()
    }

    pub fn check_required(&self, pair: &Pair) {
        let id = pair.new[0];
        let Some(owner) = self.new.owner(id).map(|it| self.symbol(it)) else { return };
        let is_abstract = |it: &&Pair| self.old[it.old[0]].is(Flags::ABSTRACT);
        let earlier: Vec<_> = self
            .difference
            .earlier_siblings(id)
            .filter(is_abstract)
            .map(|it| self.old[it.old[0]].kind)
            .collect();
        let was_function = earlier == [Kind::Function]
            && !self.has(Habits::EXPLICIT_IMPLS)
            && (self.has(Habits::OVERLOADS) || !self.new.members_named(owner.id, "()").is_empty());
        let is_passed = (was_function
            || self.has(Habits::STRUCTURAL)
            || (self.has(Habits::DYNAMIC) && self.new[owner.id].kind == Kind::Interface))
            && !self.after.name(owner).is_empty();
        let mut hits = if is_passed { self.passings_without(owner, self.new.name(id)) } else { Vec::new() };
        let is_stated = !self.has(Habits::STRUCTURAL)
            && (self.new[owner.id].kind == Kind::Interface || !self.has(Habits::EXPLICIT_IMPLS));
        let derived = if is_stated {
            descendants(self.after, owner, &mut self.coverage.borrow_mut())
        } else {
            Vec::new()
        };
        hits.extend(derived.iter().filter_map(|&class| self.lacking(class, id)));
        hits.extend(self.literals_lacking(owner, id));
        let cause = if self.new[id].kind == Kind::Variant { Cause::Unmatched } else { Cause::Required };
        self.report(self.new.qualified_name(id), cause, hits, Vec::new());
    }

    /// An abstract class has stopped implementing a method for its subclasses.
    pub fn heirs_without(&self, pair: &Pair) -> Vec<Hit> {
        let (before, r) = (self.before, self.after);
        let count = |r: &Resolver, it| r.signature(&Callable::new(it, true)).counts().1;
        let is_lost = |&&old: &&DefinitionId| {
            pair.new.iter().all(|&new| count(r, self.symbol(new)) != count(before, self.symbol(old)))
        };
        let is_implementation = |&&old: &&DefinitionId| {
            self.old[old].kind == Kind::Function && !self.old[old].is(Flags::ABSTRACT)
        };
        let Some(lost) = pair.old.iter().filter(is_implementation).find(is_lost).map(|&id| self.symbol(id))
        else {
            return Vec::new();
        };
        let class =
            self.old.owner(lost.id).and_then(|it| self.difference.pair_of_old(it)?.new.first().copied());
        let Some(class) = class.filter(|&it| self.new[it].is(Flags::ABSTRACT)).map(|it| self.symbol(it))
        else {
            return Vec::new();
        };
        let found = |of| {
            let mut found = r.member(&Value::object(of), before.name(lost), Space::Any, self.file).symbols;
            found.retain(|&it| count(r, it) == count(before, lost));
            found
        };
        let has_body = |of| found(of).iter().any(|&it| !r.definition(it).is(Flags::ABSTRACT));
        let has_library_base = || {
            r.ancestors(class)
                .iter()
                .chain([&class])
                .any(|&it| r.bases(it).iter().any(|base| r.classes_of(base).is_empty()))
        };
        let verdict = match () {
            () if has_body(class) => return Vec::new(),
            () if !found(class).is_empty() => Verdict::Sure,
            () if self.old[lost.id].is(Flags::OVERRIDE)
                && self.has(Habits::OVERLOADS)
                && has_library_base() =>
            {
                Verdict::Possible
            }
            () => return Vec::new(),
        };
        let heirs = descendants(r, class, &mut self.coverage.borrow_mut()).into_iter();
        let heirs = heirs.filter(|&it| !r.definition(it).is(Flags::ABSTRACT) && !has_body(it));
        heirs
            .map(|it| Hit::new(it.file, r.outline(it.file).position(it.id), verdict, Role::Override))
            .collect()
    }

    fn lacking(&self, class: Symbol, member: DefinitionId) -> Option<Hit> {
        let (r, name) = (self.after, self.new.name(member));
        let (outline, definition) = (r.outline(class.file), r.definition(class));
        let is_abstract = definition.kind == Kind::Interface
            || definition.is(Flags::ABSTRACT)
            || outline
                .members(class.id)
                .iter()
                .any(|&it| outline[it].is(Flags::ABSTRACT) && outline[it].kind != Kind::Class);
        let has_it = match definition.kind {
            Kind::Extension => {
                !outline.members_named(class.id, name).is_empty()
                    || r.stated_bases(class).iter().all(|it| {
                        !r.classes_of(it)
                            .iter()
                            .any(|it| Some(it.id) == self.new.owner(member) && it.file == self.file)
                    })
            }
            _ => {
                let holders = r.ancestors(class).iter().copied().chain([class]).collect::<Vec<_>>();
                let found = holders
                    .into_iter()
                    .flat_map(|it| r.member(&Value::object(it), name, Space::Any, class.file).symbols);
                found.into_iter().any(|it| !r.definition(it).is(Flags::ABSTRACT))
            }
        };
        let may_inherit =
            self.has(Habits::DYNAMIC) && r.bases(class).iter().any(|it| r.classes_of(it).is_empty());
        let hit = Hit::new(
            class.file,
            outline.position(class.id),
            if may_inherit || definition.is(Flags::WRAPPED) { Verdict::Possible } else { Verdict::Sure },
            Role::Override,
        );
        (!is_abstract && !has_it).then_some(hit)
    }

    /// A literal need not name its type, but it has the keys that were required before.
    fn literals_lacking(&self, owner: Symbol, member: DefinitionId) -> Vec<Hit> {
        let (r, name) = (self.after, self.new.name(member));
        let earlier =
            self.difference.earlier_siblings(member).filter(|it| self.old[it.old[0]].is(Flags::ABSTRACT));
        let keys: Vec<_> = earlier.map(|it| self.old.name(it.old[0])).filter(|name| *name != "()").collect();
        let names: Vec<_> = self
            .new
            .enclosing(self.new[member].scope)
            .map(|it| self.new.label(it))
            .filter(|it| !it.is_empty())
            .collect();
        let mut files: Vec<FileId> =
            keys.iter().take(2).chain(&names).flat_map(|it| r.files_with(Key::name(it))).collect();
        files.sort_unstable();
        files.dedup();
        // One key may be implied, as an element's children are.
        let has_keys = |file| keys.iter().filter(|it| !r.may_have(file, Key::name(it))).count() <= 1;
        files.retain(|&file| r.language(file).family == r.language(self.file).family && has_keys(file));
        let has_records = self.has(Habits::EXPLICIT_EXPORTS)
            || self.new[owner.id].is(Flags::RECORD) && !self.new[owner.id].is(Flags::LENIENT);
        let mut hits = Vec::new();
        for file in self.parsed_in_time(files.into_iter().filter(|_| has_records).collect()) {
            let outline = r.outline(file);
            for record in &outline.records {
                let has = |key: &str| outline[record.keys].iter().any(|&it| outline.spelling(it) == key);
                if has(name) || !keys.iter().all(|key| has(key)) {
                    continue;
                }
                let shape = r.value(file, record.shape);
                let needs_it = |branch: &Value| matches!(branch, Value::Instance(class, _) if *class == owner || (r.descends(*class, owner) && r.member(branch, name, Space::Any, file).symbols.contains(&self.symbol(member))));
                let verdict = match shape.branches() {
                    all if all.iter().all(needs_it) => Verdict::Sure,
                    all if all.iter().any(needs_it) && !keys.is_empty() && !all.contains(&Value::Plain) => {
                        Verdict::Possible
                    }
                    _ => continue,
                };
                hits.push(Hit::new(file, record.span.start, verdict, Role::Write));
            }
        }
        hits
    }
}
