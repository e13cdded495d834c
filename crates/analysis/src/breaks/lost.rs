//! Names that are gone, or out of reach.

use rustc_hash::FxHashMap;

use super::comparison::Comparison;
use super::difference::Pair;
use super::report::Cause;
use crate::language::{Habits, Sharing};
use crate::languages::is_code;
use crate::languages::other::{is_template, is_written_by_hand};
use crate::layout::FileId;
use crate::outline::{DEFAULT, DefinitionId, Expr, Flags, Form, Kind, Place, ScopeId, Space};
use crate::references::{Doubt, FEW_UNLIKELY, Guesses, Hit, Role, Spelling, Verdict};
use crate::resolve::{Meaning, Rest, Symbol, Value};
use crate::vocabulary::Key;

impl Comparison<'_> {
    pub fn loss(&self, pair: &Pair) -> Option<Cause> {
        let old = *pair.old.first().filter(|&&id| self.difference.is_owner_kept(id))?;
        let was = |flags| pair.old.iter().any(|&id| self.old[id].is(flags));
        let is = |flags| pair.new.iter().any(|&id| self.new[id].is(flags));
        let is_passed = |owner: DefinitionId| {
            matches!(
                self.old[self.old[owner].literal].place,
                Place::Argument(..) | Place::Assigned(_) | Place::Item(_)
            ) && self.old[owner].kind == Kind::Object
        };
        match () {
            () if self.old[old].kind == Kind::Constructor
                || self.old.owner(old).is_some_and(|it| {
                    is_passed(it)
                        && self.old.enclosing(self.old[it].scope).any(|it| self.old[it].kind.is_callable())
                }) =>
            {
                None
            }
            () if pair.new.is_empty() && (self.gains_fallback(old) || self.may_be_supplied(old)) => None,
            () if pair.new.is_empty() => Some(Cause::Removed),
            () if was(Flags::EXPORTED) && !is(Flags::EXPORTED) => Some(Cause::Unexported),
            () if !was(Flags::PRIVATE) && pair.new.iter().all(|&id| self.new[id].is(Flags::PRIVATE)) => {
                Some(Cause::Private)
            }
            () => None,
        }
    }

    /// A function that answers for any name is added to keep old names working.
    fn gains_fallback(&self, lost: DefinitionId) -> bool {
        let fallback = self.after.language(self.file).library.protocols.fallback;
        self.difference.has_gained_beside(lost, fallback)
    }

    /// A name is often dropped because every object has it, or because a new base or wildcard of a library's does.
    fn may_be_supplied(&self, lost: DefinitionId) -> bool {
        let (before, r, name) = (self.before, self.after, self.old.name(lost));
        let (was, is) = match before.class_of(self.symbol(lost)) {
            Some(_) if self.has(Habits::OVERLOADS) && (r.language(self.file).checks.is_universal)(name) => {
                return true;
            }
            Some(_) if self.has_new_library_base(lost) && self.difference.successor(lost).is_none() => {
                return true;
            }
            Some(class) if class.file == self.file => {
                let Some(&kept) = self.difference.pair_of_old(class.id).and_then(|it| it.new.first()) else {
                    return false;
                };
                (Value::object(class), Value::object(self.symbol(kept)))
            }
            None if self.old[lost].scope == ScopeId::FILE => {
                (Value::Module(self.file, ScopeId::FILE), Value::Module(self.file, ScopeId::FILE))
            }
            _ => return false,
        };
        let was_closed = || before.member(&was, "-", Space::Any, self.file).rest == Rest::Absent;
        let now = r.member(&is, name, Space::Any, self.file);
        now.symbols.is_empty() && now.route.is_empty() && now.rest == Rest::Unlisted && was_closed()
    }

    pub fn check_loss(&self, pair: &Pair, cause: Cause) {
        let id = pair.old[0];
        let language = self.after.language(self.file);
        let is_import =
            self.old[id].kind == Kind::Alias && !self.old[id].is(Flags::EXPORTED) && !self.old.is_member(id);
        let is_kept_in = is_import && self.has(Habits::PRIVATE_IMPORTS.union(Habits::EXPLICIT_EXPORTS));
        let spellings = (language.spellings)(self.before.layout(), self.after.path(self.file));
        let names_module = |file| spellings.iter().any(|it| self.after.may_have(file, Key::name(it)));
        let is_wanted = |file| {
            file != self.file
                && !is_kept_in
                && (!is_import || !self.has(Habits::DYNAMIC) || names_module(file))
        };
        let hits = self.search(self.before, &pair.old, &is_wanted);

        let admits_doubt = !is_import && cause != Cause::Private && self.is_really_gone(id, &cause);
        let doubts = if admits_doubt { self.doubts_among(&hits, &pair.old) } else { FxHashMap::default() };
        // As in `uses`, a few are listed all the same.
        let are_few = doubts.values().filter(|&&it| it != Doubt::Word).count() <= FEW_UNLIKELY;
        let (mut broken, mut faint) = (Vec::new(), Vec::new());
        for hit in &hits {
            let doubt = doubts.get(&(hit.file, hit.at));
            let verdict = match (hit.verdict, hit.mention, hit.definition) {
                (Verdict::Sure, ..) if cause == Cause::Private => {
                    (!(language.sees_private)(self.after.path(self.file), self.after.path(hit.file))
                        && hit.mention.is_some())
                    .then_some(Verdict::Sure)
                }
                (Verdict::Sure, Some(mention), _) if self.is_behind_export(hit.file, mention) => {
                    // Where an import is run, it fails with the one before it.
                    let fails_too = self.has(Habits::DYNAMIC) && !self.has(Habits::EXPLICIT_EXPORTS);
                    faint.push(self.after.path(hit.file).to_owned());
                    fails_too.then_some(Verdict::Possible)
                }
                (Verdict::Sure, Some(mention), _) => self.verdict_after(hit.file, mention, id),
                (Verdict::Sure, _, Some(definition)) => {
                    self.orphaned(Symbol { file: hit.file, id: definition }, hit.role, id)
                }
                (_, Some(mention), _)
                    if self.before.meaning(hit.file, mention).symbols.contains(&self.symbol(id)) =>
                {
                    self.verdict_after(hit.file, mention, id).map(|_| Verdict::Possible)
                }
                _ if !admits_doubt => None,
                _ if doubt.is_some_and(|&it| it == Doubt::Word || !are_few)
                    || self.is_faint(hit, id, &names_module) =>
                {
                    let path = self.after.path(hit.file);
                    faint.extend(
                        (hit.role != Role::InString && (hit.mention.is_some() || is_template(path)))
                            .then(|| path.to_owned()),
                    );
                    None
                }
                _ => Some(Verdict::Possible),
            };
            // Of what is no member, only the places that may lead to its module are left.
            let is_weak = doubt.is_some_and(|&it| it != Doubt::Namesake || self.old.is_member(id));
            broken.extend(verdict.map(|verdict| Hit { verdict, is_weak, ..*hit }));
        }
        if cause == Cause::Removed {
            broken.extend(self.own_uses(id, admits_doubt));
            broken.extend(self.broken_promise(pair).into_iter().chain(self.heirs_without(pair)));
        }
        if self.has(Habits::STRUCTURAL)
            && cause == Cause::Removed
            && self.old[id].kind == Kind::Function
            && !self.old[id].is(Flags::ABSTRACT)
        {
            self.check_conformance(id);
        }
        let cause = match (cause, broken.is_empty() && faint.is_empty()) {
            (_, true) => return,
            (Cause::Removed, _) if self.old[id].kind == Kind::Alias && self.old[id].is(Flags::EXPORTED) => {
                Cause::Unexported
            }
            (Cause::Removed, _) if !is_import => self
                .difference
                .successor(id)
                .map_or(Cause::Removed, |it| Cause::Renamed(self.new.name(it).into())),
            (cause, _) => cause,
        };
        self.report(self.old.qualified_name(id), cause, broken, faint);
    }

    /// Whether a place that only may have meant it is worth a word. It is not if the name lives on, or if it
    /// belonged to a literal that few can have held.
    fn is_really_gone(&self, id: DefinitionId, cause: &Cause) -> bool {
        let (name, after) = (self.old.name(id), self.after);
        let Some(owner) = self.old.owner(id).filter(|_| self.old.is_member(id)) else {
            let is_offered = self.old[id].is(Flags::EXPORTED)
                || !self.has(Habits::EXPLICIT_EXPORTS)
                || !self.old.source().contains("export");
            let module = Value::Module(self.file, ScopeId::FILE);
            return is_offered
                && (*cause != Cause::Removed
                    || !after.member(&module, name, Space::Any, self.file).is_found());
        };
        let is_in_function =
            self.old.enclosing(self.old[owner].scope).any(|it| self.old[it].kind.is_callable());
        let classes = self
            .new
            .ids()
            .filter(|&it| self.new[it].kind.has_members() && self.new.label(it) == self.old.label(owner));
        let space = if self.has(Habits::DYNAMIC) {
            Space::Any
        } else if self.old[id].kind.is_callable() {
            Space::Method
        } else {
            Space::Field
        };
        let mut found =
            classes.map(|it| after.member(&after.this_of(self.symbol(it)), name, space, self.file));
        let is_of_named = match self.old[owner].kind {
            Kind::Extension => {
                !self.has(Habits::STRUCTURAL)
                    || after
                        .files_with(Key::name(self.old.label(owner)))
                        .iter()
                        .any(|&it| after.may_have(it, Key::mark(self.old.label(owner))))
            }
            Kind::Object => self.old[id].kind != Kind::Field,
            _ => {
                self.old.enclosing(self.old[id].scope).take(2).any(|it| !self.old[it].name.is_empty())
                    || self.old.holder(owner).is_some()
            }
        };
        // As a type argument, a literal only picks among other types.
        let is_argument = |it: Expr| matches!(self.old[it].form, Form::Apply(_, all) if self.old[all].contains(&self.old[owner].literal));
        is_of_named
            && !(self.old[owner].name.is_empty() && self.old.expression_ids().any(is_argument))
            && self.old.is_written(self.old[id].name)
            && !is_in_function
            && !self.old[id].is(Flags::OVERRIDE)
            && found.all(|it| it.symbols.is_empty() || self.is_half_of_a_pair(&it, id))
    }

    fn doubts_among(&self, hits: &[Hit], lost: &[DefinitionId]) -> FxHashMap<(FileId, u32), Doubt> {
        let (r, targets) = (self.before, lost.iter().map(|&id| self.symbol(id)).collect::<Vec<_>>());
        let guesses = Guesses::new(r, self.old.name(lost[0]), &targets, hits);
        let mut doubted = FxHashMap::default();
        for hits in hits.chunk_by(|a, b| a.file == b.file).filter(|it| !it.iter().all(Hit::is_sure)) {
            let text = r.workspace.read(hits[0].file).unwrap_or_default();
            doubted.extend(
                hits.iter()
                    .filter(|it| !it.is_sure())
                    .filter_map(|it| Some(((it.file, it.at), guesses.doubt(it, &text)?))),
            );
        }
        doubted
    }

    fn is_faint(&self, hit: &Hit, id: DefinitionId, names_module: &dyn Fn(FileId) -> bool) -> bool {
        let Some(mention) = hit.mention else {
            // A sentence that holds an old name is out of date, but nothing fails there.
            let (path, text) = (self.after.path(hit.file), self.after.outline(hit.file).source());
            return match hit.role {
                Role::InString => !Spelling::at(text, hit.at, self.old.name(id)).may_be_looked_up(),
                _ => !(is_code(path) || is_written_by_hand(path)),
            };
        };
        let (it, meaning) = (&self.after.outline(hit.file)[mention], self.before.meaning(hit.file, mention));
        let names_owner = || {
            self.old
                .owner(id)
                .is_some_and(|owner| self.after.may_have(hit.file, Key::name(self.old.label(owner))))
        };
        match it.form {
            _ if meaning.rest <= Rest::Outside || hit.role == Role::InString => true,
            _ if it.place == Place::Key => !names_owner(),
            Form::Member(..) if self.old.name(id) == DEFAULT => it.place != Place::Imported,
            // An object that we know nothing of is seldom a module. One of the project's may have been spread from it.
            Form::Member(..) if !self.old.is_member(id) && meaning.rest == Rest::Unknown => {
                meaning.owners.is_empty() && !names_module(hit.file)
            }
            _ => false,
        }
    }

    /// Whether it comes through an export that has lost its definition, and that is the place to mend.
    fn is_behind_export(&self, file: FileId, mention: Expr) -> bool {
        let meaning = self.after.meaning(file, mention);
        !meaning.is_resolved() && meaning.route.iter().any(|it| it.file != file)
    }

    /// What is left of a name that had several meanings, or that made an inherited one more exact.
    fn of_remainder(
        &self,
        file: FileId,
        mention: Expr,
        now: &Meaning,
        lost: DefinitionId,
    ) -> Option<Verdict> {
        let (r, was) = (self.after, &self.old[lost]);
        let earlier = (file != self.file).then(|| self.before.meaning(file, mention))?;
        // A property has lost its getter, and is left with a setter or a private field.
        if earlier.symbols.contains(&self.symbol(lost))
            && !r.language(file).accessors.is_empty()
            && r.outline(file).spelling(mention) != self.old.name(lost)
            && now.route.is_empty()
        {
            return Some(Verdict::Possible);
        }
        if !earlier.symbols.contains(&self.symbol(lost))
            || self.has(Habits::OVERLOADS)
            || was.is(Flags::ASSIGNED)
        {
            return None;
        }
        let is_of_interface =
            |it: Symbol| r.owner(it).is_some_and(|it| r.definition(it).kind == Kind::Interface);
        let is_the_same =
            |&it: &Symbol| r.outline(it.file).code(r.definition(it).extent) == self.old.code(was.extent);
        let was_of_class = self.old.owner(lost).is_some_and(|it| self.old[it].kind == Kind::Class);
        match () {
            () if self.has(Habits::EXPLICIT_EXPORTS)
                && was_of_class
                && now.symbols.iter().all(|&it| is_of_interface(it)) =>
            {
                Some(Verdict::Sure)
            }
            () if earlier.symbols.len() > now.symbols.len()
                && (was.is(Flags::CONDITIONAL)
                    || (self.has(Habits::DYNAMIC) && self.old.is_member(lost))) =>
            {
                Some(Verdict::Possible)
            }
            () => {
                (was.kind == Kind::Field && was.is(Flags::ABSTRACT) && !now.symbols.iter().any(is_the_same))
                    .then_some(Verdict::Possible)
            }
        }
    }

    /// For a mention that surely meant it.
    pub fn verdict_after(&self, file: FileId, mention: Expr, id: DefinitionId) -> Option<Verdict> {
        let meaning = self.after.meaning(file, mention);
        let is_member_of_library =
            self.old.is_member(id) && meaning.rest == Rest::Unlisted && self.old[id].kind != Kind::Variant;
        let is_added_again = self.has(Habits::DYNAMIC)
            && self.after.outline(file)[mention].place == Place::Written
            && !self.old[id].declared.exists();
        // A method that was renamed was the project's own. One that was dropped may have been a copy of its base's.
        let may_be_inherited = || {
            self.old[id].kind == Kind::Function
                && !self.has(Habits::EXPLICIT_IMPLS)
                && self.difference.successor(id).is_none()
        };
        match meaning.rest {
            _ if !meaning.symbols.is_empty() && self.is_half_of_a_pair(&meaning, id) => Some(Verdict::Sure),
            _ if !meaning.symbols.is_empty() => self.of_remainder(file, mention, &meaning, id),
            _ if is_member_of_library && self.old[id].is(Flags::OVERRIDE) => None,
            Rest::Nothing | Rest::Outside => None,
            Rest::Unknown => Some(Verdict::Possible),
            _ if is_added_again
                || (is_member_of_library && (self.has(Habits::DYNAMIC) || may_be_inherited())) =>
            {
                Some(Verdict::Possible)
            }
            _ if self.has(Habits::DYNAMIC) && self.has_new_library_base(id) => Some(Verdict::Possible),
            _ => Some(Verdict::Sure),
        }
    }

    /// A member is often dropped because a new base has it.
    fn has_new_library_base(&self, member: DefinitionId) -> bool {
        let Some(old) = self.old.owner(member) else { return false };
        let was_base =
            |name: &str| self.old[self.old[old].bases].iter().any(|&it| self.old.spelling(it) == name);
        let is_its_class = |id: &DefinitionId| self.new.name(*id) == self.old.name(old);
        let mut bases = self.new.symbols().filter(is_its_class).flat_map(|id| &self.new[self.new[id].bases]);
        bases.any(|&it| {
            !was_base(self.new.spelling(it)) && self.after.meaning(self.file, it).symbols.is_empty()
        })
    }

    /// Where a declaration and its body stand apart, neither will do without the other.
    fn is_half_of_a_pair(&self, meaning: &Meaning, lost: DefinitionId) -> bool {
        let r = self.after;
        let was_prototype = self.old[lost].is(Flags::PROTOTYPE);
        let is_alone = |&it: &Symbol| match r.class_of(it) {
            _ if r.name(it) != self.old.name(lost) => false,
            Some(_)
                if was_prototype
                    || self.old.owner(lost).is_some_and(|it| self.old[it].kind != Kind::Extension) =>
            {
                r.owner(it).is_some_and(|it| r.definition(it).kind == Kind::Extension)
            }
            Some(class) => {
                r.definition(it).is(Flags::PROTOTYPE) && r.extensions(class, r.name(it)).is_empty()
            }
            None => {
                !was_prototype
                    && !self.old[lost].is(Flags::PRIVATE)
                    && r.definition(it).is(Flags::PROTOTYPE)
                    && r.bodies_of(it).is_empty()
            }
        };
        matches!(r.language(self.file).sharing, Sharing::Headers(_)) && meaning.symbols.iter().all(is_alone)
    }

    /// A definition elsewhere that stood for the lost one.
    fn orphaned(&self, member: Symbol, role: Role, lost: DefinitionId) -> Option<Verdict> {
        let r = self.after;
        if role == Role::Declaration {
            let alone = Meaning::of(member);
            return (r.is_member(member) && self.is_half_of_a_pair(&alone, lost)).then_some(Verdict::Sure);
        }
        if role != Role::Override || self.has(Habits::STRUCTURAL) {
            return None;
        }
        let bases = if self.has(Habits::EXPLICIT_IMPLS) {
            r.stated_bases(r.owner(member)?)
        } else {
            r.bases(r.class_of(member)?).to_vec()
        };
        if self.old[lost].is(Flags::OVERRIDE)
            || bases
                .iter()
                .any(|base| !r.member(base, r.name(member), Space::Any, member.file).symbols.is_empty())
        {
            return None;
        }
        if r.definition(member).is(Flags::OVERRIDE) {
            Some(Verdict::Sure)
        } else {
            self.difference.successor(lost).map(|_| Verdict::Possible)
        }
    }
}
