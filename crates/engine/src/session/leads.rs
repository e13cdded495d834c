//! A prompt's leads, and the work that gets them ready.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use codegraph::prose::source;
use rustc_hash::FxHashSet;
use tokio::time::{sleep, timeout};

use super::state::Session;
use crate::features::leads::{Leads, Prompt, Search, history};
use crate::features::repeats::SentAnswer;
use crate::files;
use crate::projects::Project;

/// With the way there and back, a prompt is held for less than 150 ms.
const LIMIT: Duration = Duration::from_millis(135);
/// pi has started by then, and the user is still typing.
const QUIET_MOMENT: Duration = Duration::from_millis(500);

impl Session {
    /// The context holds `answers`, and the files at `paths`. The texts are read off pi's thread.
    pub fn leads<Text, Answers>(
        self: &Arc<Self>,
        prompt: Text,
        answers: Answers,
        paths: Vec<String>,
    ) -> impl Future<Output = Option<Leads>> + use<Text, Answers>
    where
        Text: FnOnce() -> String + Send + 'static,
        Answers: Iterator<Item = SentAnswer> + Send + 'static,
    {
        let session = self.clone();
        let search = async move {
            let project = session.project_for_leads()?;
            let prompt = Some(Prompt::read(&prompt())).filter(Prompt::may_be_about_code)?;
            let mut held: FxHashSet<_> =
                paths.iter().map(|path| files::comparable(&session.file_named(path))).collect();
            for SentAnswer { root, text, .. } in answers {
                let shown: FxHashSet<_> =
                    source::lines(&text).filter_map(|line| Some(line.source?.file)).collect();
                held.extend(shown.into_iter().map(|file| files::comparable(&Path::new(&root).join(file))));
            }
            let turn = timeout(LIMIT, session.leads_turn.lock()).await.ok()?;
            let leads = session.search_in(&project).leads(&prompt, &held, &session.setup().scope.folder);
            drop(turn);
            session.prepare_leads();
            leads
        };
        let in_time = self.within(LIMIT, async { Some(search.await) });
        async {
            in_time.await.unwrap_or_else(|| {
                log::info!("leads came too late");
                None
            })
        }
    }

    /// Soon reads the project, if it is new to the cache or its checkout has moved to another commit.
    pub(crate) fn prepare_leads(self: &Arc<Self>) {
        let Some(project) = self.project_for_leads() else { return };
        let session = self.clone();
        let prepare = async move {
            let (search, root) = (session.search_in(&project), &project.index.root);
            let history = search.history_file();
            if search.lexicon_file().exists() && !history::has_moved(&history, root) {
                return;
            }
            let turn = session.leads_turn.lock().await;
            search.prepare();
            drop(turn);
            let _ = history::update(&history, root, &session.host.tether, &session.host.environment).await;
            search.cache.remove_old_files();
            log::info!("{}: leads are ready", root.display());
        };
        let (workers, closed) = (self.engine.workers.clone(), self.closed.clone());
        self.engine.workers.0.spawn(self.closed.clone().run_until_cancelled_owned(async move {
            sleep(QUIET_MOMENT).await;
            workers.detach(closed, prepare);
        }));
    }

    pub fn gives_leads(&self) -> bool {
        self.project_for_leads().is_some()
    }

    /// Around a worktree, the index has another checkout's files.
    fn project_for_leads(&self) -> Option<Arc<Project>> {
        let setup = self.setup();
        setup
            .scope
            .default_project()
            .filter(|_| setup.settings.leads && setup.scope.worktree.is_none())
            .cloned()
    }

    fn search_in<'a>(&'a self, project: &'a Project) -> Search<'a> {
        Search { project, cache: self.host.cache(), environment: &self.host.environment, stop: &self.closed }
    }
}
