//! Follows dependencies backward, from a changed file to the tests.

use std::collections::VecDeque;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dependencies::{Dependency, Names, on_running, on_text_of};
use crate::coverage::Coverage;
use crate::files::Pace;
use crate::language::{Bound, Language, Sharing};
use crate::languages::other::{is_among_tests, is_never_run};
use crate::languages::{self, is_code, may_hold_code};
use crate::layout::{FileId, folder, folders_above, inside, stem};
use crate::likely_tests::kinship;
use crate::outline::Flags;
use crate::project::Workspace;
use crate::threads::{in_parallel, with_deep_stack};
use crate::vocabulary::Key;
use crate::words::words;

#[derive(Default)]
pub struct Reached {
    /// The nearest first.
    pub tests: Vec<String>,
    /// So many of the first have a known way to the file. The others only cannot be ruled out.
    pub traced: usize,
}

/// For each path, which the workspace must have or have lost, the test files that can reach it.
pub fn tests_reaching(workspace: &Workspace, paths: &[&str]) -> (Vec<Reached>, Coverage) {
    with_deep_stack(|| {
        let graph = Graph::new(workspace);
        let tests_of = |path: &&str| {
            workspace.earlier_layout.find(path).map(|file| graph.tests_of(file)).unwrap_or_default()
        };
        let tests = paths.iter().map(tests_of).collect();
        let is_cut_short = workspace.pace() == Pace::Stop || workspace.unsearched().is_cut_short;
        (tests, Coverage { is_cut_short, ..Coverage::default() })
    })
}

struct Graph<'a> {
    workspace: &'a Workspace<'a>,
    /// Sorted.
    tests: Vec<FileId>,
    dependents: FxHashMap<Dependency, Vec<FileId>>,
    /// The tests that may run any code, since they load it by a computed name or reach it from outside.
    unbounded: Vec<FileId>,
    /// The folders with a manifest or a runner's settings.
    packages: FxHashSet<&'a str>,
}

impl<'a> Graph<'a> {
    fn new(workspace: &'a Workspace<'a>) -> Self {
        let names = Names::new(workspace);
        let files: Vec<_> =
            workspace.layout.under("").filter(|&it| may_hold_code(workspace.path(it))).collect();
        let (tests, dependents) = (Mutex::new(Vec::new()), Mutex::new(FxHashMap::<_, Vec<_>>::default()));
        in_parallel(&files, |&file| {
            if workspace.pace() == Pace::Stop {
                return;
            }
            let (dependencies, is_test) = (names.dependencies_of(file), holds_tests(workspace, file));
            tests.lock().extend(is_test.then_some(file));
            let mut dependents = dependents.lock();
            dependencies.into_iter().for_each(|it| dependents.entry(it).or_default().push(file));
        });
        let (mut tests, mut dependents) = (tests.into_inner(), dependents.into_inner());
        tests.sort_unstable();
        dependents.values_mut().for_each(|files| files.sort_unstable());
        let settings = files
            .iter()
            .map(|&it| workspace.path(it))
            .filter(|path| languages::configured_by(path).is_some());
        let mut graph = Self {
            workspace,
            tests,
            dependents,
            unbounded: Vec::new(),
            packages: settings.map(folder).collect(),
        };

        let is_product =
            |file: &FileId| is_code(workspace.path(*file)) && !is_among_tests(workspace.path(*file));
        let importing: FxHashSet<_> =
            graph.reached_from(files.iter().copied().filter(is_product)).into_iter().collect();
        let clients =
            graph.tests.iter().filter(|test| !importing.contains(test) && names.may_be_client(**test));
        let loaders = graph.dependents.get(&Dependency::Anything).into_iter().flatten();
        graph.unbounded = graph.reached_from(loaders.chain(clients).copied());
        graph
    }

