//! Tells a newcomer, once for each repository and each worktree, what an index would add.

use std::path::{Path, PathBuf};

use codegraph::Index;
use codegraph::notices::Notice;
use system::files;
use text::display_path;

use super::state::Session;

impl Session {
    pub(super) fn mention_init_once(&self) {
        let (setup, environment) = (self.setup(), &self.host.environment);
        let (scope, is_nested) = (&setup.scope, setup.scope.worktree.is_some());
        if setup.route.is_err()
            || (scope.projects().next().is_some() && !is_nested)
            || self.surroundings.lock().is_unattended
        {
            return;
        }
        let around = || files::checkout_around(&scope.folder).filter(|it| !environment.is_too_broad(it));
        let Some(root) = scope.worktree.as_deref().or_else(around) else { return };
        if !self.host.cache().take_hint_for(&key_of(root)) {
            return;
        }
        let has_copy =
            files::main_checkout(root).is_some_and(|main| Index::at(&main, environment).has_database_file());
        let what = if files::is_worktree(root) { "is a git worktree with" } else { "has" };
        let how = if has_copy { ", from a copy of the main checkout's" } else { "" };
        self.engine.notices.post(Notice::info(format!(
            "{} {what} no CodeGraph index. /codegraph init builds one{how}, so that the model can also ask about the code in words.",
            display_path(root)
        )));
    }
}

/// A worktree that is made again in the same place is a new one.
fn key_of(root: &Path) -> PathBuf {
    let pointer = root.join(".git").metadata().ok().filter(|it| it.is_file());
    pointer.and_then(|it| it.modified().ok()).map_or(root.into(), |made| root.join(format!("{made:?}")))
}
