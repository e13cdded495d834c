//! Which projects serve a folder.

mod scan;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use codegraph::{Environment, Index};
use text::{display_path, list_at_most, one_line};

use crate::error::{Error, Result};
use crate::projects::{Project, Projects};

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

/// A folder and the projects that serve it: the one at or above it, or else those below.
#[derive(Clone, Default)]
pub struct Scope {
    pub folder: PathBuf,
    pub projects: Vec<Arc<Project>>,
    /// The git worktree that the folder is in, when the index belongs to the checkout around it.
    pub worktree: Option<PathBuf>,
}

/// The project that answers one call.
pub struct Choice {
    pub project: Arc<Project>,
    /// As in [`Scope`].
    pub worktree: Option<PathBuf>,
}

impl Scope {
    pub fn of(folder: &Path, search: Search) -> Self {
        let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
        let above = folder.ancestors().map(|root| Index::at(root, search.environment)).find(Index::exists);
        let Some(index) = above else {
            let below = scan::below(&folder, search.environment, search.budget);
            let projects = below.into_iter().map(|index| search.projects.open(index)).collect();
            return Self { folder, projects, worktree: None };
        };
        let mut inside = folder.ancestors().take_while(|inner| *inner != index.root);
        let worktree = inside.find(|inner| is_worktree(inner)).map(Into::into);
        Self { projects: vec![search.projects.open(index)], worktree, folder }
    }

    /// Keeps what an earlier search found, so that a search that ran out of time changes nothing.
    pub fn remembering(mut self, earlier: &Self) -> Self {
        let is_below = |project: &Arc<Project>| !self.folder.starts_with(&project.index.root);
        if self.folder == earlier.folder && self.projects.iter().all(is_below) {
            let kept = earlier.projects.iter().filter(|project| is_below(project) && project.index.exists());
            self.projects.extend(kept.cloned().collect::<Vec<_>>());
            self.projects.sort_by(|a, b| a.index.root.cmp(&b.index.root));
            self.projects.dedup_by(|a, b| Arc::ptr_eq(a, b));
        }
        self
    }

    pub fn single(&self) -> Option<&Arc<Project>> {
        self.projects.first().filter(|_| self.projects.len() == 1)
    }

    /// Each project as `projectPath` would name it from here.
    pub fn names(&self) -> Vec<String> {
        let name = |project: &Arc<Project>| match project.index.root.strip_prefix(&self.folder) {
            Ok(relative) if !relative.as_os_str().is_empty() => display_path(relative),
            _ => display_path(&project.index.root),
        };
        self.projects.iter().map(name).collect()
    }

    /// The project of a call that names none.
    pub fn choose_default(&self) -> Result<Choice> {
        match self.projects.as_slice() {
            [project] if project.index.exists() => {
                Ok(Choice { project: project.clone(), worktree: self.worktree.clone() })
            }
            [] | [_] => Err(Error::NoProject(format!(
                "{} has no CodeGraph index. Use other tools; the user can run /codegraph init.",
                display_path(&self.folder)
            ))),
            _ => Err(self.listing("This folder holds several projects")),
        }
    }

    /// The project at a path. An error lists this scope's projects.
    pub fn choose(&self, typed: &str, search: Search) -> Result<Choice> {
        // A path that does not exist is refused: walking up from it would answer from some other project.
        let path = self.resolve(typed, search.environment);
        let path = path.ok_or_else(|| self.listing(&format!("There is no {}", one_line(typed))))?;
        let there = Self::of(&path, search);
        match there.projects.as_slice() {
            [project] => Ok(Choice { project: project.clone(), worktree: there.worktree }),
            [] => Err(self.listing(&format!("{} has no CodeGraph index", display_path(&path)))),
            _ => Err(Self { folder: self.folder.clone(), ..there }
                .listing(&format!("{} holds several projects", display_path(&path)))),
        }
    }

    /// An existing path, as a model or a person types it.
    pub fn resolve(&self, typed: &str, environment: &Environment) -> Option<PathBuf> {
        let typed = typed.trim();
        // pi marks a mention with "@", but so do npm's scope folders.
        let unmarked = typed.strip_prefix('@').unwrap_or(typed).trim_matches(['"', '\'']);
        [typed, unmarked]
            .into_iter()
            .find_map(|path| dunce::canonicalize(self.folder.join(environment.expand_home(path))).ok())
    }

    fn listing(&self, problem: &str) -> Error {
        Error::NoProject(match self.projects.len() {
            0 => format!("{problem}, and no other indexed project is known."),
            _ => format!(
                "{problem}. Set projectPath to one of: {}.",
                list_at_most(&self.names(), LISTED_PROJECTS)
            ),
        })
    }
}

pub fn worktree_notice(worktree: &Path) -> String {
    format!(
        "{} is a git worktree with no CodeGraph index, so answers show the other checkout's code. Run \
         /codegraph init there to index it.",
        display_path(worktree)
    )
}

/// A submodule also has a `.git` file, but only a worktree's points to a folder with a `commondir`.
fn is_worktree(folder: &Path) -> bool {
    let marker = folder.join(".git");
    let pointer = marker.is_file().then(|| fs::read_to_string(marker).ok()).flatten().unwrap_or_default();
    pointer
        .strip_prefix("gitdir:")
        .is_some_and(|git_dir| folder.join(git_dir.trim()).join("commondir").is_file())
}

#[cfg(test)]
mod tests {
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
        scope(folder, variables, AMPLE).names()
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
        assert!(hurried.projects.is_empty());
        assert_eq!(hurried.remembering(&earlier).names(), ["a"]);
    }

    #[test]
    fn a_submodule_is_not_a_worktree() {
        let scratch = Scratch::new();
        scratch.write("sub/.git", "gitdir: ../.git/modules/sub\n");
        scratch.write(".git/modules/sub/HEAD", "");
        assert!(!is_worktree(&scratch.path.join("sub")));
        scratch.write(".git/modules/sub/commondir", "../..");
        assert!(is_worktree(&scratch.path.join("sub")));
    }
}
