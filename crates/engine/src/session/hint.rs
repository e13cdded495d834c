//! Tells a newcomer, once for each repository, that it could have an index.

use std::path::Path;

use codegraph::Index;
use text::display_path;

use super::state::Session;
use crate::files;
use crate::notices::Notice;

impl Session {
    pub(super) fn mention_init_once(&self) {
        let setup = self.setup();
        if setup.route.is_err()
            || setup.scope.projects().next().is_some()
            || self.surroundings.lock().is_unattended
        {
            return;
        }
        let environment = &self.host.environment;
        let is_repository =
            |folder: &&Path| folder.join(".git").exists() && !environment.is_too_broad(folder);
        let Some(root) = setup.scope.folder.ancestors().find(is_repository) else { return };
        if self.host.cache().take_hint_for(root) {
            let is_quick = files::main_checkout(root)
                .is_some_and(|main| Index::at(&main, environment).has_database_file());
            let how = if is_quick { ", from a copy of the main checkout's" } else { "" };
            let hint =
                format!("{} has no CodeGraph index. /codegraph init builds one{how}.", display_path(root));
            self.engine.notices.post(Notice::info(hint));
        }
    }
}
