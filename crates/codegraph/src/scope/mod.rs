//! Which projects serve a folder.

mod scan;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use system::{Environment, files};
use text::{display_path, list_at_most, one_line};

use crate::error::{Error, Result};
use crate::index::Index;
use crate::projects::{Project, Projects, State};

/// How many projects an error lists.
const LISTED_PROJECTS: usize = 20;

/// What a search needs.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub projects: &'a Projects,
    pub environment: &'a Environment,
    /// For looking below a folder.
    pub budget: Duration,
}

impl Search<'_> {
    /// The project whose root this is, with its state brought up to date.
    pub fn project_at(&self, root: &Path) -> Option<Arc<Project>> {
        let index = Index::at(root, self.environment);
        if !index.has_database_file() {
            return None;
        }
        let project = self.projects.open(index);
        (project.inspect(self.environment) != State::None).then_some(project)
    }
}

/// A folder and the projects that serve it: the one at or above it, and those below that this leaves out.
#[derive(Clone, Default)]
pub struct Scope {
    pub folder: PathBuf,
    pub above: Option<Arc<Project>>,
    pub below: Vec<Arc<Project>>,
    /// The git worktree that the folder is in, when the index belongs to the checkout around it.
    pub worktree: Option<PathBuf>,
    /// The project above ignores the folder.
    is_left_out: bool,
}

impl Scope {
    pub fn of(folder: &Path, search: Search) -> Self {
        let mut scope = Self::above(folder, search);
        if scope.folder.is_dir() {
            scope.below =
                scan::below(&scope.folder, search.environment, search.budget, |root| search.project_at(root));
            scope.drop_covered(search);
        }
        scope
    }

    /// With no project.
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// Without the search below, unless there is nothing usable above.
    pub fn nearest(folder: &Path, search: Search) -> Self {
        let scope = Self::above(folder, search);
        if scope.usable().is_empty() { Self::of(folder, search) } else { scope }
    }

    fn above(folder: &Path, search: Search) -> Self {
        let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
        let Some(above) = folder.ancestors().find_map(|root| search.project_at(root)) else {
            return Self::at(&folder);
        };
        let mut inside = folder.ancestors().take_while(|inner| *inner != above.index.root);
        let worktree = inside.find(|inner| files::is_worktree(inner)).map(PathBuf::from);
        let is_left_out = worktree.is_none() && folder.is_dir() && !above.covers(&folder, search.environment);
        Self { folder, above: Some(above), below: Vec::new(), worktree, is_left_out }
    }

    /// Keeps what an earlier search found, so that a search that ran out of time changes nothing.
    pub fn remembering(mut self, earlier: &Self, search: Search) -> Self {
        if self.folder == earlier.folder {
            let is_new =
                |project: &&Arc<Project>| !self.below.iter().any(|known| Arc::ptr_eq(known, project));
            let kept: Vec<_> = earlier
                .below
                .iter()
                .filter(is_new)
                .filter_map(|project| search.project_at(&project.index.root))
                .collect();
            self.below.extend(kept);
            self.below.sort_by(|a, b| a.index.root.cmp(&b.index.root));
            self.drop_covered(search);
        }
        self
    }

    fn drop_covered(&mut self, search: Search) {
        if let Some(above) = self.above.clone().filter(|above| self.state_of(above).is_usable()) {
            self.below.retain(|project| !above.covers(&project.index.root, search.environment));
        }
    }

    pub fn projects(&self) -> impl Iterator<Item = &Arc<Project>> {
        self.above.iter().chain(&self.below)
    }

    pub fn is_above(&self, project: &Arc<Project>) -> bool {
        self.above.as_ref().is_some_and(|above| Arc::ptr_eq(above, project))
    }

    pub fn state_of(&self, project: &Arc<Project>) -> State {
        match self.is_above(project) {
            true if self.worktree.is_some() => State::OtherCheckout,
            true if self.is_left_out => State::NotCovering,
            _ => project.state(),
        }
    }

    pub fn problem_of(&self, project: &Arc<Project>) -> Option<String> {
        self.state_of(project).problem(&project.index.root, self.worktree.as_ref().unwrap_or(&self.folder))
    }

    pub fn usable(&self) -> Vec<&Arc<Project>> {
        self.projects().filter(|project| self.state_of(project).is_usable()).collect()
    }

    /// The worktree that the folder is in, if only the checkout around it has a usable index.
    pub fn unindexed_worktree(&self) -> Option<&Path> {
        self.worktree.as_deref().filter(|_| self.above.as_ref().is_some_and(|it| it.state().is_usable()))
    }

    /// Why no project here can answer, if none can.
    pub fn problem(&self) -> Option<String> {
        match self.projects().next() {
            _ if !self.usable().is_empty() => None,
            Some(project) => self.problem_of(project),
            None => State::None.problem(&self.folder, &self.folder),
        }
    }

    /// The project of a call that names none.
    pub fn default_project(&self) -> Option<&Arc<Project>> {
        match self.usable().as_slice() {
            [first, ..] if self.is_above(first) => Some(first),
            [only] => Some(only),
            _ => None,
        }
    }

