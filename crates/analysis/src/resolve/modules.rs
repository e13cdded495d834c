//! The members of modules, folders and packages.

use std::rc::Rc;

use super::meaning::{Meaning, Rest};
use super::names::{MAX_NAMESAKES, admits, unbound};
use super::resolver::Resolver;
use super::value::{Symbol, Value};
use crate::language::{Habits, Import, Sharing};
use crate::layout::{FileId, nearness};
use crate::outline::{ALL, DEFAULT, DefinitionId, Flags, Form, Kind, ScopeId, Space};
use crate::vocabulary::Key;

impl Resolver<'_> {
    pub fn import(&self, file: FileId, name: &str) -> Value {
        let find = || self.imported((self.language(file).import)(self.layout(), self.path(file), name), name);
        self.remember(&self.memos.imports, (file, name.into()), find).unwrap_or(Value::Unknown)
    }

    /// The files that may import a module.
    pub fn importers(&self, module: FileId) -> Vec<FileId> {
        let spellings = (self.language(module).spellings)(self.layout(), self.path(module));
        let holders =
            spellings.iter().flat_map(|it| [self.files_with(Key::name(it)), self.files_with(Key::mark(it))]);
        let mut files: Vec<_> = holders.flatten().collect();
        files.sort_unstable();
        files.dedup();
        files.retain(|&file| self.language(file).family == self.language(module).family);
        files
    }

    /// A module, and all whose names it passes on through wildcards.
    pub fn passed_on_by(&self, module: FileId) -> Vec<FileId> {
        let (mut found, mut next) = (vec![module], 0);
        while let Some(&file) = found.get(next) {
            next += 1;
            let outline = self.outline(file);
            for &id in outline.named(ScopeId::FILE, ALL) {
                match self.value(file, outline[id].value) {
                    Value::Module(other, _) if !found.contains(&other) => found.push(other),
                    _ => {}
                }
            }
        }
        found
    }

    pub(super) fn imported(&self, import: Import, name: &str) -> Value {
        match import {
            Import::File(file) => Value::Module(file, ScopeId::FILE),
            Import::Folder(path) => Value::Folder(path.into()),
            Import::Root => Value::Package("".into()),
            Import::Foreign => Value::outside("", name.rsplit(['/', ':']).next().unwrap_or(name)),
            Import::Lost => Value::Lost,
        }
    }

    pub(super) fn in_module(
        &self,
        (file, scope): (FileId, ScopeId),
        name: &str,
        space: Space,
        seen: &mut Vec<(FileId, ScopeId)>,
    ) -> Meaning {
        let Some(outline) = self.parsed(file) else { return Meaning::unknown() };
        let language = self.language(file);
        seen.push((file, scope));
        let is_offered = |id: &DefinitionId| {
            let it = &outline[*id];
            admits(space, it.kind) && (it.is(Flags::EXPORTED) || !language.has(Habits::EXPLICIT_EXPORTS))
        };
        let mut offered: Vec<_> =
            outline.named(scope, name).iter().copied().filter(is_offered).take(MAX_NAMESAKES).collect();
        // A module may be imported beside a function of its own name, whose path leads through it.
        let is_module = |id: &DefinitionId| outline[outline[*id].value].form == Form::Module;
        if space == Space::Type && offered.iter().any(is_module) {
            offered.retain(is_module);
        }
        let own = self.follow(offered.into_iter().map(|id| unbound(Symbol { file, id })), space);
        if own.is_found() {
            return own;
        }
        let passed_on = self.through_wildcards(file, scope, name, space, None, seen);
        // A wildcard passes on no module of another package in place of one's own.
        let submodule = || (language.submodule)(self.layout(), self.path(file), name);
        let is_passed_on = passed_on.is_found() && !(passed_on.symbols.is_empty() && submodule().is_some());
        if is_passed_on || scope != ScopeId::FILE {
            return Meaning { rest: passed_on.rest.max(absent_unless(passed_on.is_found())), ..passed_on };
        }
        if let Some(import) = submodule() {
            return Meaning::of_value(self.imported(import, name));
        }
        let whole = self.whole(file);
        let is_assigned = |id: &DefinitionId| outline[*id].flags.contains(Flags::EXPORTED | Flags::ASSIGNED);
        if name == DEFAULT && (whole.is_found() || outline.in_scope(scope).iter().any(is_assigned)) {
            return Meaning {
                symbols: whole.symbols,
                route: whole.route,
                ..Meaning::of_value(Value::Module(file, scope))
            };
        }
        if whole.is_found() {
            let member = || self.member(&self.value_of_meaning(&whole), name, space, file);
            return self.deeper(member).unwrap_or_else(Meaning::unknown);
        }
        if space == Space::Macro {
            return self.macros_named(name, file);
        }
        let fallback = language.library.protocols.fallback;
        let is_open = !fallback.is_empty() && !outline.named(scope, fallback).is_empty();
        let is_misread = !outline.errors.is_empty() && crate::words::has_word(outline.source(), name);
        match passed_on.rest {
            _ if is_open || is_misread => Meaning::unknown(),
            Rest::Nothing => Meaning::missing(Rest::Absent),
            _ => passed_on,
        }
    }

    /// `at` is where the name stands, if it is in this file.
    pub(super) fn through_wildcards(
        &self,
        file: FileId,
        scope: ScopeId,
        name: &str,
        space: Space,
        at: Option<u32>,
        seen: &mut Vec<(FileId, ScopeId)>,
    ) -> Meaning {
        let outline = self.outline(file);
        let wildcards = outline.named(scope, ALL);
        // The path of one wildcard can only come from those before it.
        let end = wildcards.iter().position(|&id| at.is_some_and(|at| outline[id].extent.contains(at)));
        let mut rest = Rest::Nothing;
        let mut all = Meaning::default();
        for &id in &wildcards[..end.unwrap_or(wildcards.len())] {
            let is_hidden = match at {
                Some(_) => outline[id].is(Flags::UNBOUND),
                None => name == DEFAULT && self.has_habit(file, Habits::EXPLICIT_EXPORTS),
            };
            if is_hidden {
                continue;
            }
            let found = match self.value(file, outline[id].value) {
                Value::Module(file, scope) => {
                    let may_hold =
                        self.may_have(file, Key::name(name)) || self.may_have(file, Key::mark(ALL));
                    if seen.contains(&(file, scope)) || !may_hold {
                        continue;
                    }
                    self.deeper(|| self.in_module((file, scope), name, space, seen))
                        .unwrap_or_else(Meaning::unknown)
                }
                Value::Outside(_) => Meaning::missing(Rest::Unlisted),
                other => self.member(&other, name, space, file),
            };
            if !found.symbols.is_empty() || (found.is_found() && found.rest <= Rest::Outside) {
                all.merge(&found);
            } else if found.rest != Rest::Absent || found.is_found() {
                rest = rest.max(found.rest);
            }
        }
        if all.is_found() { all } else { Meaning::missing(rest) }
    }

    pub(super) fn in_folder(&self, path: &str, name: &str, space: Space, from: FileId) -> Meaning {
        let language = self.language(from);
        if !matches!(language.sharing, Sharing::Folder) {
            let found = (language.submodule)(self.layout(), &format!("{path}/"), name);
            return found
                .map_or(Meaning::missing(Rest::Absent), |it| Meaning::of_value(self.imported(it, name)));
        }
        let files =
            || self.layout().in_folder(path).filter(|&it| self.may_have(it, Key::mark(name))).collect();
        self.shared((path, name, space), from, files, |_| vec![ScopeId::FILE])
            .map_or_else(Meaning::unknown, |found| self.nearest(&found, space, from, Rest::Absent))
    }

    pub(super) fn in_package(&self, package: &str, name: &str, space: Space, from: FileId) -> Meaning {
        let last = package.rsplit('.').next().filter(|it| !it.is_empty());
        let files = || {
            let mut files = self.files_with(Key::mark(name));
            if let Sharing::Headers(is_header) = self.language(from).sharing
                && space != Space::Tag
            {
                files = self.files_with(Key::name(name));
                files.retain(|&it| is_header(self.path(it)));
            }
            files.retain(|&it| last.is_none_or(|last| self.may_have(it, Key::name(last))));
            files
        };
        let scopes = |file| self.scopes_of_package(file, package);
        let Some(shared) = self.shared((package, name, space), from, files, scopes) else {
            return Meaning::unknown();
        };
        // A namespace may be opened several times in the file itself, which need not be a header.
        let mut found = self.offered(from, &scopes(from), name, space, true);
        found.extend(shared.iter().filter(|it| it.file != from));
        self.nearest(&found, space, from, Rest::Unlisted)
    }

    /// `None` if a file that may define it could not be parsed.
    fn shared(
        &self,
        (place, name, space): (&str, &str, Space),
        from: FileId,
        files: impl FnOnce() -> Vec<FileId>,
        scopes: impl Fn(FileId) -> Vec<ScopeId>,
    ) -> Option<Rc<[Symbol]>> {
        let family = self.language(from).family;
        let key = (place.to_owned(), name.to_owned(), space, family);
        if let Some(known) = self.memos.shared.borrow().get(&key) {
            return known.clone();
        }
        let mut files = files();
        files.retain(|&it| self.language(it).family == family);
        self.workspace.prepare(&files);
        let found: Rc<[Symbol]> =
            files.iter().flat_map(|&it| self.offered(it, &scopes(it), name, space, false)).collect();
        let found = (!found.is_empty() || files.iter().all(|&it| self.parsed(it).is_some())).then_some(found);
        self.memos.shared.borrow_mut().insert(key, found.clone());
        found
    }

    fn offered(
        &self,
        file: FileId,
        scopes: &[ScopeId],
        name: &str,
        space: Space,
        is_own: bool,
    ) -> Vec<Symbol> {
        let outline = self.outline(file);
        let sees_private = is_own || !matches!(self.language(file).sharing, Sharing::Namespaces);
        let is_offered = |id: &DefinitionId| {
            let it = &outline[*id];
            admits(space, it.kind)
                && !(it.kind == Kind::Alias && self.has_habit(file, Habits::PRIVATE_IMPORTS))
                && (sees_private || !it.is(Flags::PRIVATE))
        };
        let named = scopes.iter().flat_map(|&scope| outline.named(scope, name)).copied();
        named.filter(is_offered).map(|id| Symbol { file, id }).collect()
    }

    /// Two modules of a project may each define the same name. A file means its own module's.
    fn nearest(&self, found: &[Symbol], space: Space, from: FileId, otherwise: Rest) -> Meaning {
        let closeness = |it: &Symbol| nearness(self.path(it.file), self.path(from));
        let Some(best) = found.iter().map(closeness).max() else { return Meaning::missing(otherwise) };
        let near =
            found.iter().filter(|it| closeness(it) == best || self.definition(**it).is(Flags::PARTIAL));
        self.follow(near.copied().map(unbound), space)
    }

    pub(super) fn macros_named(&self, name: &str, from: FileId) -> Meaning {
        let scopes = |file| {
            let outline = self.outline(file);
            self.all_of_kind(file, Kind::Macro)
                .iter()
                .map(|&id| outline[id].scope)
                .collect::<std::collections::BTreeSet<_>>()
        };
        let files = || self.files_with(Key::mark(name));
        let found =
            self.shared(("!", name, Space::Macro), from, files, |file| scopes(file).into_iter().collect());
        let macros: Vec<_> = found
            .iter()
            .flat_map(|it| it.iter().copied())
            .filter(|&it| self.definition(it).kind == Kind::Macro)
            .collect();
        self.nearest(&macros, Space::Macro, from, Rest::Absent)
    }

    /// The dotted name of the namespaces around a scope.
    pub fn package_of(&self, file: FileId, scope: ScopeId) -> String {
        let outline = self.outline(file);
        let namespaces = outline.enclosing(scope).filter(|&id| outline[id].kind == Kind::Namespace);
        let mut names: Vec<_> = namespaces.map(|id| outline.name(id)).collect();
        names.reverse();
        names.join(".")
    }

    pub fn scopes_of_package(&self, file: FileId, package: &str) -> Vec<ScopeId> {
        let outline = self.outline(file);
        package.split('.').filter(|part| !part.is_empty()).fold(vec![ScopeId::FILE], |scopes, part| {
            let named = scopes.iter().flat_map(|&scope| outline.named(scope, part));
            named
                .filter(|&&id| outline[id].kind == Kind::Namespace)
                .filter_map(|&id| outline[id].inner)
                .collect()
        })
    }
}

fn absent_unless(is_found: bool) -> Rest {
    if is_found { Rest::Nothing } else { Rest::Absent }
}
