//! Which definitions count as one.

use std::rc::Rc;

use super::meaning::Rest;
use super::resolver::Resolver;
use super::value::{Symbol, Value};
use crate::language::{Habits, Sharing};
use crate::layout::{folder, nearness};
use crate::outline::{Definition, DefinitionId, Flags, Kind, Space};
use crate::vocabulary::Key;

impl Resolver<'_> {
    /// From the nearest.
    pub fn ancestors(&self, class: Symbol) -> Rc<[Symbol]> {
        let find = || {
            let mut found = vec![class];
            let mut next = 0;
            while let Some(&child) = found.get(next) {
                for base in self.bases(child).iter().flat_map(|base| self.classes_of(base)) {
                    if !found.contains(&base) {
                        found.push(base);
                    }
                }
                next += 1;
            }
            found[1..].into()
        };
        self.remember(&self.memos.ancestors, class, find).unwrap_or_default()
    }

    /// The type that a member belongs to. For an extension of a library's type, the extension.
    pub fn class_of(&self, member: Symbol) -> Option<Symbol> {
        let holder = self.owner(member).filter(|_| self.is_member(member))?;
        if self.definition(holder).kind != Kind::Extension {
            return Some(holder);
        }
        let extended = || self.classes_of(&self.this_of(holder)).first().copied().unwrap_or(holder);
        Some(self.remember(&self.memos.classes, holder, extended).unwrap_or_else(extended))
    }

    /// Whether two definitions make one thing: overloads, a prototype and its body, the parts of a class.
    pub fn is_twin(&self, one: Symbol, other: Symbol) -> bool {
        let (a, b) = (self.definition(one), self.definition(other));
        if one == other
            || (one.file == other.file && a.name == b.name && self.outline(one.file).is_written(a.name))
        {
            return true;
        }
        let language = self.language(one.file);
        if self.name(one) != self.name(other)
            || self.name(one).is_empty()
            || language.family != self.language(other.file).family
        {
            return false;
        }
        let is_sort_kept = language.has(Habits::DYNAMIC) || a.kind.is_callable() == b.kind.is_callable();
        match (self.class_of(one), self.class_of(other)) {
            _ if one.file == other.file && a.scope == b.scope => is_sort_kept && !a.is(Flags::ORDERED),
            (Some(a), Some(b)) => {
                is_sort_kept && (a == b || self.deeper(|| self.is_twin(a, b)).unwrap_or(false))
            }
            (None, None)
                if self.outline(one.file).is_local(one.id) || self.outline(other.file).is_local(other.id) =>
            {
                false
            }
            (None, None) => is_sort_kept && self.are_shared_twins(one, other),
            _ => false,
        }
    }

    fn are_shared_twins(&self, one: Symbol, other: Symbol) -> bool {
        let (a, b) = (self.definition(one), self.definition(other));
        let is_same_package = || self.package_of(one.file, a.scope) == self.package_of(other.file, b.scope);
        match self.language(one.file).sharing {
            Sharing::Imports => false,
            // Each platform may have a file of its own.
            Sharing::Folder => {
                a.is(Flags::CONDITIONAL)
                    && b.is(Flags::CONDITIONAL)
                    && folder(self.path(one.file)) == folder(self.path(other.file))
            }
            Sharing::Namespaces => a.is(Flags::PARTIAL) && b.is(Flags::PARTIAL) && is_same_package(),
            Sharing::Headers(_) if one.file == other.file => is_same_package(),
            Sharing::Headers(_) if a.is(Flags::PRIVATE) || b.is(Flags::PRIVATE) || !is_same_package() => {
                false
            }
            Sharing::Headers(_) => match (a.is(Flags::PROTOTYPE), b.is(Flags::PROTOTYPE)) {
                (true, true) => {
                    self.bodies_of(one).iter().any(|it| self.bodies_of(other).contains(it))
                        || self.bodies_of(one).is_empty()
                }
                (true, false) => self.bodies_of(one).contains(&other),
                (false, true) => self.bodies_of(other).contains(&one),
                (false, false) => false,
            },
        }
    }

    /// The nearest definitions that a prototype may announce. Two programs of one project may each have their own.
    pub fn bodies_of(&self, prototype: Symbol) -> Rc<[Symbol]> {
        let (name, definition) = (self.name(prototype), self.definition(prototype));
        let package = self.package_of(prototype.file, definition.scope);
        let find = || {
            let mut bodies = Vec::new();
            for file in self.files_with(Key::name(name)) {
                let outline = self.outline(file);
                let named = self
                    .scopes_of_package(file, &package)
                    .into_iter()
                    .flat_map(|scope| outline.named(scope, name));
                let is_body = |id: &&DefinitionId| {
                    !outline[**id].is(Flags::PROTOTYPE | Flags::PRIVATE)
                        && outline[**id].kind == definition.kind
                };
                bodies.extend(named.filter(is_body).map(|&id| Symbol { file, id }));
            }
            let closeness = |it: &Symbol| nearness(self.path(it.file), self.path(prototype.file));
            let best = bodies.iter().map(closeness).max();
            bodies.into_iter().filter(|it| Some(closeness(it)) == best).collect()
        };
        self.remember(&self.memos.bodies, prototype, find).unwrap_or_default()
    }

    /// Whether one member overrides or implements the other.
    pub fn is_kin(&self, one: Symbol, other: Symbol) -> bool {
        self.name(one) == self.name(other) && (self.overrides(one, other) || self.overrides(other, one))
    }

    pub fn overrides(&self, member: Symbol, inherited: Symbol) -> bool {
        let (Some(class), Some(base)) = (self.class_of(member), self.class_of(inherited)) else {
            return false;
        };
        let (a, b) = (self.definition(member), self.definition(inherited));
        let language = self.language(member.file);
        let is_virtual =
            |it: &Definition| it.kind == Kind::Function && !it.is(Flags::STATIC | Flags::PRIVATE);
        if language.has(Habits::EXPLICIT_IMPLS) {
            let stated = self.owner(member).map(|it| self.stated_bases(it)).unwrap_or_default();
            return stated.iter().any(|it| self.classes_of(it).contains(&base));
        }
        let may_override = language.has(Habits::DYNAMIC)
            || (is_virtual(a) && is_virtual(b))
            || b.is(Flags::ABSTRACT)
            || a.is(Flags::OVERRIDE);
        let overloads = || {
            self.outline(inherited.file)
                .named(b.scope, self.name(inherited))
                .iter()
                .map(|&id| inherited.beside(id))
        };
        match () {
            () if !language.has(Habits::DYNAMIC) && a.kind.is_callable() != b.kind.is_callable() => false,
            () if language.has(Habits::OVERLOADS)
                && !overloads().any(|it| self.has_same_parameters(it, member)) =>
            {
                false
            }
            () if !may_override
                || a.kind == Kind::Constructor
                || language.family != self.language(inherited.file).family =>
            {
                false
            }
            () if language.has(Habits::STRUCTURAL) => self.satisfies(class, base),
            () => self.descends(class, base),
        }
    }

    /// As far as can be told.
    pub fn has_same_parameters(&self, one: Symbol, other: Symbol) -> bool {
        let parameters = |it| {
            let all = self.members_of_kind(it, Kind::Parameter).into_iter();
            all.filter(|&it| !self.definition(it).is(Flags::RECEIVER)).collect::<Vec<_>>()
        };
        let type_name = |it: Symbol| {
            let outline = self.outline(it.file);
            outline.spelling(outline.head(outline[it.id].declared))
        };
        let differ = |(&a, &b): (&Symbol, &Symbol)| match (self.symbol_value(a), self.symbol_value(b)) {
            (Value::Foreign, Value::Foreign) => {
                self.language(a.file).extensions == self.language(b.file).extensions
                    && type_name(a) != type_name(b)
            }
            (Value::Plain, Value::Foreign) | (Value::Foreign, Value::Plain) => {
                self.has_habit(a.file, Habits::CLOSED_LIBRARY)
                    && self.has_habit(b.file, Habits::CLOSED_LIBRARY)
            }
            // A type parameter cannot stand for a primitive.
            (Value::Plain, Value::Parameter(_)) | (Value::Parameter(_), Value::Plain) => {
                self.has_habit(a.file, Habits::CLOSED_LIBRARY)
                    && self.has_habit(b.file, Habits::CLOSED_LIBRARY)
            }
            (a, b) => self.differ(&a, &b),
        };
        let (ours, theirs) = (parameters(one), parameters(other));
        ours.len() == theirs.len() && !ours.iter().zip(&theirs).any(differ)
    }

    /// Whether two stated types are seen not to be the same.
    fn differ(&self, one: &Value, other: &Value) -> bool {
        use Value::{Foreign, Instance, List, Map, Plain, Tuple};
        match (one, other) {
            (Instance(a, _), Instance(b, _)) => !self.is_twin(*a, *b) && !self.name(*a).is_empty(),
            (List(a), List(b)) => self.differ(a, b),
            (Tuple(a), Tuple(b)) => {
                a.len() != b.len() || a.iter().zip(b.iter()).any(|(a, b)| self.differ(a, b))
            }
            (Instance(..) | List(_) | Map(_) | Tuple(_), Plain)
            | (Plain, Instance(..) | List(_) | Map(_) | Tuple(_)) => true,
            (Instance(..) | Tuple(_), Foreign) | (Foreign, Instance(..) | Tuple(_)) => true,
            _ => false,
        }
    }

    pub fn descends(&self, class: Symbol, base: Symbol) -> bool {
        self.ancestors(class).iter().any(|&it| self.is_twin(it, base))
    }

    /// Whether an interface is implemented for a library's type, or for any type. A macro may do either.
    pub fn is_implemented_outside(&self, interface: Symbol) -> bool {
        let name = self.name(interface);
        let is_outside = |extension: Symbol| {
            let is_ours = |&it: &Symbol| self.definition(it).kind == Kind::Class;
            self.stated_bases(extension).iter().any(|it| self.classes_of(it).contains(&interface))
                && !self.classes_of(&self.this_of(extension)).iter().any(is_ours)
        };
        let has_one = |file| {
            let mut extensions = self.all_of_kind(file, Kind::Extension).to_vec().into_iter();
            !self.all_of_kind(file, Kind::Macro).is_empty()
                || extensions.any(|id| is_outside(Symbol { file, id }))
        };
        self.remember(&self.memos.open_interfaces, interface, || {
            self.files_with(Key::mark(name)).into_iter().any(has_one)
        })
        .unwrap_or(true)
    }

    /// Whether a type has the methods of others.
    pub fn embeds(&self, class: Symbol) -> bool {
        let outline = self.outline(class.file);
        !self.has_habit(class.file, Habits::STRUCTURAL)
            || outline[class.id].kind == Kind::Interface
            || outline.members(class.id).iter().any(|&id| outline[id].is(Flags::EMBEDDED))
    }

    /// Whether a type has every method of an interface.
    pub fn satisfies(&self, class: Symbol, interface: Symbol) -> bool {
        let is_same = |own: Symbol, wanted: Symbol| {
            let is_hidden = self.definition(wanted).is(Flags::PRIVATE)
                && !(self.language(own.file).sees_private)(self.path(wanted.file), self.path(own.file));
            let has_types = || {
                self.has_same_parameters(own, wanted) && !self.differ(&self.result(own), &self.result(wanted))
            };
            self.definition(own).kind == Kind::Function
                && (self.has_habit(own.file, Habits::DYNAMIC) || (!is_hidden && has_types()))
        };
        let has = |wanted: Symbol| {
            let found = self.member(&Value::object(class), self.name(wanted), Space::Any, class.file);
            found.symbols.iter().any(|&it| is_same(it, wanted))
                || (found.symbols.is_empty() && found.rest != Rest::Absent && self.embeds(class))
        };
        let ancestors = self.ancestors(interface);
        let mut wanted =
            ancestors.iter().chain([&interface]).flat_map(|&it| self.members_of_kind(it, Kind::Function));
        class != interface && self.definition(interface).kind == Kind::Interface && wanted.all(has)
    }
}
