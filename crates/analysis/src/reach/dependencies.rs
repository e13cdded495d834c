//! What one file may load or read.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::language::{Import, Language, Sharing};
use crate::languages::other::{is_among_tests, is_named_as_test};
use crate::languages::{self, is_code};
use crate::layout::{FileId, Layout, file_name, folder, folders_above, resolve, stem};
use crate::outline::{Expr, Form, Outline};
use crate::project::Workspace;
use crate::vocabulary::Key;
use crate::words::words;

/// A longer string is a document, and names nothing that is loaded.
const MAX_STRING_BYTES: usize = 2000;
/// With more namesakes than this, a bare name of a source file such as `index.ts` means none of them.
const MAX_NAMESAKES: usize = 3;
/// A test with one of these words may reach the project from outside, though it imports none of it.
const CLIENT_WORDS: &str = "browser client curl fetch http https httpx page request requests socket urllib";

#[derive(Clone, Eq, Hash, PartialEq)]
pub enum Dependency {
    File(FileId),
    /// A file of which only the types are imported, so that none of its code runs.
    Types(FileId),
    /// The files in a folder.
    Folder(String),
    /// The files in a folder, at any depth.
    Below(String),
    /// The data in any folder of this name.
    DataIn(String),
    /// Which files it loads is only decided when it runs.
    Anything,
}

/// The project's files by the names that code may know them by.
pub struct Names<'a> {
    workspace: &'a Workspace<'a>,
    by_file_name: FxHashMap<&'a str, Vec<FileId>>,
    by_spelling: FxHashMap<String, Vec<FileId>>,
    /// By their folder and their name up to its first dot.
    twins: FxHashMap<(&'a str, &'a str), Vec<FileId>>,
    folders: FxHashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn new(workspace: &'a Workspace<'a>) -> Self {
        let (by_file_name, by_spelling, twins, folders) = Default::default();
        let mut names = Self { workspace, by_file_name, by_spelling, twins, folders };
        let layout = &workspace.earlier_layout;
        for file in layout.under("") {
            let path = layout.path(file);
            names.by_file_name.entry(file_name(path)).or_default().push(file);
            names.folders.extend(folders_above(path).map(file_name));
            if workspace.language(file).is_some() && !is_among_tests(path) {
                names.twins.entry((folder(path), stem(path))).or_default().push(file);
            }
            for spelling in
                workspace.language(file).map(|it| (it.spellings)(layout, path)).unwrap_or_default()
            {
                names.by_spelling.entry(spelling).or_default().push(file);
            }
        }
        names
    }

    pub fn dependencies_of(&self, file: FileId) -> FxHashSet<Dependency> {
        let (workspace, path) = (self.workspace, self.workspace.path(file));
        let mut reader =
            Reader { names: self, layout: &workspace.earlier_layout, path, found: FxHashSet::default() };
        match (workspace.read(file), workspace.language(file)) {
            (Err(None), _) => {}
            (Ok(text), None) => reader.read_text(&text),
            (Ok(text), Some(language)) => match workspace.parse(path, &text) {
                Ok(outline) => reader.read_code(language, &outline),
                Err(_) => _ = reader.found.insert(Dependency::Anything),
            },
            (Err(Some(_)), _) => _ = reader.found.insert(Dependency::Anything),
        }
        reader.found
    }

    pub fn may_be_client(&self, test: FileId) -> bool {
        words(CLIENT_WORDS).any(|word| self.workspace.has(test, Key::word(word)))
    }
}

struct Reader<'a> {
    names: &'a Names<'a>,
    layout: &'a Layout,
    path: &'a str,
    found: FxHashSet<Dependency>,
}

