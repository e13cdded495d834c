//! An edit's way: its file's text before it, and a note after it. Neither step can fail the edit.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::state::Session;
use crate::code::Errand;
use crate::error::Result;
use crate::features::edit_notes::{self, Edit};
use crate::files;
use crate::projects::Project;

/// A note that is late is better than a silence that reads as "nothing broke".
const LIMIT: Duration = Duration::from_secs(2);
const LIMIT_BEFORE: Duration = Duration::from_secs(1);
/// The other edits of a message run at the same time, and may mend what this one breaks.
const WAIT_FOR_OTHER_EDITS: Duration = Duration::from_millis(60);
/// The search stops this much earlier, so that what it has found can still be said.
const TIME_TO_FINISH: Duration = Duration::from_millis(250);
const REMEMBERED_FILES: usize = 200;

impl Session {
    pub fn before_edit(self: &Arc<Self>, path: String) -> impl Future<Output = Result<()>> + use<> {
        self.writers.announce_edit();
        let session = self.clone();
        let read = self.within(LIMIT_BEFORE, async move {
            let file = session.file_for_notes(&path)?;
            let text = files::read_text(file.parent()?, file.file_name()?.to_str()?);
            session.ledger.before_edit(&file, text.unwrap_or_default().into());
            Some(())
        });
        async move {
            read.await;
            Ok(())
        }
    }

    pub fn after_edit(
        self: &Arc<Self>,
        path: String,
    ) -> impl Future<Output = Result<Option<String>>> + use<> {
        let began = Instant::now();
        self.writers.land_edit();
        self.remember_edited(&path);
        let session = self.clone();
        let has_begun = Arc::new(AtomicBool::new(false));
        let begins = has_begun.clone();
        let note = self.within(LIMIT, async move {
            let file = session.file_for_notes(&path)?;
            let project = session.project_of(&file)?;
            session.writers.wait_for_edits(began + WAIT_FOR_OTHER_EDITS).await;
            let edit = Edit {
                path: &files::relative(&project.index.root, &file)?,
                ledger: &session.ledger,
                session_folder: &session.setup().scope.folder,
            };
            let errand = Errand {
                deadline: (began + LIMIT - TIME_TO_FINISH).into(),
                ..session.errand(session.closed.clone())
            };
            begins.store(true, Ordering::Relaxed);
            Some(edit_notes::write(&project, &edit, &errand))
        });
        async move {
            Ok(note
                .await
                .unwrap_or_else(|| has_begun.load(Ordering::Relaxed).then(|| edit_notes::UNFINISHED.into())))
        }
    }

    fn remember_edited(&self, path: &str) {
        let mut edited = self.edited.lock();
        edited.retain(|known| known != path);
        edited.insert(0, path.into());
        edited.truncate(REMEMBERED_FILES);
    }

    /// The work goes on past the limit, but nobody waits for it.
    pub(super) fn within<T: Send + 'static, Work: Future<Output = Option<T>> + Send + 'static>(
        &self,
        limit: Duration,
        work: Work,
    ) -> impl Future<Output = Option<T>> + use<T, Work> {
        let deadline = Instant::now() + limit;
        let work = self.engine.workers.run(self.closed.child_token(), async { Ok(work.await) });
        async move { timeout_at(deadline, work).await.ok()?.ok()? }
    }

    /// The file's real place, if it is one that gets notes. It need not exist yet.
    fn file_for_notes(&self, typed: &str) -> Option<PathBuf> {
        let setup = self.setup();
        let is_code = analysis::is_parsed(typed) || analysis::is_source(typed);
        (is_code && setup.settings.edit_notes && !setup.scope.usable().is_empty()).then_some(())?;
        let environment = &self.host.environment;
        setup.scope.resolve(typed, environment).or_else(|| {
            let file = self.file_named(typed);
            let existing = file.ancestors().find(|folder| folder.exists())?;
            Some(dunce::canonicalize(existing).ok()?.join(file.strip_prefix(existing).ok()?))
        })
    }

    /// A worktree's files are not those that the index around it holds.
    pub(crate) fn project_of(&self, file: &Path) -> Option<Arc<Project>> {
        for folder in file.ancestors().skip(1) {
            if let Some(project) = self.search().project_at(folder) {
                return Some(project).filter(|project| project.state().is_usable());
            } else if files::is_worktree(folder) {
                break;
            }
        }
        None
    }
}
