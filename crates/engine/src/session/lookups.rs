//! What the person looks up from the editor.

use std::sync::Arc;

use super::state::Session;
use crate::answer::Answer;
use crate::error::Result;
use crate::features::mentions::{self, Suggestion};
use crate::features::show;
use crate::files;

/// So that each has room for a heading and a few lines.
const MOST_MENTIONS: usize = 20;
/// Of those that only look like mentions, too.
const MOST_WRITTEN: usize = 100;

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
            let locate = |typed: &str, name: &str| {
                let file = setup.scope.resolve(typed, &session.host.environment).filter(|it| it.is_file())?;
                let tree = session.tree_of(&file)?;
                Some((tree.clone(), files::relative(&tree.root, &file)?, name.to_string()))
            };
            let written =
                mentions::mentions(&prompt).take(if setup.settings.mentions { MOST_WRITTEN } else { 0 });
            let located: Vec<_> =
                written.filter_map(|it| locate(it.path, it.name)).take(MOST_MENTIONS).collect();
            Ok(show::mentioned(&located, &session.errand(session.closed.clone()), &setup.scope.folder))
        })
    }
}
