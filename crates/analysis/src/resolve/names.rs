//! Names without a receiver: scopes, imports and what a framework injects.

use std::rc::Rc;

use super::meaning::{Meaning, Part, Rest};
use super::resolver::Resolver;
use super::value::{Callable, Symbol, Value};
use crate::language::{Habits, Sharing, look_up};
use crate::layout::{FileId, folder};
use crate::outline::{DefinitionId, Expr, Flags, Form, Kind, Outline, Place, ScopeId, Space, WHOLE};
use crate::vocabulary::Key;
use crate::words::is_among;

/// A name that one scope defines more often is judged by so many of its definitions.
pub(super) const MAX_NAMESAKES: usize = 64;

pub fn admits(space: Space, kind: Kind) -> bool {
    use Kind::*;
    match (space, kind) {
        (_, Narrowing | Extension) => false,
        (Space::Tag, _) => kind == Class,
        (Space::Any, _) | (_, Alias) => true,
        (Space::Type, _) => !matches!(kind, Function | Constructor | Field | Variable | Parameter),
        (Space::Value, _) => !matches!(kind, Interface | TypeAlias | Field),
        (Space::Field, _) => !matches!(kind, Function | Constructor),
        (Space::Method, _) => kind == Function,
        (Space::Macro, _) => kind == Macro,
    }
}

pub(super) fn unbound(symbol: Symbol) -> Callable {
    Callable::new(symbol, false)
}

