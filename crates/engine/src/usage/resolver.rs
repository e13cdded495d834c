//! Follows a name through scopes, imports and re-exports to its definition.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use syntax::{Import, Imported, Language};

use super::meaning::{Key, Meaning};
use super::modules::Modules;
use super::paths::{folder_of, is_front};
use super::sources::{File, Sources, has_word};

/// Real chains of imports, types and calls are shorter. This ends those that go round.
const DEEPEST: usize = 24;

/// A question that is asked of many places: the language, where to look, and a name.
type Question = (Language, String, String);

pub struct Resolver<'a> {
    pub sources: &'a Sources<'a>,
    modules: Modules<'a>,
    /// Versions of the edited file from before the edit.
    pub(super) earlier: Vec<Rc<File>>,
    pub(super) focus: Vec<String>,
    answers: RefCell<FxHashMap<Question, Meaning>>,
    depth: Cell<usize>,
}

impl<'a> Resolver<'a> {
    pub fn new(sources: &'a Sources<'a>, focus: Vec<String>, earlier: Vec<Rc<File>>) -> Self {
        let modules = Modules::new(sources, focus.clone());
        Self { sources, modules, earlier, focus, answers: RefCell::default(), depth: Cell::new(0) }
    }

    pub(super) fn deeper(&self, step: impl FnOnce() -> Meaning) -> Meaning {
        if self.depth.get() > DEEPEST || !self.sources.has_time() {
            return Meaning::Unknown;
        }
        self.depth.update(|depth| depth + 1);
        let meaning = step();
        self.depth.update(|depth| depth - 1);
        meaning
    }

    pub(super) fn once(&self, question: Question, work_out: impl FnOnce() -> Meaning) -> Meaning {
        if let Some(known) = self.answers.borrow().get(&question) {
            return known.clone();
        }
        // What a circle of imports finds when it comes round.
        self.answers.borrow_mut().insert(question.clone(), Meaning::Unknown);
        let meaning = self.deeper(work_out);
        self.answers.borrow_mut().insert(question, meaning.clone());
        meaning
    }

    /// Tells the versions of the edited file apart.
    pub(super) fn version_of(&self, file: &Rc<File>) -> String {
        format!("{}:{:?}", file.path, self.earlier.iter().position(|earlier| Rc::ptr_eq(earlier, file)))
    }

    /// The name at a position, which is no local variable.
    pub fn meaning_at(&self, file: &Rc<File>, at: usize) -> Meaning {
        let source = &file.source;
        let name = source.tokens.at(at);
        self.deeper(|| {
            if let Some(definition) = source.defined_at(at) {
                Meaning::of(file, definition)
            } else if let Some(import) = source.imports.iter().find(|import| import.at == at) {
                self.follow(file, import)
            } else if source.is_in_import(at) && !matches!(source.language(), Language::Rust | Language::Java)
            {
                Meaning::Foreign
            } else if source.is_qualified(at) {
                self.member(&self.qualifier(file, at), name, source.language())
            } else if let Some(member) = self.implicit_member(file, at) {
                member
            } else {
                self.in_file(file, name)
            }
        })
    }

    /// What stands before a qualified name: a module, or a type.
    pub(super) fn qualifier(&self, file: &Rc<File>, at: usize) -> Meaning {
        let source = &file.source;
        match (source.language(), source.path_before(at)) {
            (Language::Rust, Some(path)) if path != ["Self"] => {
                self.module(file, &source.path_from_top(at, path))
            }
            (Language::Script, Some(path)) if path.len() == 1 && path[0].starts_with(['"', '\'', '`']) => {
                self.module(file, path[0].trim_matches(['"', '\'', '`']))
            }
            (Language::Java, Some(path)) if source.is_in_import(at) => self.module(file, &path.join(".")),
            _ => self.type_of(file, source.receiver_of(at)),
        }
    }