    /// A project as `projectPath` would name it from here.
    pub fn name_of(&self, project: &Project) -> String {
        match project.index.root.strip_prefix(&self.folder) {
            Ok(relative) if !relative.as_os_str().is_empty() => display_path(relative),
            _ => display_path(&project.index.root),
        }
    }

    pub fn choose_default(&self, search: Search) -> Result<Arc<Project>> {
        if let Some(project) = self.default_project().or(self.above.as_ref()) {
            project.inspect(search.environment);
        }
        self.default_project().cloned().ok_or_else(|| match self.problem() {
            Some(problem) => Error::unusable(&problem),
            None => self.listing("This folder holds several projects"),
        })
    }

    /// The project at a path. An error lists this scope's projects.
    pub fn choose(&self, typed: &str, search: Search) -> Result<Arc<Project>> {
        // A path that does not exist is refused: walking up from it would answer from some other project.
        let path = self.resolve(typed, search.environment);
        let path = path.ok_or_else(|| self.listing(&format!("There is no {}", one_line(typed))))?;
        let there = Self::nearest(&path, search);
        there.default_project().cloned().ok_or_else(|| match there.problem() {
            _ if there.projects().next().is_none() => {
                self.listing(&format!("{} has no CodeGraph index", display_path(&path)))
            }
            Some(problem) => Error::unusable(&problem),
            None => Self { folder: self.folder.clone(), ..there.clone() }
                .listing(&format!("{} holds several projects", display_path(&path))),
        })
    }

    /// An existing path, as a model or a person types it.
    pub fn resolve(&self, typed: &str, environment: &Environment) -> Option<PathBuf> {
        let typed = typed.trim();
        // pi marks a mention with "@", but so do npm's scope folders.
        let unmarked = typed.strip_prefix('@').unwrap_or(typed).trim_matches(['"', '\'']);
        [typed, unmarked].into_iter().find_map(|path| dunce::canonicalize(self.join(path, environment)).ok())
    }

    /// The file that pi's tools take a path for. It need not exist.
    pub fn join(&self, path: &str, environment: &Environment) -> PathBuf {
        self.folder.join(files::path_in_url(path).unwrap_or_else(|| environment.expand_home(path)))
    }

    fn listing(&self, problem: &str) -> Error {
        let names: Vec<_> = self.usable().into_iter().map(|project| self.name_of(project)).collect();
        Error::NoProject(match names.len() {
            0 => format!("{problem}, and no other indexed project is known."),
            _ => format!("{problem}. Set projectPath to one of: {}.", list_at_most(&names, LISTED_PROJECTS)),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::work::Workers;
    use testing::Scratch;

    const AMPLE: Duration = Duration::from_secs(60);

    fn scope(folder: &Path, variables: &[(&str, &str)], budget: Duration) -> Scope {
        let projects = Projects::new(Workers(tokio::runtime::Handle::current()), Arc::default());
        Scope::of(
            folder,
            Search { projects: &projects, environment: &variables.iter().copied().collect(), budget },
        )
    }

    fn names(folder: &Path, variables: &[(&str, &str)]) -> Vec<String> {
        names_in(&scope(folder, variables, AMPLE))
    }

    fn names_in(scope: &Scope) -> Vec<String> {
        scope.projects().map(|project| scope.name_of(project)).collect()
    }

    #[tokio::test]
    async fn only_a_real_database_is_an_index() {
        let scratch = Scratch::new();
        let outer = scratch.project("outer");
        scratch.write("outer/empty/.codegraph/codegraph.db", "");
        scratch.write("outer/empty/text/.codegraph/codegraph.db", "not a database ".repeat(100));
        assert_eq!(names(&outer.join("empty/text"), &[]), [display_path(&outer)]);
    }

    #[tokio::test]
    async fn the_search_downward_is_shallow_and_skips_dependencies() {
        let scratch = Scratch::new();
        for name in ["a", "a/inner", "x/y/b", "x/y/z/deep", "node_modules/dep", ".hidden/c"] {
            scratch.project(name);
        }
        assert_eq!(
            names(&scratch.path, &[]),
            ["a".into(), display_path(&Path::new("x").join("y").join("b"))]
        );
        let home = scratch.path.to_str().unwrap();
        assert_eq!(names(&scratch.path, &[("HOME", home), ("USERPROFILE", home)]), ["a"]);
    }

    #[tokio::test]
    async fn a_search_that_runs_out_of_time_keeps_what_was_known() {
        let scratch = Scratch::new();
        scratch.project("a");
        let removed = scratch.project("b");
        let earlier = scope(&scratch.path, &[], AMPLE);
        fs::remove_dir_all(removed).unwrap();
        let hurried = scope(&scratch.path, &[], Duration::ZERO);
        assert!(hurried.below.is_empty());
        let projects = Projects::new(Workers(tokio::runtime::Handle::current()), Arc::default());
        let search = Search { projects: &projects, environment: &Environment::default(), budget: AMPLE };
        assert_eq!(names_in(&hurried.remembering(&earlier, search)), ["a"]);
    }
}
