//! What a change breaks in its own file. The places there cannot be compared with earlier ones, so each is judged
//! as it now stands.

use super::comparison::Comparison;
use super::difference::Pair;
use crate::language::Habits;
use crate::outline::{DEFAULT, DefinitionId, Expr, Flags, Form, Kind, Outline, Place, ScopeId, Space, WHOLE};
use crate::references::{Hit, Role, Verdict, role_of};
use crate::resolve::{Callable, Resolver, Rest, Symbol, Value};
use crate::words::occurrences;

impl Comparison<'_> {
    fn own_hit(&self, at: u32, verdict: Verdict) -> Hit {
        Hit::new(self.file, at, verdict, Role::Read)
    }

    /// A name counts if it is missing where the lost one was.
    pub fn own_uses(&self, lost: DefinitionId, admits_doubt: bool) -> Vec<Hit> {
        let (r, name, was) = (self.after, self.old.name(lost), &self.old[lost]);
        let owner = self.old.owner(lost).filter(|_| self.old.is_member(lost)).map(|it| self.old.label(it));
        let is_owner = |&class: &Symbol| {
            std::iter::once(&class)
                .chain(r.ancestors(class).iter())
                .any(|it| Some(r.outline(it.file).label(it.id)) == owner)
        };
        let is_in_class_body = |mention: Expr| {
            self.has(Habits::CLASS_BODY_SCOPE)
                && self.new.enclosing(self.new[mention].scope).next().map(|it| self.new.label(it)) == owner
        };
        let names_lost_namespace = |object: Expr| {
            self.old.owner(lost).is_some_and(|it| self.old.name(it) == self.new.spelling(object))
                && !r.meaning(self.file, object).is_found()
                && self.new.ids().all(|id| {
                    self.new[id].kind != Kind::Namespace || self.new.name(id) != self.new.spelling(object)
                })
        };
        let judge = |mention| {
            let meaning = r.meaning(self.file, mention);
            let is_unbound = meaning.route.is_empty() && meaning.symbols.is_empty();
            let is_its_place = match (owner, self.new[mention].form) {
                _ if !meaning.symbols.is_empty() && owner.is_none() => {
                    return meaning
                        .symbols
                        .iter()
                        .all(|&it| it.file != self.file && self.before.is_twin(it, self.symbol(lost)))
                        .then_some(Verdict::Possible)
                        .filter(|_| was.is(Flags::CONDITIONAL));
                }
                (None, Form::Name(_) | Form::Injected) => {
                    is_unbound
                        && !was.is(Flags::UNBOUND)
                        && (was.kind != Kind::Alias || meaning.rest == Rest::Absent)
                }
                (None, Form::Member(..))
                    if self.new[mention].place == Place::Key && self.has(Habits::STRUCTURAL) =>
                {
                    is_unbound && meaning.owners.is_empty() && meaning.rest == Rest::Absent
                }
                (None, Form::Member(object, _)) => {
                    let is_own = |it: &Value| matches!(it, Value::Module(file, _) if *file == self.file);
                    r.value(self.file, object).branches().iter().any(is_own) || names_lost_namespace(object)
                }
                (Some(_), Form::Name(_)) if was.kind == Kind::Variant || is_in_class_body(mention) => {
                    is_unbound
                }
                (Some(_), Form::Member(..)) if meaning.rest == Rest::Unknown && is_unbound => {
                    return (admits_doubt && self.new[mention].place != Place::Key)
                        .then_some(Verdict::Possible);
                }
                _ => meaning.symbols.is_empty() && meaning.owners.iter().any(is_owner),
            };
            // A language may import some names by itself, and a name that moved may be reached in a way that we miss.
            let is_doubtful = !self.new.errors.is_empty()
                || (was.kind == Kind::Alias && self.has(Habits::IMPLICIT_THIS))
                || (self.has(Habits::IMPLICIT_THIS) && self.difference.has_gained(name));
            let verdict = self.verdict_after(self.file, mention, lost).filter(|_| is_its_place)?;
            Some(if is_doubtful { Verdict::Possible } else { verdict })
        };
        let mut hits = Vec::new();
        for at in occurrences(self.new.source(), name).filter(|_| !matches!(name, DEFAULT | WHOLE)) {
            let mentions = self
                .new
                .mentions_at(at)
                .iter()
                .filter(|&&it| self.new.spelling(it) == name && self.new.region_at(at).is_none());
            hits.extend(mentions.filter_map(|&it| {
                Some(Hit { mention: Some(it), role: role_of(self.new, it), ..self.own_hit(at, judge(it)?) })
            }));
            let is_unread = self.new.mentions_at(at).is_empty()
                && self.new.defined_at(at).is_empty()
                && self.new.region_at(at).is_none();
            if is_unread
                && owner.is_none()
                && self.new.errors.is_empty()
                && self.has(Habits::DYNAMIC)
                && !(r.language(self.file).is_keyword)(r.path(self.file), name)
                && !self.new.source()[..at as usize].ends_with(['.', '-', '$', '#'])
                && self.new.named(ScopeId::FILE, name).is_empty()
            {
                // A component's template has the names of its script.
                hits.push(Hit::new(self.file, at, Verdict::Possible, Role::Text));
            }
            // A constructor has its class's name.
            let is_left = |&id: &DefinitionId| {
                was.kind == Kind::Class
                    && (self.new[id].kind == Kind::Constructor || !self.new[id].declared.exists())
                    && self.new[id].kind.is_callable()
                    && self.has(Habits::OVERLOADS)
                    && self.new.is_member(id)
            };
            hits.extend(
                self.new
                    .defined_at(at)
                    .iter()
                    .filter(|id| is_left(id))
                    .map(|_| self.own_hit(at, Verdict::Sure)),
            );
        }
        hits
    }

    /// A member that was lost or changed may be one that its type owes to a base.
    pub fn broken_promise(&self, pair: &Pair) -> Option<Hit> {
        let (before, r, old) = (self.before, self.after, self.symbol(pair.old[0]));
        let (name, holder) = (before.name(old), before.owner(old).filter(|_| before.is_member(old))?);
        let bases = if self.has(Habits::EXPLICIT_IMPLS) {
            before.stated_bases(holder)
        } else {
            before.bases(before.class_of(old)?).to_vec()
        };
        let inherited =
            bases.iter().flat_map(|base| before.member(base, name, Space::Any, self.file).symbols);
        let count = |r: &Resolver, it| r.signature(&Callable::new(it, true)).counts();
        let fits = |r: &Resolver, own: Symbol, base: Symbol| match (count(r, own), count(before, base)) {
            (own, base) if self.has(Habits::EXACT_OVERRIDES) => own.1 == base.1,
            (own, base) => own.0 <= base.1,
        };
        let is_kept = |base| pair.new.iter().any(|&it| fits(r, self.symbol(it), base));
        let overridden = inherited.filter(|&base| {
            !self.has(Habits::STRUCTURAL)
                && pair
                    .old
                    .iter()
                    .any(|&it| before.overrides(self.symbol(it), base) && fits(before, self.symbol(it), base))
        });
        let overridden: Vec<_> = overridden.collect();
        let is_owed =
            overridden.iter().any(|&base| before.definition(base).is(Flags::ABSTRACT) && !is_kept(base));
        let successor = pair.new.is_empty().then(|| self.difference.successor(old.id)).flatten();
        let Some(now) = pair
            .new
            .iter()
            .copied()
            .find(|&it| {
                !pair.old.iter().any(|&was| count(before, self.symbol(was)) == count(r, self.symbol(it)))
            })
            .or(successor)
        else {
            let class = self.new.ids().find(|&it| {
                self.new[it].kind == self.old[holder.id].kind
                    && self.new.label(it) == self.old.label(holder.id)
                    && base_names(self.new, it) == base_names(self.old, holder.id)
            })?;
            // Of two literals, we cannot tell which is the earlier one.
            let is_known = !self.new[class].name.is_empty() || self.new[class].kind == Kind::Extension;
            let is_still_owed = || {
                let now = r.member(&r.this_of(self.symbol(class)), name, Space::Any, self.file);
                now.symbols.iter().any(|&it| r.definition(it).is(Flags::ABSTRACT))
            };
            let is_whole = is_known
                && is_still_owed()
                && self.new[class].kind != Kind::Interface
                && !self.new[class].is(Flags::ABSTRACT);
            let is_of_library = pair.new.is_empty()
                && overridden.is_empty()
                && self.old[old.id].is(Flags::OVERRIDE)
                && self.has(Habits::EXPLICIT_IMPLS);
            let verdict = if is_owed && is_whole {
                Verdict::Sure
            } else {
                Some(Verdict::Possible).filter(|_| is_of_library)?
            };
            return Some(self.own_hit(self.new.position(class), verdict));
        };
        let says_so = self.new[now].is(Flags::OVERRIDE)
            && self.old[old.id].is(Flags::OVERRIDE)
            && !self.has(Habits::CLASS_BODY_SCOPE);
        let verdict = match () {
            () if successor.is_some()
                && bases.iter().any(|base| {
                    !before.member(base, self.new.name(now), Space::Any, self.file).symbols.is_empty()
                }) =>
            {
                return None;
            }
            () if is_owed && self.old[holder.id].kind != Kind::Interface => Verdict::Sure,
            () if overridden.is_empty()
                && says_so
                && (successor.is_some() || self.has(Habits::EXACT_OVERRIDES)) =>
            {
                Verdict::Possible
            }
            () if overridden.iter().all(|&base| is_kept(base)) => return None,
            () if self.has(Habits::OVERLOADS) && self.overrides_another(self.symbol(now)) => return None,
            () if says_so => Verdict::Sure,
            () if successor.is_none() => Verdict::Possible,
            () => return None,
        };
        Some(Hit::new(self.file, self.new.position(now), verdict, Role::Declaration))
    }
}

fn base_names(outline: &Outline, holder: DefinitionId) -> Vec<&str> {
    outline[outline[holder].bases].iter().map(|&base| outline.spelling(outline.head(base))).collect()
}