    /// A bare name, as the file's own code sees it.
    pub fn in_file(&self, file: &Rc<File>, name: &str) -> Meaning {
        let source = &file.source;
        let language = source.language();
        if let Some(definition) = source.top_level(name) {
            return Meaning::of(file, definition);
        }
        self.once((language, self.version_of(file), name.into()), || {
            let usable =
                || source.imports.iter().filter(|import| language != Language::Script || !import.is_export);
            // A Rust module of tests imports the names of the file around it.
            if let Some(import) = usable().find(|import| import.alias == name && import.module != "self") {
                return self.follow(file, import);
            }
            let around = match language {
                Language::Go => Some(self.in_module(folder_of(&file.path), name, language)),
                Language::Java => Some(self.in_module(&java_package(&source.package()), name, language)),
                Language::Rust => self.rust_module(file, name).map(Meaning::Module),
                Language::Script | Language::Python => None,
            };
            let wildcards =
                usable().filter(|import| import.imported == Imported::Everything && import.module != "self");
            let wildcards =
                wildcards.map(|import| self.member(&self.module(file, &import.module), name, language));
            let local = source.named(None, name).map(|definition| Meaning::of(file, definition));
            Meaning::first_of(around.into_iter().chain(wildcards).chain(local))
                .or_else(|| self.gone(&file.path, None, name))
                .unwrap_or(Meaning::Foreign)
        })
    }

    fn rust_module(&self, file: &File, name: &str) -> Option<String> {
        let tokens = &file.source.tokens;
        match tokens.occurrences(name).find(|at| tokens.before(*at) == "mod") {
            Some(at) if tokens.after(at) == "{" => Some(file.path.clone()),
            Some(_) => self.modules.rust_child(&file.path, name),
            None => None,
        }
    }

    pub(super) fn gone(&self, path: &str, owner: Option<&str>, name: &str) -> Option<Meaning> {
        let had_it =
            |file: &Rc<File>| file.path == path && file.source.named(owner, name).any(|it| !it.is_local);
        let key = || Key { path: path.into(), owner: owner.map(String::from), name: name.into() };
        self.earlier.iter().any(had_it).then(|| Meaning::Gone(key()))
    }

    pub(super) fn follow(&self, file: &Rc<File>, import: &Import) -> Meaning {
        let language = file.source.language();
        match &import.imported {
            Imported::Name(name) if import.module.is_empty() => self.in_file(file, name),
            Imported::Name(name) => self.member(&self.module(file, &import.module), name, language),
            Imported::Module | Imported::Everything => self.module(file, &import.module),
        }
    }

    fn module(&self, from: &Rc<File>, written: &str) -> Meaning {
        let language = from.source.language();
        let place = match language {
            Language::Script => self.modules.script(&from.path, written),
            Language::Python => self.modules.python(&from.path, written),
            Language::Go => self.modules.go(&from.path, written),
            Language::Rust => return self.rust_path(from, written),
            Language::Java => {
                let is_package = |part: &&str| !part.starts_with(char::is_uppercase);
                let package: Vec<_> = written.split('.').take_while(is_package).collect();
                let start = Meaning::Module(java_package(&package.join(".")));
                let classes = written.split('.').skip(package.len());
                return classes.fold(start, |outer, name| self.member(&outer, name, language));
            }
        };
        place.map_or(Meaning::Foreign, Meaning::Module)
    }

    fn rust_path(&self, from: &Rc<File>, written: &str) -> Meaning {
        let mut meaning = Meaning::Module(from.path.clone());
        for (number, part) in written.split("::").enumerate() {
            meaning = match (part, &meaning) {
                ("crate" | "$crate", _) => Meaning::Module(self.modules.rust_root(&from.path)),
                ("self", _) => continue,
                ("super", Meaning::Module(child)) => {
                    self.modules.rust_parent(child).map_or(Meaning::Unknown, Meaning::Module)
                }
                _ if number > 0 => self.member(&meaning, part, Language::Rust),
                _ => match self.in_file(from, part) {
                    Meaning::Foreign | Meaning::Unknown => {
                        self.modules.rust_crate(&from.path, part).map_or(Meaning::Foreign, Meaning::Module)
                    }
                    known => known,
                },
            };
        }
        meaning
    }

