//! Which folders' code a session reads.

use std::path::Path;

use super::state::Session;
use crate::code::Tree;
use crate::error::Result;

impl Session {
    /// From memory alone. In a worktree, the files that count are its own, and not those of the index around it.
    pub(super) fn indexed_trees(&self) -> Vec<Tree> {
        let scope = &self.setup().scope;
        let tree_of = |project| match &scope.worktree {
            Some(worktree) if scope.is_above(project) => Tree::at(worktree),
            _ => Tree::of(project),
        };
        scope.usable().into_iter().map(tree_of).collect()
    }

    pub(super) fn watched_trees(&self) -> Vec<Tree> {
        if self.setup().settings.edit_notes { self.indexed_trees() } else { Vec::new() }
    }

    /// Those that the person's commands are about.
    pub(crate) fn trees(&self) -> Result<Vec<Tree>> {
        match self.indexed_trees() {
            trees if trees.is_empty() => Ok(vec![Tree::around(&self.setup().scope.folder, self.search())?]),
            trees => Ok(trees),
        }
    }

    /// A file that is named may be in a project other than the session's.
    pub(crate) fn tree_of(&self, file: &Path) -> Option<Tree> {
        let watched = || self.indexed_trees().into_iter().find(|tree| file.starts_with(&tree.root));
        self.project_of(file).map(|project| Tree::of(&project)).or_else(watched)
    }
}
