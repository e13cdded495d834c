//! The members of values.

use std::rc::Rc;

use super::meaning::{Meaning, Part, Rest};
use super::names::{MAX_NAMESAKES, admits};
use super::resolver::Resolver;
use super::value::{Bindings, Callable, Symbol, Value};
use crate::language::{Habits, Rule, Sharing, look_up};
use crate::layout::{FileId, folder};
use crate::outline::{DefinitionId, Flags, Kind, ScopeId, Space};
use crate::vocabulary::Key;
use crate::words::{is_among, with_initial};

#[derive(Clone, Copy)]
struct Sought<'a> {
    name: &'a str,
    space: Space,
    receiver: &'a Value,
    is_bound: bool,
}

impl Resolver<'_> {
    /// `from` is the file that asks.
    pub fn member(&self, object: &Value, name: &str, space: Space, from: FileId) -> Meaning {
        let library = &self.language(from).library;
        let by_rule =
            |value: &Value, rule| Meaning::open(Rest::Outside, Value::Method(value.clone().into(), rule));
        let or_identity = |found: Meaning, value: &Value| {
            if found.is_found() || !is_among(library.identities, name) {
                found
            } else {
                Meaning { owners: found.owners, rest: Rest::Unlisted, ..by_rule(value, Rule::Same) }
            }
        };
        let of_object = |value: &Value, is_bound| {
            let sought = Sought { name, space, receiver: value, is_bound };
            or_identity(self.in_value(value, sought, &mut Vec::new()), value)
        };
        match object {
            Value::Unknown | Value::Nothing => Meaning::unknown(),
            Value::Lost => Meaning::open(Rest::Lost, Value::Lost),
            Value::Plain => Meaning::open(Rest::Outside, Value::Plain),
            Value::Foreign if self.has_habit(from, Habits::CLOSED_LIBRARY) => {
                Meaning::of_value(Value::Foreign)
            }
            Value::Foreign | Value::Method(..) => Meaning::open(Rest::Outside, Value::Unknown),
            Value::Callback(_) => Meaning::open(Rest::Outside, object.clone()),
            Value::Outside(owner) => Meaning::of_value(Value::outside(&owner.1, name)),
            Value::Module(file, scope) => self.in_module((*file, *scope), name, space, &mut Vec::new()),
            Value::Folder(path) => self.in_folder(path, name, space, from),
            Value::Package(package) => {
                let mut found = self.in_package(package, name, space, from);
                if !found.is_found() && found.rest == Rest::Unlisted {
                    let path = if package.is_empty() { name.into() } else { format!("{package}.{name}") };
                    found.parts.push(Part::Value(Value::Package(path.into())));
                }
                found
            }
            Value::Type(inner) => match &**inner {
                Value::Instance(..) | Value::Parameter(_) | Value::Either(_) => of_object(inner, false),
                _ => or_identity(Meaning::missing(Rest::Outside), inner),
            },
            Value::Instance(..) | Value::Parameter(_) => {
                self.or_accessors(of_object(object, true), object, name, from)
            }
            // Code may hang members on a function, or build objects with it.
            Value::Function(function) => match of_object(&Value::object(function.symbol), false) {
                found if found.is_found() => found,
                _ => Meaning::unknown(),
            },
            Value::List(_) | Value::Map(_) | Value::Promise(_) | Value::Tuple(_) => {
                match (look_up(library.methods, name), name.parse(), object) {
                    (_, Ok(position), _) => Meaning::open(Rest::Outside, self.part(object, position, from)),
                    (Some(rule), ..) => by_rule(object, rule),
                    // A map's keys may be written as members.
                    (.., Value::Map(entry)) if self.has_habit(from, Habits::EXPLICIT_EXPORTS) => {
                        Meaning::open(Rest::Outside, entry.1.clone())
                    }
                    _ => or_identity(Meaning::missing(Rest::Outside), object),
                }
            }
            Value::Either(branches) => {
                let found: Vec<_> = branches.iter().map(|it| self.member(it, name, space, from)).collect();
                merged(&found)
            }
        }
    }

    /// A field that is private to another file gives way to its accessors.
    fn or_accessors(&self, found: Meaning, object: &Value, name: &str, from: FileId) -> Meaning {
        let prefixes = self.language(from).accessors;
        let is_hidden = |&it: &Symbol| it.file != from && self.definition(it).is(Flags::PRIVATE);
        if prefixes.is_empty() || !found.symbols.iter().all(is_hidden) {
            return found;
        }
        let mut all = Meaning::default();
        for prefix in prefixes.split(' ') {
            let name = format!("{prefix}{}", with_initial(name, true));
            let sought = Sought { name: &name, space: Space::Method, receiver: object, is_bound: true };
            let accessor = self.in_value(object, sought, &mut Vec::new());
            if all.symbols.is_empty() && !accessor.symbols.is_empty() {
                all.parts.push(Part::Value(self.call(&self.value_of_meaning(&accessor), from, &[])));
            }
            all.symbols.extend(accessor.symbols);
        }
        if all.symbols.is_empty() { found } else { all }
    }

    fn in_value(&self, value: &Value, sought: Sought, seen: &mut Vec<Symbol>) -> Meaning {
        let found = self.deeper(|| match value {
            Value::Instance(class, bindings) => self.in_type(*class, bindings, sought, seen),
            Value::Parameter(class) if self.definition(*class).kind != Kind::TypeParameter => {
                self.in_type(*class, &Bindings::default(), sought, seen)
            }
            Value::Parameter(parameter) => match self.in_type(*parameter, &Bindings::default(), sought, seen)
            {
                found if found.is_found() => found,
                _ => Meaning::unknown(),
            },
            Value::Either(branches) => {
                merged(&branches.iter().map(|it| self.in_value(it, sought, seen)).collect::<Vec<_>>())
            }
            Value::Module(file, scope) => {
                self.in_module((*file, *scope), sought.name, sought.space, &mut Vec::new())
            }
            Value::Function(function) => self.in_type(function.symbol, &function.bindings, sought, seen),
            Value::Unknown | Value::Type(_) => Meaning::missing(Rest::Unknown),
            Value::Lost => Meaning::missing(Rest::Lost),
            Value::Nothing => Meaning::missing(Rest::Absent),
            _ => Meaning::missing(Rest::Unlisted),
        });
        found.unwrap_or_else(Meaning::unknown)
    }

    fn in_type(&self, class: Symbol, bindings: &Bindings, sought: Sought, seen: &mut Vec<Symbol>) -> Meaning {
        if seen.contains(&class) {
            return Meaning::missing(Rest::Absent);
        }
        seen.push(class);
        let mut own = self.own_members(class, bindings, sought);
        own.owners.push(class);
        // An assignment may be to an inherited field, and an overload leaves the inherited ones in force.
        let may_add = |&symbol: &Symbol| {
            let it = self.definition(symbol);
            it.flags.contains(Flags::ASSIGNED | Flags::UNBOUND)
                || (it.kind == Kind::Function && self.has_habit(symbol.file, Habits::OVERLOADS))
        };
        if own.is_found() && !own.symbols.iter().all(may_add) {
            return own;
        }
        let mut rest = Rest::Nothing;
        for base in self.bases(class).iter() {
            let base = base.substitute(bindings);
            let mut inherited = self.in_value(&base, sought, seen);
            if inherited.is_found() {
                inherited.retain(|it| !own.symbols.iter().any(|&mine| self.is_overridden_by(it, mine)));
                own.merge(&inherited);
                if !self.has_habit(class.file, Habits::OVERLOADS) {
                    break;
                }
            } else if let Some(rule) =
                self.container_rule(&base, sought.name, class.file).filter(|_| !own.is_found())
            {
                own.parts.push(Part::Value(Value::Method(base.into(), rule)));
                rest = Rest::Unlisted;
            } else if inherited.rest != Rest::Absent {
                rest = rest.max(inherited.rest);
            }
        }
        if own.symbols.is_empty() && own.route.is_empty() {
            let fallback = self.language(class.file).library.protocols.fallback;
            let is_generated =
                self.definition(class).is(Flags::WRAPPED) && !self.has_habit(class.file, Habits::DYNAMIC);
            let answers_all = is_generated
                || (!fallback.is_empty()
                    && !self.outline(class.file).members_named(class.id, fallback).is_empty());
            own.rest = match rest {
                _ if answers_all => Rest::Unknown,
                Rest::Nothing => Rest::Absent,
                _ => rest,
            };
        }
        own
    }

    fn container_rule(&self, base: &Value, name: &str, file: FileId) -> Option<Rule> {
        look_up(self.language(file).library.methods, name)
            .filter(|_| matches!(base, Value::List(_) | Value::Map(_)))
    }

    fn is_overridden_by(&self, inherited: Symbol, own: Symbol) -> bool {
        self.definition(own).kind == Kind::Function && self.has_same_parameters(inherited, own)
    }

    fn own_members(&self, class: Symbol, bindings: &Bindings, sought: Sought) -> Meaning {
        let named = |holder: Symbol| {
            let outline = self.outline(holder.file);
            let ids = outline.members_named(holder.id, sought.name).iter().take(MAX_NAMESAKES).filter(
                move |&&id| {
                    let kind = outline[id].kind;
                    // Where a constructor has its class's name, that name means the class.
                    let is_class = kind == Kind::Constructor && sought.name == outline.label(holder.id);
                    admits(sought.space, kind) && kind != Kind::TypeParameter && !is_class
                },
            );
            ids.map(move |&id| holder.beside(id))
        };
        let mut found: Vec<_> =
            if self.definition(class).kind.has_members() { named(class).collect() } else { Vec::new() };
        if found.is_empty() {
            found.extend(
                self.extensions(class, sought.name)
                    .iter()
                    .take(MAX_NAMESAKES)
                    .flat_map(|&extension| named(extension)),
            );
        }
        let callable = |symbol: Symbol| {
            let holder = self.owner(symbol).unwrap_or(class);
            let mut bindings = bindings.and([(class, sought.receiver.clone())]);
            if holder != class {
                let mut own = Vec::new();
                self.unify(&self.this_of(holder), &Value::Instance(class, bindings.clone()), &mut own);
                bindings = bindings.and(own);
            }
            Callable { symbol, bindings, is_bound: sought.is_bound }
        };
        self.follow(found.into_iter().map(callable), sought.space)
    }

    /// The extensions and other parts of a type, in the files that hold a word, if one is given.
    pub fn extensions(&self, class: Symbol, word: &str) -> Rc<[Symbol]> {
        let (name, language) = (self.outline(class.file).label(class.id), self.language(class.file));
        let find = || {
            let is_partial = self.definition(class).is(Flags::PARTIAL);
            let mut files = if name.is_empty() { Vec::new() } else { self.files_with(Key::mark(name)) };
            files.retain(|&file| {
                file != class.file
                    && self.language(file).family == language.family
                    && (word.is_empty() || self.may_have(file, Key::name(word)))
                    && (!matches!(language.sharing, Sharing::Folder)
                        || folder(self.path(file)) == folder(self.path(class.file)))
            });
            files.insert(0, class.file);
            let mut found = Vec::new();
            for file in files {
                let outline = self.outline(file);
                let of_kind = |kind| {
                    let labelled = self.all_labelled(file, kind, name);
                    labelled.into_iter().map(move |id| Symbol { file, id })
                };
                let is_named =
                    |it: &Symbol| word.is_empty() || !outline.members_named(it.id, word).is_empty();
                let extends = |it: &Symbol| self.classes_of(&self.this_of(*it)).contains(&class);
                found.extend(of_kind(Kind::Extension).filter(is_named).filter(extends));
                if file == class.file && !word.is_empty() {
                    found.extend(
                        self.extensions_by_other_names(class).into_iter().filter(is_named).filter(extends),
                    );
                }
                if is_partial {
                    found.extend(
                        of_kind(Kind::Class)
                            .filter(is_named)
                            .filter(|&it| it != class && self.is_twin(it, class)),
                    );
                }
            }
            found.into()
        };
        if self.definition(class).kind == Kind::TypeParameter {
            return Rc::default();
        }
        self.remember(&self.memos.extensions, (class, word.into()), find).unwrap_or_default()
    }

    /// Those in its own file that name it by an alias, or by a variable that holds it.
    fn extensions_by_other_names(&self, class: Symbol) -> Vec<Symbol> {
        let (file, outline) = (class.file, self.outline(class.file));
        let find = || {
            let names_no_class = |&&id: &&DefinitionId| {
                !outline
                    .named(ScopeId::FILE, outline.label(id))
                    .iter()
                    .any(|&it| outline[it].kind == Kind::Class)
            };
            self.all_of_kind(file, Kind::Extension).iter().filter(names_no_class).copied().collect()
        };
        let indirect = self.remember(&self.memos.indirect_extensions, file, find).unwrap_or_default();
        let others = indirect.iter().filter(|&&id| outline.label(id) != outline.label(class.id));
        others.map(|&id| class.beside(id)).collect()
    }

    /// The values whose members a type has besides its own.
    pub fn bases(&self, class: Symbol) -> Rc<[Value]> {
        let find = || {
            let mut holders = vec![class];
            if self.has_habit(class.file, Habits::EXPLICIT_IMPLS) || self.definition(class).is(Flags::PARTIAL)
            {
                holders.extend(self.extensions(class, "").iter());
            }
            let mut bases = Vec::new();
            for holder in holders {
                bases.extend(self.stated_bases(holder));
                let outline = self.outline(holder.file);
                let mut embedded: Vec<_> = outline
                    .members(holder.id)
                    .iter()
                    .filter(|&&id| outline[id].is(Flags::EMBEDDED))
                    .collect();
                embedded.sort_unstable();
                bases.extend(embedded.into_iter().map(|&id| self.type_of(holder.file, outline[id].declared)));
            }
            bases.into()
        };
        self.remember(&self.memos.bases, class, find).unwrap_or_else(|| Rc::new([Value::Unknown]))
    }

    pub fn stated_bases(&self, holder: Symbol) -> Vec<Value> {
        let outline = self.outline(holder.file);
        outline[outline[holder.id].bases].iter().map(|&base| self.type_of(holder.file, base)).collect()
    }

    /// The object of the methods of a type or an extension.
    pub fn this_of(&self, holder: Symbol) -> Value {
        let definition = self.definition(holder);
        match definition.kind {
            Kind::Extension => self.type_of(holder.file, definition.declared).each(|value| match value {
                Value::Function(function) => Value::object(function.symbol),
                _ => value.clone(),
            }),
            _ => Value::Parameter(holder),
        }
    }

    /// The project's types that a value, or a type, is of.
    pub fn classes_of(&self, value: &Value) -> Vec<Symbol> {
        let classes = |branch: &Value| match branch {
            Value::Instance(class, _) | Value::Parameter(class) => vec![*class],
            Value::Function(function) => vec![function.symbol],
            Value::Type(inner) => self.classes_of(inner),
            _ => Vec::new(),
        };
        value.branches().iter().flat_map(classes).collect()
    }
}

/// A member that some branches of a union have is theirs: the code has narrowed the union, or does not compile.
fn merged(branches: &[Meaning]) -> Meaning {
    let is_found = branches.iter().any(|it| !it.symbols.is_empty());
    let mut all = Meaning::default();
    for branch in branches.iter().filter(|it| !is_found || !it.symbols.is_empty() || it.rest > Rest::Absent) {
        all.merge(branch);
    }
    all
}
