//! Judges one occurrence of a name.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::hit::{Hit, Role, Verdict};
use crate::language::{Habits, Sharing};
use crate::layout::FileId;
use crate::outline::{DefinitionId, Expr, Flags, Form, Kind, Outline, Place, Region, Space};
use crate::resolve::{Meaning, Resolver, Rest, Symbol, Value, admits};
use crate::words::is_among;

pub struct Judge<'a> {
    resolver: &'a Resolver<'a>,
    targets: &'a [Symbol],
    matches: RefCell<FxHashMap<Symbol, Option<(usize, Role)>>>,
}

impl<'a> Judge<'a> {
    pub fn new(resolver: &'a Resolver<'a>, targets: &'a [Symbol]) -> Self {
        Self { resolver, targets, matches: RefCell::default() }
    }

    /// `None` if it is proved to be something else.
    pub fn at(&self, file: FileId, at: u32, name: &str) -> Option<Hit> {
        let outline = self.resolver.outline(file);
        let mentions = outline.mentions_at(at).iter().copied().filter(|&it| outline.spelling(it) == name);
        let defined = outline.defined_at(at).iter().copied().filter(|&it| outline.name(it) == name);
        if defined.clone().any(|id| self.targets.contains(&Symbol { file, id })) {
            return None;
        }
        let hits = mentions.clone().filter_map(|it| self.mention(file, it));
        let hits = hits.chain(defined.clone().filter_map(|it| self.definition(file, it)));
        let is_longer_name = !outline.mentions_at(at).is_empty()
            || !outline.defined_at(at).is_empty()
            || outline.source()[..at as usize].ends_with(['$', '#']);
        let is_read = mentions.count() + defined.count() > 0 || is_longer_name;
        let possible = |role| {
            self.may_be_in(file).map(|target| Hit { target, ..Hit::new(file, at, Verdict::Possible, role) })
        };
        hits.min_by_key(|hit| (hit.verdict, !matches!(hit.role, Role::Override | Role::Base))).or_else(|| {
            match outline.region_at(at) {
                Some(Region::Inert | Region::Comment) => None,
                Some(Region::String) if !is_read => possible(Role::InString),
                _ if outline.is_misread_at(at) => possible(Role::Text),
                _ if !is_read
                    && !(self.resolver.language(file).is_keyword)(self.resolver.path(file), name) =>
                {
                    possible(Role::Text)
                }
                _ => None,
            }
        })
    }

    /// The first target that a file's language can name.
    fn may_be_in(&self, file: FileId) -> Option<usize> {
        if self.targets.is_empty() {
            Some(0)
        } else {
            self.targets.iter().position(|&it| self.can_see(file, it))
        }
    }

    fn can_see(&self, file: FileId, target: Symbol) -> bool {
        let r = self.resolver;
        let language = r.language(target.file);
        let is_hidden = r.definition(target).is(Flags::PRIVATE)
            && !language.has(Habits::DYNAMIC)
            && !(language.sees_private)(r.path(target.file), r.path(file));
        // Every language can call into one that has headers.
        let is_reachable = language.family == r.language(file).family
            || (matches!(language.sharing, Sharing::Headers(_))
                && r.definition(target).kind == Kind::Function);
        is_reachable && !is_hidden && (file == target.file || !r.outline(target.file).is_local(target.id))
    }

    fn matching(&self, symbol: Symbol) -> Option<(usize, Role)> {
        if let Some(&known) = self.matches.borrow().get(&symbol) {
            return known;
        }
        let r = self.resolver;
        let twin =
            || self.targets.iter().position(|&it| r.is_twin(symbol, it)).map(|it| (it, Role::Declaration));
        let kin = || {
            self.targets.iter().position(|&it| r.is_kin(symbol, it)).map(|it| {
                (it, if r.overrides(symbol, self.targets[it]) { Role::Override } else { Role::Base })
            })
        };
        let found = self
            .targets
            .iter()
            .position(|&it| it == symbol)
            .map(|it| (it, Role::Declaration))
            .or_else(twin)
            .or_else(kin);
        self.matches.borrow_mut().insert(symbol, found);
        found
    }

