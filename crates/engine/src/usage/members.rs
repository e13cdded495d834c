//! The type of a receiver, and the members that a type has or inherits.

use std::rc::Rc;

use syntax::{Definition, Kind, Language, Value};

use super::meaning::{Key, Meaning, Symbol};
use super::paths::{folder_of, folders_above};
use super::resolver::Resolver;
use super::sources::File;

/// No real type has more. It ends a circle of them.
const MOST_SUPERTYPES: usize = 32;

impl Resolver<'_> {
    /// A type, a module, or an object whose members are written out.
    pub(super) fn type_of(&self, file: &Rc<File>, value: Value) -> Meaning {
        let tokens = &file.source.tokens;
        self.deeper(|| match value {
            Value::Own(at) => self.type_around(file, at),
            Value::Inherited(at) => {
                let bases =
                    self.type_around(file, at).symbol().map(|class| self.bases(&class)).unwrap_or_default();
                Meaning::first_of(bases.into_iter()).unwrap_or(Meaning::Foreign)
            }
            Value::Typed(at) | Value::Named(at) => match self.meaning_at(file, at) {
                Meaning::Symbol(symbol) => self.type_held_by(symbol),
                Meaning::Foreign if may_be_ours(file, value, tokens.at(at), tokens.after(at)) => {
                    Meaning::Unknown
                }
                Meaning::Gone(_) => Meaning::Unknown,
                other => other,
            },
            Value::Parameter(at) => {
                self.fixture(file, at).map_or(Meaning::Unknown, |symbol| self.type_held_by(symbol))
            }
            Value::Builtin => Meaning::Foreign,
            Value::Unknown => Meaning::Unknown,
        })
    }

    fn type_held_by(&self, symbol: Symbol) -> Meaning {
        let (source, definition) = (symbol.source(), symbol.definition());
        let has_members =
            || source.definitions.iter().any(|member| member.owner.as_ref() == Some(&definition.name));
        match definition.kind {
            Kind::Class | Kind::Interface => Meaning::Symbol(symbol),
            Kind::Value if has_members() => Meaning::Symbol(symbol),
            Kind::Constructor => self.type_around(&symbol.file, definition.at),
            _ => self.type_of(&symbol.file, source.value_of(definition)),
        }
    }

    /// pytest fills a parameter with the result of the function of its name.
    fn fixture(&self, file: &Rc<File>, parameter: usize) -> Option<Symbol> {
        let name = file.source.tokens.at(parameter);
        let shared = folders_above(&file.path).map(|folder| format!("{folder}conftest.py"));
        let shared = shared.filter(|path| self.sources.has(path)).filter_map(|path| self.sources.file(&path));
        let is_for_tests = syntax::is_test(&file.path) || file.path.ends_with("conftest.py");
        [file.clone()].into_iter().chain(shared).take_while(|_| is_for_tests).find_map(|holder| {
            let function = holder.source.top_level(name).filter(|function| function.is_callable())?;
            let is_own = Rc::ptr_eq(&holder, file) && function.extent.contains(&parameter);
            (!is_own).then(|| Symbol::new(&holder, function))
        })
    }

    fn type_around(&self, file: &Rc<File>, at: usize) -> Meaning {
        let Some(inner) = file.source.around(at).find(|outer| outer.is_type() || outer.owner.is_some())
        else {
            return Meaning::Unknown;
        };
        if inner.is_type() { Meaning::of(file, inner) } else { self.owner_of(file, inner) }
    }

    pub fn owner_of(&self, file: &Rc<File>, member: &Definition) -> Meaning {
        let Some(owner) = &member.owner else { return Meaning::Unknown };
        match file.source.around(member.at).find(|outer| outer.name == *owner && outer.at != member.at) {
            Some(around) => Meaning::of(file, around),
            None => self.in_file(file, owner),
        }
    }

    /// In Java a bare name may be a member of any class around it.
    pub(super) fn implicit_member(&self, file: &Rc<File>, at: usize) -> Option<Meaning> {
        let source = Some(&file.source).filter(|source| source.language() == Language::Java)?;
        let name = Some(source.tokens.at(at)).filter(|_| source.tokens.before(at) != "new")?;
        let classes = source.around(at).filter(|outer| outer.is_type() && !outer.bases.contains(&at));
        let found = Meaning::first_of(
            classes.map(|class| self.member(&Meaning::of(file, class), name, Language::Java)),
        )?;
        found.key().is_some_and(|key| key.owner.is_some_and(|owner| owner != name)).then_some(found)
    }

    pub fn member(&self, outer: &Meaning, name: &str, language: Language) -> Meaning {
        match outer {
            Meaning::Module(module) => self.in_module(module, name, language),
            Meaning::Symbol(alias) if alias.is(Kind::Alias) => {
                self.deeper(|| self.member(&self.type_held_by(alias.clone()), name, language))
            }
            Meaning::Symbol(class) => {
                let place = format!("{}:{}", self.version_of(&class.file), class.definition().at);
                self.once((language, place, name.into()), || self.member_of_type(class, name))
            }
            Meaning::Foreign | Meaning::Gone(_) => Meaning::Foreign,
            Meaning::Unknown => Meaning::Unknown,
        }
    }

    fn member_of_type(&self, class: &Symbol, name: &str) -> Meaning {
        let language = class.source().language();
        let inherited = std::iter::once_with(|| self.bases(class)).flatten();
        let inherited = inherited.map(|base| self.member(&base, name, language));
        let field = || self.type_of(&class.file, class.source().assigned_field(class.definition(), name));
        Meaning::first_of(self.own_member(class, name).into_iter().chain(inherited)).unwrap_or_else(|| {
            match field() {
                // It stands for the field, which has no definition of its own.
                held @ Meaning::Symbol(_) => held,
                _ if language == Language::Java => Meaning::Foreign,
                _ => Meaning::Unknown,
            }
        })
    }

    fn own_member(&self, class: &Symbol, name: &str) -> Option<Meaning> {
        let definition = class.definition();
        let owner = Some(definition.name.as_str());
        let language = class.source().language();
        let is_inside = |member: &&Definition| {
            language == Language::Rust
                || definition.is_type() != definition.is_local
                || definition.extent.contains(&member.at)
        };
        // Of a field and a method with one name, the method is followed.
        let in_file = |file: &Rc<File>| {
            let members = file.source.named(owner, name).filter(is_inside);
            let found = members.min_by_key(|member| !member.is_callable())?;
            let gone = self
                .gone(&file.path, owner, name)
                .filter(|_| language.keeps_fields_apart() && !found.is_callable());
            Some(gone.unwrap_or_else(|| Meaning::of(file, found)))
        };
        let in_focus = |path: &String| {
            let file = self.sources.file(path)?;
            let is_same_type = self.in_file(&file, &definition.name).key() == Some(class.key());
            is_same_type.then(|| in_file(&file).or_else(|| self.gone(path, owner, name)))?
        };
        in_file(&class.file)
            .or_else(|| match language {
                Language::Go => self.in_go_package(folder_of(&class.file.path), owner, name),
                Language::Rust => self.focus.iter().find_map(in_focus),
                Language::Java => {
                    class.source().top_level(name).map(|nested| Meaning::of(&class.file, nested))
                }
                Language::Script | Language::Python => None,
            })
            .or_else(|| self.gone(&class.file.path, owner, name))
            .or_else(|| self.gone(&class.file.path, None, name).filter(|_| language == Language::Java))
    }

    fn bases(&self, class: &Symbol) -> Vec<Meaning> {
        let definition = class.definition();
        let implemented = class
            .source()
            .definitions
            .iter()
            .filter(|it| it.kind == Kind::Method && it.owner.as_ref() == Some(&definition.name));
        let mut places: Vec<_> =
            definition.bases.iter().chain(implemented.flat_map(|method| &method.bases)).collect();
        places.dedup();
        places.into_iter().map(|at| self.type_of(&class.file, Value::Typed(*at))).collect()
    }

    /// The project's own types that a method's type extends or implements, the nearest first.
    fn supertypes_for(&self, method: &Symbol) -> Vec<Symbol> {
        let definition = method.definition();
        let direct = match method.source().language() {
            Language::Rust => definition.bases.iter().map(|at| self.meaning_at(&method.file, *at)).collect(),
            _ => self
                .owner_of(&method.file, definition)
                .symbol()
                .map(|class| self.bases(&class))
                .unwrap_or_default(),
        };
        let mut all: Vec<Symbol> = direct.into_iter().filter_map(Meaning::symbol).collect();
        let mut next = 0;
        while let Some(class) = all.get(next).filter(|_| all.len() < MOST_SUPERTYPES) {
            all.extend(self.bases(class).into_iter().filter_map(Meaning::symbol));
            next += 1;
        }
        all
    }

    /// Whether a call would still find some code if `method` were not there.
    pub fn is_inherited_from_a_class(&self, method: &Symbol) -> bool {
        let name = &method.definition().name;
        let has_it = |class: &Symbol| class.is(Kind::Class) && self.own_member(class, name).is_some();
        matches!(name.as_str(), "toString" | "equals" | "hashCode" | "clone")
            || self.supertypes_for(method).iter().any(has_it)
    }

    /// Whether `method` overrides or implements the method `base`.
    pub(super) fn overrides(&self, method: &Symbol, base: &Key) -> bool {
        let is_owner = |class: &Symbol| {
            class.file.path == base.path && Some(&class.definition().name) == base.owner.as_ref()
        };
        match method.source().language() {
            Language::Go => self.has_methods_of_interface(method, base),
            _ => self.supertypes_for(method).iter().any(is_owner),
        }
    }

    fn has_methods_of_interface(&self, method: &Symbol, base: &Key) -> bool {
        let before = self.earlier.iter().find(|file| file.path == base.path).cloned();
        let Some(file) = before.or_else(|| self.sources.file(&base.path)) else { return false };
        let is_interface = |it: &Definition| it.kind == Kind::Interface;
        let class = self.owner_of(&method.file, method.definition());
        let mut wanted = file.source.definitions.iter().filter(|it| it.owner == base.owner);
        base.owner.as_ref().and_then(|owner| file.source.top_level(owner)).is_some_and(is_interface)
            && class.clone().symbol().is_some_and(|class| !class.is(Kind::Interface))
            && wanted.all(|it| self.member(&class, &it.name, Language::Go).symbol().is_some())
    }
}

/// A library's function, or a type parameter, may well give one of the project's objects.
fn may_be_ours(file: &File, value: Value, name: &str, next: &str) -> bool {
    let is_imported = || file.source.imports.iter().any(|import| import.alias == name);
    match value {
        Value::Typed(_) => name.len() <= 2 || name.ends_with("Type"),
        _ if file.source.language() == Language::Go => !is_imported() && next != "(" && next != "{",
        _ if name.starts_with(char::is_uppercase) => false,
        _ => next == "(" || !is_imported(),
    }
}
