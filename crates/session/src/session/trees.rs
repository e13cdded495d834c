//! Which folders' code a session reads.

use std::path::{Path, PathBuf};

use codegraph::scope::Scope;
use queries::Codebase;
use system::files;
use workspace::is_ignored_folder;

use super::state::Session;
use crate::error::{Result, from_question};
use crate::index_hints::codebase_of;

impl Session {
    /// The checkout that a scope's folder is in, if no index serves the folder. A folder that git ignores is no part
    /// of it, which takes too long to ask while pi is starting.
    pub(super) fn unindexed_checkout(&self, scope: &Scope, may_ask_git: bool) -> Option<PathBuf> {
        if scope.unindexed_worktree().is_some() || self.settings().require_index || !scope.usable().is_empty()
        {
            return scope.unindexed_worktree().map(PathBuf::from);
        }
        let environment = &self.host.environment;
        let root = files::checkout_around(&scope.folder).filter(|it| !environment.is_too_broad(it))?;
        let inner = files::relative(root, &scope.folder).filter(|it| may_ask_git && !it.is_empty());
        (!inner.is_some_and(|it| is_ignored_folder(root, environment, &it))).then(|| root.into())
    }

    /// From memory alone. In a worktree, the files that count are its own, and not those of the index around it.
    pub(super) fn own_trees(&self) -> Vec<Codebase> {
        let setup = self.setup();
        let checkout = setup.checkout.as_deref().map(Codebase::at);
        checkout.into_iter().chain(setup.scope.usable().into_iter().map(codebase_of)).collect()
    }

    pub(super) fn watched_trees(&self) -> Vec<Codebase> {
        if self.setup().settings.edit_notes { self.own_trees() } else { Vec::new() }
    }

    /// Those that the person's commands are about.
    pub(crate) fn trees(&self) -> Result<Vec<Codebase>> {
        match self.own_trees() {
            trees if trees.is_empty() => Ok(vec![self.tree_around(&self.setup().scope.folder)?]),
            trees => Ok(trees),
        }
    }

    pub(crate) fn tree_around(&self, folder: &Path) -> Result<Codebase> {
        let environment = &self.host.environment;
        Codebase::around(folder, environment, &|root| self.engine.codebase_indexed_at(root, environment))
            .map_err(from_question)
    }

    /// A file that is named may be in a project other than the session's.
    pub(crate) fn tree_of(&self, file: &Path) -> Option<Codebase> {
        let watched = || self.own_trees().into_iter().find(|tree| file.starts_with(&tree.root));
        self.project_of(file).map(|project| codebase_of(&project)).or_else(watched).or_else(|| {
            let scope = Scope::at(file.parent()?);
            self.unindexed_checkout(&scope, true).as_deref().map(Codebase::at)
        })
    }
}
