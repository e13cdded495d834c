//! What the person looks up from the editor.

use std::sync::Arc;

use super::state::Session;
use crate::answer::Answer;
use crate::error::Result;
use crate::features::mentions::{self, Suggestion};
use crate::files;

impl Session {
    /// `line` is the editor's line up to the cursor. Gives the part of it to replace, and with what.
    pub fn suggest_mentions(
        self: &Arc<Self>,
        line: String,
    ) -> impl Future<Output = Result<(String, Vec<Suggestion>)>> + use<> {
        let session = self.clone();
        self.engine.workers.run(self.closed.child_token(), async move {
            let prefix = mentions::being_typed(&line)
                .filter(|_| session.setup().settings.mentions)
                .unwrap_or_default();
            Ok((prefix.into(), session.symbols_like(prefix.trim_start_matches(['@', '"']))))
        })
    }

    pub(crate) fn symbols_like(&self, typed: &str) -> Vec<Suggestion> {
        let setup = self.setup();
        // Around a worktree, the index has another checkout's files.
        let projects = setup
            .scope
            .usable()
            .into_iter()
            .filter(|it| setup.scope.worktree.is_none() || !setup.scope.is_above(it));
        mentions::suggest(&projects.map(Arc::as_ref).collect::<Vec<_>>(), &setup.scope.folder, typed)
    }

    /// The definitions that a prompt mentions, if any.
    pub fn expand_mentions(
        self: &Arc<Self>,
        prompt: String,
    ) -> impl Future<Output = Result<Option<Answer>>> + use<> {
        let session = self.clone();
        self.engine.workers.run(self.closed.child_token(), async move {
            let setup = session.setup();
            let locate = |typed: &str| {
                let file = setup
                    .scope
                    .resolve(typed, &session.host.environment)
                    .filter(|_| setup.settings.mentions)?;
                let project = session.project_of(&file)?;
                Some((files::relative(&project.index.root, &file)?, project))
            };
            Ok(mentions::expand(&prompt, &setup.scope.folder, locate))
        })
    }
}