impl Reader<'_> {
    /// For settings, templates and code that is not parsed.
    fn read_text(&mut self, text: &str) {
        let Some(language) = languages::configured_by(self.path) else {
            return self.add_files_named_in(text);
        };
        let text = (language.reach.loading_part)(self.path, text).unwrap_or_else(|| text.into());
        self.add_files_named_in(&text);
        for word in paths_in(&text).filter(|word| word.contains('.') && !word.starts_with('.')) {
            self.add_module_named(language, word);
        }
    }

    fn read_code(&mut self, language: &Language, outline: &Outline) {
        let (reach, text) = (&language.reach, outline.source());
        let runs_programs =
            || reach.program_words.split_whitespace().any(|word| crate::words::has_word(text, word));
        if (reach.loads_by_name)(text) || (is_among_tests(self.path) && runs_programs()) {
            self.found.insert(Dependency::Anything);
        }
        if matches!(language.sharing, Sharing::Folder) {
            self.found.insert(Dependency::Folder(folder(self.path).into()));
        }
        self.found.extend((reach.loaded_before)(self.layout, self.path).into_iter().map(Dependency::File));
        let mut modules = FxHashMap::default();
        for expr in outline.expression_ids() {
            let module = match outline[expr].form {
                Form::Module => Some((language.import)(self.layout, self.path, outline.spelling(expr))),
                Form::Member(owner, _) => self.submodule(language, &modules, owner, outline.spelling(expr)),
                _ => None,
            };
            if let Some(Import::File(file)) = module
                && outline.start_of(expr).is_some_and(|at| (reach.is_for_types)(&text[..at as usize]))
            {
                self.found.insert(Dependency::Types(file));
            } else if let Some(module) = module {
                self.add_import(language, &module, outline.spelling(expr));
                modules.insert(expr, module);
            }
        }
        // A runner's settings also name the files to cover or to leave out, which no test loads for that.
        if let Some(loaded) =
            languages::configured_by(self.path).and_then(|it| (it.reach.loading_part)(self.path, text))
        {
            return loaded.lines().for_each(|string| self.read_string(language, string));
        }
        let builds_paths = reach.own_place_words.split_whitespace().any(|word| text.contains(word));
        for string in outline.strings().filter(|it| it.len() <= MAX_STRING_BYTES) {
            self.read_string(language, string);
            if let Some(path) = only_path_in(string) {
                self.add_folder_named(path, builds_paths);
            }
        }
    }

    fn read_string(&mut self, language: &Language, string: &str) {
        self.add_files_named_in(string);
        if let Some(name) = only_path_in(string) {
            self.add_module_named(language, name);
        }
    }

    fn submodule(
        &self,
        language: &Language,
        modules: &FxHashMap<Expr, Import>,
        owner: Expr,
        name: &str,
    ) -> Option<Import> {
        match modules.get(&owner)? {
            Import::File(file) => (language.submodule)(self.layout, self.layout.path(*file), name),
            Import::Folder(path) => (language.submodule)(self.layout, &format!("{path}/"), name),
            // The owner may be a package that was not found, and the member a module of it.
            Import::Lost => (language.reach.has_submodules).then_some(Import::Lost),
            Import::Root | Import::Foreign => None,
        }
    }

    fn add_import(&mut self, language: &Language, import: &Import, spelling: &str) {
        let mut add_all = |files: Option<&Vec<FileId>>| {
            self.found.extend(files.into_iter().flatten().map(|&file| Dependency::File(file)));
        };
        match import {
            Import::File(file) => {
                // What runs may be the `.js` beside a `.d.ts`, or the file for one platform.
                let path = self.layout.path(*file);
                add_all(self.names.twins.get(&(folder(path), stem(path))));
                self.found.insert(Dependency::File(*file));
            }
            Import::Folder(path) if matches!(language.sharing, Sharing::Folder) => {
                self.found.insert(Dependency::Folder(path.clone()));
            }
            // An alias or a search path that we cannot see may lead to any file that is spelled so.
            Import::Lost => {
                let last = file_name(spelling);
                for name in [spelling, stem(last), last.rsplit('.').next().unwrap_or(last)] {
                    add_all(self.names.by_spelling.get(name));
                }
                add_all(self.names.by_file_name.get(last));
            }
            Import::Folder(_) | Import::Root | Import::Foreign => {}
        }
    }

    fn add_files_named_in(&mut self, text: &str) {
        for path in paths_in(text).filter(|path| path.contains('.')) {
            let Some(namesakes) = self.names.by_file_name.get(file_name(path)) else { continue };
            let from_above =
                folders_above(self.path).find_map(|above| self.layout.find(&resolve(above, path)?));
            let ending = path.trim_start_matches(['.', '/']);
            let ending_so: Vec<_> =
                namesakes.iter().filter(|&&it| self.layout.path(it).ends_with(ending)).collect();
            let mut meant = if ending_so.is_empty() { namesakes.iter().collect() } else { ending_so };
            if is_code(path) && (from_above.is_some() || meant.len() > MAX_NAMESAKES) {
                meant.clear();
            }
            self.found.extend(meant.into_iter().copied().chain(from_above).map(Dependency::File));
        }
    }

    fn add_module_named(&mut self, language: &Language, string: &str) {
        let follow = |name| Some((name, (language.import)(self.layout, self.path, name)));
        let mut imports = (language.reach.modules_in_string)(string).into_iter().filter_map(follow);
        // A framework that is given a package's name loads whichever of its modules it likes.
        let dependency = imports.find_map(|(name, import)| match import {
            Import::File(file) => {
                let is_package =
                    name == string && stem(self.layout.path(file)) != name.rsplit(['.', '/']).next()?;
                let package = folder(self.layout.path(file));
                Some(if is_package && language.reach.has_submodules {
                    Dependency::Below(package.into())
                } else {
                    Dependency::File(file)
                })
            }
            Import::Folder(path) if name == string => Some(Dependency::Below(path)),
            _ => None,
        });
        self.found.extend(dependency);
    }

    fn add_folder_named(&mut self, path: &str, builds_paths: bool) {
        let named = path.split('/').filter(|name| !name.is_empty() && self.names.folders.contains(name));
        self.found.extend(named.map(|name| Dependency::DataIn(name.into())));
        let beside = resolve(folder(self.path), path)
            .filter(|it| (builds_paths || path.contains('/')) && !self.path.starts_with(it.as_str()));
        self.found.extend(beside.filter(|it| self.layout.is_folder(it)).map(Dependency::Below));
    }
}

/// The parts of a text that could be paths or dotted names.
fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && !"_-./@+".contains(it))
        .map(|it| it.trim_end_matches('.'))
        .filter(|it| !it.is_empty())
}

/// What a string holds, unless it is prose.
fn only_path_in(string: &str) -> Option<&str> {
    paths_in(string).find(|it| it.len() > 1).filter(|_| !string.contains(char::is_whitespace))
}

/// The dependencies on a file's text, which matter only for the file that has changed.
pub fn on_text_of(layout: &Layout, file: FileId) -> Vec<Dependency> {
    let path = layout.path(file);
    let mut all = vec![Dependency::Types(file)];
    all.extend(folders_above(path).map(|it| Dependency::Below(it.into())));
    all.extend(
        folders_above(path).filter(|_| !is_code(path)).map(|it| Dependency::DataIn(file_name(it).into())),
    );
    all
}

/// The dependencies through which a file is run, and so passes on what it depends on itself.
pub fn on_running(layout: &Layout, file: FileId) -> Vec<Dependency> {
    let path = layout.path(file);
    let mut all = vec![Dependency::File(file)];
    if is_code(path) {
        all.push(Dependency::Folder(folder(path).into()));
        all.extend(
            folders_above(path).filter(|_| !is_named_as_test(path)).map(|it| Dependency::Below(it.into())),
        );
    }
    all
}