    pub fn target_of(&self, meaning: &Meaning) -> Option<usize> {
        let matches = meaning.symbols.iter().filter_map(|&it| self.matching(it));
        let own = matches.min_by_key(|it| it.1 != Role::Declaration).map(|it| it.0);
        own.or_else(|| self.targets.iter().position(|it| meaning.route.contains(it)))
    }

    pub fn is_ambiguous(&self, file: FileId, mention: Expr, target: usize) -> bool {
        let (r, target) = (self.resolver, self.targets[target]);
        let Form::Member(object, _) = r.outline(file)[mention].form else { return false };
        let is_other = |&it: &Symbol| r.is_member(it) && !r.is_twin(it, target) && !r.is_kin(it, target);
        let is_apart = |branch: &Value| {
            let found = r.member(branch, r.outline(file).spelling(mention), Space::Any, file).symbols;
            !found.is_empty() && found.iter().all(is_other)
        };
        r.meaning(file, mention).symbols.iter().any(is_other)
            && r.value(file, object).branches().iter().any(is_apart)
    }

    fn definition(&self, file: FileId, id: DefinitionId) -> Option<Hit> {
        let outline = self.resolver.outline(file);
        let definition = &outline[id];
        let (matched, role) = match definition.kind {
            Kind::Alias => (self.target_of(&self.resolver.aliased(Symbol { file, id }))?, Role::Import),
            Kind::Constructor
                if outline.owner(id).is_some_and(|it| outline.label(it) == outline.name(id)) =>
            {
                (self.matching(self.resolver.class_of(Symbol { file, id })?)?.0, Role::Declaration)
            }
            _ => self.matching(Symbol { file, id })?,
        };
        let is_key = definition.kind == Kind::Field
            && outline.owner(id).is_some_and(|it| outline[it].kind == Kind::Object);
        let is_write = (is_key && role == Role::Override)
            || definition.is(Flags::ASSIGNED)
                && definition.kind != Kind::Function
                && (role == Role::Declaration || definition.is(Flags::UNBOUND));
        let hit =
            Hit::new(file, definition.name.start, Verdict::Sure, if is_write { Role::Write } else { role });
        Some(Hit { target: matched, definition: Some(id), ..hit })
            .filter(|_| !is_write || outline.mentions_at(hit.at).is_empty())
    }

    fn mention(&self, file: FileId, mention: Expr) -> Option<Hit> {
        let outline = self.resolver.outline(file);
        let meaning = self.resolver.meaning_as_called(file, mention);
        let at = outline[mention].span.start;
        let is_quoted = outline.region_at(at) == Some(Region::String);
        let (target, verdict) = match self.target_of(&meaning) {
            Some(target) => (target, if is_quoted { Verdict::Possible } else { Verdict::Sure }),
            None if self.targets.is_empty() => {
                (0, Some(Verdict::Possible).filter(|_| meaning.symbols.is_empty())?)
            }
            None if is_quoted && meaning.symbols.is_empty() && outline[mention].place != Place::Key => {
                (self.may_be_in(file)?, Verdict::Possible)
            }
            None => (
                self.targets.iter().position(|&it| self.may_mean(file, mention, &meaning, it))?,
                Verdict::Possible,
            ),
        };
        let role = if is_quoted { Role::InString } else { role_of(outline, mention) };
        Some(Hit { target, mention: Some(mention), ..Hit::new(file, at, verdict, role) })
    }