impl Resolver<'_> {
    pub fn meaning(&self, file: FileId, mention: Expr) -> Rc<Meaning> {
        self.meaning_unless_cyclic(file, mention).unwrap_or_else(|| Rc::new(Meaning::unknown()))
    }

    fn meaning_unless_cyclic(&self, file: FileId, mention: Expr) -> Option<Rc<Meaning>> {
        self.remember(&self.memos.meanings, (file, mention), || {
            let outline = self.outline(file);
            let name = outline.spelling(mention);
            let mut meaning = match outline[mention].form {
                Form::Name(space) => self.lexical(file, mention, space),
                Form::Member(object, space) => match self.value(file, object) {
                    // A literal that nothing is expected of defines its own keys.
                    Value::Nothing if matches!(outline[object].form, Form::Expected(_)) => {
                        Meaning::open(Rest::Nothing, Value::Nothing)
                    }
                    object if outline[mention].place == Place::Key => self.key(&object, file, mention, space),
                    object => self.member(&object, name, space, file),
                },
                Form::Label(call) => self.labelled(file, call, name),
                Form::Defined(id) => self.follow([unbound(Symbol { file, id })], Space::Any),
                Form::Injected => self.injected(file, mention),
                _ => Meaning::of_value(self.value(file, mention)),
            };
            if meaning.rest == Rest::Nothing && meaning.parts.is_empty() {
                meaning.rest = Rest::Unknown;
            }
            Rc::new(meaning)
        })
    }

    /// Where the key of a map or of a case is written as a field's is, it may be a constant.
    fn key(&self, shape: &Value, file: FileId, mention: Expr, space: Space) -> Meaning {
        let found = self.member(shape, self.outline(file).spelling(mention), space, file);
        let is_object = matches!(shape, Value::Instance(..)) && found.rest == Rest::Absent;
        if !found.symbols.is_empty()
            || is_object
            || space != Space::Any
            || self.has_habit(file, Habits::DYNAMIC)
        {
            return found;
        }
        match self.lexical(file, mention, space) {
            _ if *shape == Value::Foreign && !self.has_habit(file, Habits::IMPLICIT_THIS) => found,
            constant if constant.rest == Rest::Absent && matches!(shape, Value::Map(_) | Value::List(_)) => {
                constant
            }
            constant if *shape == Value::Plain && self.has_habit(file, Habits::IMPLICIT_THIS) => constant,
            constant if constant.symbols.is_empty() => found,
            _ if found.rest >= Rest::Lost && !self.has_habit(file, Habits::IMPLICIT_THIS) => found,
            constant => constant,
        }
    }

    fn lexical(&self, file: FileId, mention: Expr, space: Space) -> Meaning {
        let (outline, language) = (self.outline(file), self.language(file));
        let (name, at) = (outline.spelling(mention), outline[mention].span.start);
        let mut doubt = Meaning::missing(Rest::Nothing);
        for scope in outline.scopes_from(outline[mention].scope) {
            let found = match outline.scope_owner(scope).filter(|&owner| outline[owner].kind.has_members()) {
                Some(id) => self.in_class(Symbol { file, id }, mention, space),
                None => self.in_scope(file, scope, name, space, at),
            };
            if found.is_found() {
                return found;
            }
            doubt.owners.extend(found.owners);
            if found.rest != Rest::Absent {
                doubt.rest = doubt.rest.max(found.rest);
            }
        }
        if space == Space::Macro {
            let found = self.macros_named(name, file);
            if found.is_found() {
                return found;
            }
        }
        if let Some(import) = (language.global)(self.layout(), self.path(file), name) {
            return Meaning::of_value(self.imported(import, name));
        }
        if is_among(language.library.builtins, name) {
            return Meaning::open(Rest::Outside, Value::outside("", name));
        }
        if matches!(language.sharing, Sharing::Namespaces) {
            for provider in (language.providers)(self.layout(), self.path(file)) {
                let found =
                    self.through_wildcards(provider, ScopeId::FILE, name, space, None, &mut Vec::new());
                if found.is_found() {
                    return found;
                }
            }
        }
        let is_library_type =
            doubt.rest <= Rest::Unlisted && (space == Space::Type || name.starts_with(char::is_uppercase));
        let value = match language.sharing {
            Sharing::Namespaces if is_library_type && self.files_with(Key::mark(name)).is_empty() => {
                Value::Package(name.into())
            }
            _ if is_library_type && look_up(language.library.shapes, name).is_some() => {
                Value::outside("", name)
            }
            _ => Value::Lost,
        };
        let rest = if doubt.rest == Rest::Nothing { Rest::Absent } else { doubt.rest };
        Meaning { owners: doubt.owners, ..Meaning::open(rest, value) }
    }

    fn in_class(&self, class: Symbol, mention: Expr, space: Space) -> Meaning {
        let outline = self.outline(class.file);
        let (name, it) = (outline.spelling(mention), &outline[mention]);
        let is_in_body = self.has_habit(class.file, Habits::CLASS_BODY_SCOPE)
            && outline.enclosing(it.scope).next() == Some(class.id);
        let is_visible = |id: &DefinitionId| {
            let member = &outline[*id];
            let is_above = member.extent.end <= it.span.start && !member.is(Flags::UNBOUND);
            admits(space, member.kind) && (member.kind == Kind::TypeParameter || (is_in_body && is_above))
        };
        let found = outline.members_named(class.id, name).iter().copied().filter(is_visible);
        let found = self.follow(found.map(|id| unbound(class.beside(id))), space);
        // A base's name cannot be among the members that the base itself gives.
        let names_base = !outline[class.id].reach.contains(it.span.start) && outline.is_written(it.span);
        if found.is_found() || names_base || !self.has_habit(class.file, Habits::IMPLICIT_THIS) {
            return found;
        }
        let mut found = self.member(&self.this_of(class), name, space, class.file);
        if found.symbols.is_empty() {
            // A library's type may lack the member, and then the search goes on.
            found.parts.clear();
            found.rest = found.rest.max(Rest::Unlisted);
        }
        found
    }

    fn in_scope(&self, file: FileId, scope: ScopeId, name: &str, space: Space, at: u32) -> Meaning {
        let outline = self.outline(file);
        let visible = visible_at(outline, scope, name, space, at);
        let own = self.follow(visible.iter().map(|&id| unbound(Symbol { file, id })), space);
        if own.is_found() {
            return own;
        }
        let is_namespace = outline.scope_owner(scope).is_some_and(|it| outline[it].kind == Kind::Namespace);
        let shared = match self.language(file).sharing {
            Sharing::Folder if scope == ScopeId::FILE => {
                self.in_folder(folder(self.path(file)), name, space, file)
            }
            Sharing::Namespaces | Sharing::Headers(_) if scope == ScopeId::FILE || is_namespace => {
                self.in_package(&self.package_of(file, scope), name, space, file)
            }
            _ => Meaning::default(),
        };
        if shared.is_found() {
            return shared;
        }
        let mut imported = self.through_wildcards(file, scope, name, space, Some(at), &mut Vec::new());
        if shared.rest == Rest::Unknown && !imported.is_found() {
            imported.rest = Rest::Unknown;
        }
        imported
    }

    /// What a definition's name would mean without it: a base's member, or what a wildcard imports.
    pub fn shadowed_by(&self, symbol: Symbol) -> Meaning {
        let (file, it, name) = (symbol.file, self.definition(symbol), self.name(symbol));
        let Some(class) = self.class_of(symbol) else {
            if is_among(self.language(file).library.builtins, name) {
                return Meaning::open(Rest::Outside, Value::outside("", name));
            }
            return self.through_wildcards(
                file,
                it.scope,
                name,
                Space::Any,
                Some(it.name.start),
                &mut Vec::new(),
            );
        };
        let mut inherited = Meaning::default();
        for base in self.bases(class).iter() {
            inherited.merge(&self.member(base, name, Space::Any, file));
        }
        inherited
    }

    pub fn aliased(&self, alias: Symbol) -> Meaning {
        self.follow([unbound(alias)], Space::Any)
    }

    /// Takes imports and exports to what they name.
    pub(super) fn follow(&self, found: impl IntoIterator<Item = Callable>, space: Space) -> Meaning {
        let mut meaning = Meaning::default();
        for one in found {
            let (symbol, definition) = (one.symbol, self.definition(one.symbol));
            if definition.kind != Kind::Alias {
                meaning.add(one);
                continue;
            }
            let Some(aliased) = self.meaning_unless_cyclic(symbol.file, definition.value) else {
                meaning.rest =
                    meaning.rest.max(if self.is_too_deep() { Rest::Unknown } else { Rest::Nothing });
                continue;
            };
            let mut aliased = Meaning::clone(&aliased);
            // One import may bring in a type and a value of the same name.
            if aliased.symbols.iter().any(|&it| admits(space, self.definition(it).kind)) {
                aliased.retain(|it| admits(space, self.definition(it).kind));
            }
            meaning.route.push(symbol);
            meaning.merge(&aliased);
            for part in &aliased.parts {
                if let Part::Value(Value::Module(module, ScopeId::FILE)) = part {
                    let whole = Meaning { parts: Vec::new(), rest: Rest::Nothing, ..self.whole(*module) };
                    meaning.merge(&whole);
                }
            }
        }
        meaning
    }

    /// The export that stands for a module.
    pub fn whole(&self, file: FileId) -> Meaning {
        if !self.has_habit(file, Habits::EXPLICIT_EXPORTS) {
            return Meaning::default();
        }
        let found =
            self.outline(file).named(ScopeId::FILE, WHOLE).iter().map(|&id| unbound(Symbol { file, id }));
        // A bundle assigns it many times, and may assign the module itself.
        self.remember(&self.memos.wholes, file, || self.follow(found, Space::Any))
            .unwrap_or_else(Meaning::unknown)
    }

    fn injected(&self, file: FileId, mention: Expr) -> Meaning {
        let outline = self.outline(file);
        let (name, at) = (outline.spelling(mention), outline[mention].span.start);
        let classes = outline.enclosing(outline[mention].scope).filter(|&id| outline[id].kind == Kind::Class);
        let providers = (self.language(file).providers)(self.layout(), self.path(file));
        let modules = std::iter::once(file).chain(providers).map(|it| Value::Module(it, ScopeId::FILE));
        for holder in classes.map(|id| Value::object(Symbol { file, id })).chain(modules) {
            let mut found = self.member(&holder, name, Space::Any, file);
            // One that asks for its own name gets the one that it replaces.
            found.retain(|it| {
                let definition = self.definition(it);
                definition.is(Flags::INJECTED) && !(it.file == file && definition.extent.contains(at))
            });
            if !found.symbols.is_empty() {
                return Meaning { rest: Rest::Nothing, ..found };
            }
        }
        Meaning::open(Rest::Absent, Value::Unknown)
    }
}

fn visible_at(outline: &Outline, scope: ScopeId, name: &str, space: Space, at: u32) -> Vec<DefinitionId> {
    let all = outline.named(scope, name);
    let above = all.partition_point(|&id| outline[id].extent.start <= at);
    let near = &all[above.saturating_sub(MAX_NAMESAKES)..all.len().min(above + MAX_NAMESAKES)];
    let fitting =
        near.iter().copied().filter(|&id| admits(space, outline[id].kind) && !outline[id].is(Flags::UNBOUND));
    match fitting.clone().rfind(|&id| outline[id].is(Flags::ORDERED) && outline[id].reach.contains(at)) {
        Some(latest) => vec![latest],
        None => fitting.filter(|&id| !outline[id].is(Flags::ORDERED)).collect(),
    }
}
