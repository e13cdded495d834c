//! Which index serves a folder.

mod index;
mod scan;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::text::{one_line, shown, some_of};
pub use index::{DATABASE, Holder, Index, Lock, Stamp};
pub use scan::is_skipped;

/// How many projects an error lists.
const LISTED_PROJECTS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub index: Index,
    /// The git worktree that was asked about, when the index belongs to the checkout around it.
    pub worktree: Option<PathBuf>,
}

/// A folder and the projects that serve it: the one at or above it, or else those below.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub folder: PathBuf,
    pub projects: Vec<Project>,
}

impl Scope {
    pub fn of(folder: &Path, environment: &Environment, budget: Duration) -> Self {
        let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
        let above = folder.ancestors().map(|root| Index::at(root, environment)).find(Index::exists);
        let projects = match above {
            Some(index) => {
                let mut inside = folder.ancestors().take_while(|inner| *inner != index.root);
                vec![Project { worktree: inside.find(|inner| is_worktree(inner)).map(Into::into), index }]
            }
            None => scan::below(&folder, environment, budget)
                .into_iter()
                .map(|index| Project { index, worktree: None })
                .collect(),
        };
        Self { folder, projects }
    }

    /// Keeps what an earlier search found, so that a search that ran out of time changes nothing.
    pub fn remembering(mut self, earlier: &Self) -> Self {
        let is_below = |project: &Project| !self.folder.starts_with(&project.index.root);
        if self.folder == earlier.folder && self.projects.iter().all(is_below) {
            let kept = earlier.projects.iter().filter(|project| is_below(project) && project.index.exists());
            self.projects.extend(kept.cloned().collect::<Vec<_>>());
            self.projects.sort_by(|a, b| a.index.root.cmp(&b.index.root));
            self.projects.dedup();
        }
        self
    }

    pub fn single(&self) -> Option<&Project> {
        self.projects.first().filter(|_| self.projects.len() == 1)
    }

    /// Each project as `projectPath` would name it from here.
    pub fn names(&self) -> Vec<String> {
        let name = |project: &Project| match project.index.root.strip_prefix(&self.folder) {
            Ok(relative) if !relative.as_os_str().is_empty() => shown(relative),
            _ => shown(&project.index.root),
        };
        self.projects.iter().map(name).collect()
    }

    /// The project of a call that names none.
    pub fn default_project(&self) -> Result<Project> {
        match self.projects.as_slice() {
            [project] if project.index.exists() => Ok(project.clone()),
            [] | [_] => Err(Error::NoProject(format!(
                "{} has no CodeGraph index. Use other tools; the user can run /codegraph init.",
                shown(&self.folder)
            ))),
            _ => Err(self.listing("This folder holds several projects")),
        }
    }

    /// The project at a path. An error lists this scope's projects.
    pub fn project_at(&self, typed: &str, environment: &Environment, budget: Duration) -> Result<Project> {
        // A path that does not exist is refused: walking up from it would answer from some other project.
        let path = self.resolve(typed, environment);
        let path = path.ok_or_else(|| self.listing(&format!("There is no {}", one_line(typed))))?;
        let there = Self::of(&path, environment, budget);
        match there.projects.as_slice() {
            [project] => Ok(project.clone()),
            [] => Err(self.listing(&format!("{} has no CodeGraph index", shown(&path)))),
            _ => Err(Self { folder: self.folder.clone(), ..there }
                .listing(&format!("{} holds several projects", shown(&path)))),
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
            _ => {
                format!("{problem}. Set projectPath to one of: {}.", some_of(&self.names(), LISTED_PROJECTS))
            }
        })
    }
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
    use crate::testing::{Scratch, environment};

    const AMPLE: Duration = Duration::from_secs(60);

    fn names(folder: &Path, variables: &[(&str, &str)]) -> Vec<String> {
        Scope::of(folder, &environment(variables), AMPLE).names()
    }

    #[test]
    fn only_a_real_database_is_an_index() {
        let scratch = Scratch::new();
        let outer = scratch.project("outer");
        scratch.write("outer/empty/.codegraph/codegraph.db", "");
        scratch.write("outer/empty/text/.codegraph/codegraph.db", "not a database ".repeat(100));
        assert_eq!(names(&outer.join("empty/text"), &[]), [shown(&outer)]);
    }

    #[test]
    fn the_search_downward_is_shallow_and_skips_dependencies() {
        let scratch = Scratch::new();
        for name in ["a", "a/inner", "x/y/b", "x/y/z/deep", "node_modules/dep", ".hidden/c"] {
            scratch.project(name);
        }
        assert_eq!(names(&scratch.path, &[]), ["a".into(), shown(&Path::new("x").join("y").join("b"))]);
        let home = scratch.path.to_str().unwrap();
        assert_eq!(names(&scratch.path, &[("HOME", home), ("USERPROFILE", home)]), ["a"]);
    }

    #[test]
    fn a_search_that_runs_out_of_time_keeps_what_was_known() {
        let scratch = Scratch::new();
        scratch.project("a");
        let removed = scratch.project("b");
        let earlier = Scope::of(&scratch.path, &Environment::default(), AMPLE);
        fs::remove_dir_all(removed).unwrap();
        let hurried = Scope::of(&scratch.path, &Environment::default(), Duration::ZERO);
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