    fn may_mean(&self, file: FileId, mention: Expr, meaning: &Meaning, target: Symbol) -> bool {
        let r = self.resolver;
        let (it, definition, class) = (&r.outline(file)[mention], r.definition(target), r.class_of(target));
        let is_dynamic = r.has_habit(file, Habits::DYNAMIC);
        let is_reachable = |space: Space| {
            admits(space, definition.kind) || r.language(file).family != r.language(target.file).family
        };
        let has_its_form = match it.form {
            Form::Injected => definition.is(Flags::INJECTED),
            Form::Label(_) => class.is_some() && definition.kind == Kind::Field,
            Form::Name(space) => {
                is_reachable(space)
                    && (class.is_none()
                        || r.has_habit(file, Habits::IMPLICIT_THIS)
                        || !meaning.route.is_empty()
                        || (meaning.rest == Rest::Lost && definition.kind == Kind::Variant))
            }
            Form::Member(_, space) if it.place == Place::Key => {
                is_reachable(space) && (class.is_some() || !is_dynamic)
            }
            Form::Member(_, space) => {
                is_reachable(space)
                    && (class.is_some()
                        || meaning.rest == Rest::Lost
                        || (is_dynamic && meaning.rest == Rest::Unknown)
                        || (meaning.owners.is_empty() && meaning.rest == Rest::Absent)
                        || (!is_dynamic && it.place == Place::Imported))
            }
            _ => false,
        };
        let is_member = matches!(it.form, Form::Member(..));
        let may_be_narrowed = || match (it.form, class) {
            (Form::Member(object, _), Some(class)) if is_dynamic && it.place != Place::Key => {
                self.may_be_narrowed(file, object, class, r.name(target))
            }
            _ => false,
        };
        let is_left_open = || match meaning.rest {
            Rest::Nothing => class.is_some_and(|class| {
                is_dynamic && meaning.symbols.iter().any(|&found| self.may_stand_for(class, found))
            }),
            Rest::Outside => is_member && self.may_extend_anything(target),
            Rest::Unlisted => {
                let is_of_subclass =
                    |class| is_dynamic && meaning.owners.iter().any(|&owner| r.descends(class, owner));
                (!is_member && meaning.route.is_empty())
                    || self.may_extend_anything(target)
                    || class.is_some_and(is_of_subclass)
            }
            Rest::Absent | Rest::Lost | Rest::Unknown => true,
        };
        has_its_form && self.can_see(file, target) && (is_left_open() || may_be_narrowed())
    }

    /// That an object's type lacks a member is no proof: the code may have narrowed it, or we may have misread it.
    fn may_be_narrowed(&self, file: FileId, object: Expr, class: Symbol, member: &str) -> bool {
        let r = self.resolver;
        let is_stated =
            || r.meaning(file, object).symbols.iter().any(|&it| r.definition(it).declared.exists());
        let extends = |class: Symbol, is_wanted: fn(&Value) -> bool| {
            r.ancestors(class).iter().chain([&class]).any(|&it| r.bases(it).iter().any(is_wanted))
        };
        let is_builtin = is_among(r.language(file).library.members, member) || member.starts_with("__");
        r.value(file, object).branches().iter().any(|branch| match branch {
            Value::Foreign => is_stated() && extends(class, |base| *base == Value::Foreign),
            Value::Instance(stated, _) => {
                (r.descends(class, *stated) || (!is_builtin && extends(*stated, Value::is_builtin)))
                    && r.member(branch, member, Space::Any, file).symbols.is_empty()
            }
            _ => branch.is_builtin() && !is_builtin,
        })
    }

    /// A class may be passed for an interface that it does not name.
    fn may_stand_for(&self, class: Symbol, member: Symbol) -> bool {
        let r = self.resolver;
        r.definition(member).kind == Kind::Function
            && r.class_of(member).is_some_and(|interface| r.satisfies(class, interface))
    }

    /// Whether a member can be had by a library's type.
    fn may_extend_anything(&self, member: Symbol) -> bool {
        let r = self.resolver;
        r.class_of(member).is_some_and(|class| match r.definition(class).kind {
            Kind::Extension | Kind::TypeParameter => true,
            Kind::Interface => {
                r.has_habit(member.file, Habits::EXPLICIT_IMPLS) && r.is_implemented_outside(class)
            }
            _ => false,
        })
    }
}

pub fn role_of(outline: &Outline, mention: Expr) -> Role {
    match outline[mention].place {
        _ if outline.call_of(mention).is_some() => Role::Call,
        Place::Written | Place::Key => Role::Write,
        Place::Imported => Role::Import,
        Place::Initial(holder) if outline[holder].kind == Kind::Alias => Role::Import,
        _ => Role::Read,
    }
}