    /// A name as other files see it.
    pub(super) fn in_module(&self, module: &str, name: &str, language: Language) -> Meaning {
        self.once((language, module.into(), name.into()), || {
            let found = match language {
                Language::Go => self.in_go_package(module, None, name),
                Language::Java => self.in_java_package(module, name),
                Language::Script => self.sources.file(module).and_then(|file| self.exported(&file, name)),
                Language::Python | Language::Rust => self.visible(module, name, language),
            };
            let was_exported = |file: &Rc<File>| file.path == module && file.source.exports().contains(&name);
            let gone = || Meaning::Gone(Key { path: module.into(), owner: None, name: name.into() });
            found.or_else(|| self.earlier.iter().any(was_exported).then(gone)).unwrap_or(Meaning::Unknown)
        })
    }

    fn exported(&self, file: &Rc<File>, name: &str) -> Option<Meaning> {
        let source = &file.source;
        let is_it = |it: &&syntax::Definition| {
            it.owner.is_none() && !it.is_local && source.exported_names(it).contains(&name)
        };
        if let Some(definition) = source.definitions.iter().find(is_it) {
            return Some(Meaning::of(file, definition));
        }
        let exports = || source.imports.iter().filter(|import| import.is_export);
        if let Some(export) = exports().find(|export| export.alias == name) {
            return Some(passed_on(self.follow(file, export)));
        }
        let wildcards = exports().filter(|export| export.imported == Imported::Everything);
        Meaning::first_of(
            wildcards.map(|export| self.member(&self.follow(file, export), name, Language::Script)),
        )
    }

    fn visible(&self, module: &str, name: &str, language: Language) -> Option<Meaning> {
        let submodule = || {
            let is_package = language == Language::Python && (module.ends_with('/') || is_front(module));
            let folder = if module.ends_with('/') { module } else { folder_of(module) };
            self.modules.python_at(&format!("{folder}{name}")).filter(|_| is_package).map(Meaning::Module)
        };
        let Some(file) = self.sources.file(module) else { return submodule() };
        let is_imported =
            file.source.imports.iter().any(|import| import.alias == name && import.module != "self");
        match self.in_file(&file, name) {
            Meaning::Foreign if is_imported => Some(Meaning::Foreign),
            Meaning::Foreign | Meaning::Unknown => submodule(),
            meaning if is_imported => Some(passed_on(meaning)),
            meaning => Some(meaning),
        }
    }

    pub(super) fn in_go_package(&self, folder: &str, owner: Option<&str>, name: &str) -> Option<Meaning> {
        let in_file = |path: &str| {
            let file = self
                .sources
                .file_with_text(path, self.sources.text(path).filter(|text| has_word(text, name))?)?;
            file.source.named(owner, name).next().map(|definition| Meaning::of(&file, definition))
        };
        // Files for different platforms define the same names, and the one in question is meant.
        let focus = || self.focus.iter().map(String::as_str).filter(|path| folder_of(path) == folder);
        let (tests, others): (Vec<_>, Vec<_>) =
            self.sources.in_folder(folder, Language::Go).partition(|path| syntax::is_test(path));
        focus()
            .chain(others)
            .chain(tests)
            .find_map(in_file)
            .or_else(|| focus().find_map(|path| self.gone(path, owner, name)))
    }

    fn in_java_package(&self, package: &str, name: &str) -> Option<Meaning> {
        let Some(path) = self.modules.java_class(package, name) else { return Some(Meaning::Foreign) };
        let file = self.sources.file(&path)?;
        file.source
            .top_level(name)
            .map(|class| Meaning::of(&file, class))
            .or_else(|| self.gone(&path, None, name))
    }
}

/// A file that passes a lost name on is the one to mend. Those that import it from there may stay as they are.
fn passed_on(meaning: Meaning) -> Meaning {
    if let Meaning::Gone(_) = meaning { Meaning::Foreign } else { meaning }
}

fn java_package(name: &str) -> String {
    super::paths::as_folder(&name.replace('.', "/"))
}