    fn path(&self, file: FileId) -> &'a str {
        self.workspace.path(file)
    }

    fn family(&self, file: FileId) -> &'static str {
        self.workspace.language(file).map_or("", |it| it.family)
    }

    fn is_test(&self, file: FileId) -> bool {
        self.tests.binary_search(&file).is_ok()
    }

    fn tests_of(&self, file: FileId) -> Reached {
        let (path, layout) = (self.path(file), &self.workspace.earlier_layout);
        let settings = languages::configured_by(path);
        // A manifest also decides what other packages get of this one.
        let governed = layout.under(folder(path)).filter(|&it| {
            settings.is_some_and(|language| !is_code(path) && language.family == self.family(it))
        });
        let readers = on_text_of(layout, file);
        let readers = readers.iter().filter_map(|it| self.dependents.get(it)).flatten().copied();
        let (mut found, wholesale) =
            self.follow([file].into_iter().chain(self.tests_with_snapshot(file)).chain(governed));
        let traced = if settings.is_some() { 0 } else { found.len() };
        found.extend(wholesale);
        // That some string holds the name of its folder does not show who reads it.
        let is_unexplained = found.is_empty();
        found.extend(self.reached_from(readers));
        let is_lost_test =
            !self.workspace.layout.exists(file) && languages::other::is_named_as_test(path) && is_code(path);
        if !self.is_test(file) && !is_lost_test && !is_never_run(path) {
            let family = settings.map(|it| it.family).or_else(|| is_code(path).then(|| self.family(file)));
            // Nothing is known to load it, so something that we cannot see may.
            let mut doubtful = if is_unexplained { self.tests_of_package(path, family) } else { Vec::new() };
            let is_of_family = |test: &&FileId| family.is_none_or(|family| self.family(**test) == family);
            doubtful.extend(self.unbounded.iter().filter(is_of_family));
            doubtful.sort_by_cached_key(|&test| -(kinship(self.path(test), path) * 1000.0) as i32);
            found.extend(doubtful);
        }
        let mut seen = FxHashSet::default();
        found.retain(|&test| seen.insert(test));
        Reached { tests: found.into_iter().map(|test| self.path(test).into()).collect(), traced }
    }

    /// The tests among the files and all that depends on them, the nearest first.
    fn reached_from(&self, files: impl Iterator<Item = FileId>) -> Vec<FileId> {
        let (traced, wholesale) = self.follow(files);
        [traced, wholesale].concat()
    }

    /// The tests that dependencies lead to, and those that only come along with their settings or their language.
    fn follow(&self, files: impl Iterator<Item = FileId>) -> (Vec<FileId>, Vec<FileId>) {
        let mut open: VecDeque<_> = files.collect();
        let (mut seen, mut followed): (FxHashSet<_>, _) =
            (open.iter().copied().collect(), FxHashSet::default());
        let (mut found, mut wholesale, mut families) = (Vec::new(), Vec::new(), FxHashSet::default());
        while let Some(file) = open.pop_front() {
            let (path, language) = (self.path(file), self.workspace.language(file));
            found.extend(self.is_test(file).then_some(file));
            if let Some(language) = languages::configured_by(path) {
                wholesale.extend(self.tests_around(folders_above(path), Some(language.family)));
            }
            match language.map_or(Bound::Family, |it| it.reach.bound) {
                Bound::Imports => {}
                _ if !is_code(path)
                    || (self.is_test(file) && is_among_tests(path))
                    || !families.insert(self.family(file)) => {}
                Bound::Family => {
                    wholesale.extend(self.tests_around([""].into_iter(), Some(self.family(file))))
                }
                Bound::None => wholesale.extend(&self.tests),
            }
            // No other package gets a folder's tests with its code.
            if self.is_test(file) && language.is_some_and(|it| matches!(it.sharing, Sharing::Folder)) {
                continue;
            }
            for dependency in on_running(&self.workspace.earlier_layout, file) {
                if let Some(dependents) =
                    self.dependents.get(&dependency).filter(|_| followed.insert(dependency.clone()))
                {
                    open.extend(dependents.iter().filter(|&&it| seen.insert(it)));
                }
            }
            open.extend(self.mocked_by(file, language).filter(|&it| seen.insert(it)));
        }
        wholesale.retain(|&test| seen.insert(test));
        (found, wholesale)
    }

    /// A mock runs wherever the module that it replaces would.
    fn mocked_by(&self, file: FileId, language: Option<&Language>) -> impl Iterator<Item = FileId> {
        language.and_then(|it| self.workspace.layout.find(&(it.stands_in_for)(self.path(file))?)).into_iter()
    }

    /// A runner keeps a test's stored results under the test's name, beside it or in a folder beside it.
    fn tests_with_snapshot(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let path = self.path(file);
        let is_owner = move |test: &FileId| {
            let test = self.path(*test);
            inside(folder(test), path)
                .is_some_and(|rest| rest.split('/').any(|part| stem(part) == stem(test)))
        };
        self.tests.iter().copied().filter(move |test| !is_code(path) && is_owner(test))
    }

    fn tests_of_package(&self, path: &str, family: Option<&str>) -> Vec<FileId> {
        let packages = || folders_above(path).filter(|it| it.is_empty() || self.packages.contains(it));
        Some(self.tests_around(packages(), family))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| self.tests_around(packages(), None))
    }

    /// Those below the first of the folders that has any.
    fn tests_around<'f>(&self, folders: impl Iterator<Item = &'f str>, family: Option<&str>) -> Vec<FileId> {
        let below = |folder: &str| -> Vec<_> {
            let files = self.workspace.layout.under(folder);
            files
                .filter(|&it| self.is_test(it) && family.is_none_or(|family| self.family(it) == family))
                .collect()
        };
        folders.map(below).find(|tests| !tests.is_empty()).unwrap_or_default()
    }
}

fn holds_tests(workspace: &Workspace, file: FileId) -> bool {
    let path = workspace.path(file);
    let has_inline_tests = |language: &Language| {
        let outline = || workspace.parse(path, &workspace.read(file).ok()?).ok();
        words(language.inline_tests).any(|word| workspace.has(file, Key::word(word)))
            && outline().is_some_and(|it| it.ids().any(|id| it[id].is(Flags::TEST)))
    };
    languages::is_test(&workspace.layout, path) || workspace.language(file).is_some_and(has_inline_tests)
}
