//! Where a session is, and what it shows.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use codegraph::projects::Project;
use codegraph::scope::{Scope, Search};
use codegraph::tools;
use parking_lot::Mutex;
use system::files;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::leases::Leases;
use super::setup::{Host, Setup, Surroundings};
use super::toolbox::{OfferedTool, Toolbox};
use super::watch::{Announced, Snapshots, Steps};
use super::writers::Writers;
use crate::declarations::is_own;
use crate::engine::Engine;
use crate::error::Result;
use crate::guidance;
use crate::mentions::Symbols;
use crate::notes::Ledger;
use crate::repeats::{self, SentAnswer};
use crate::rivals::{self, ForeignTool};
use crate::settings::{Moment, Settings};

/// The search below a folder…
const SEARCH_BUDGET: Duration = Duration::from_millis(100);
/// …and while pi is starting, if there is no index above.
const STARTUP_SEARCH_BUDGET: Duration = Duration::from_millis(5);

pub struct Session {
    pub(crate) engine: Arc<Engine>,
    pub(crate) host: Host,
    pub(crate) closed: CancellationToken,
    pub(crate) leases: Leases,
    settings: OnceLock<Arc<Settings>>,
    setup: Mutex<Arc<Setup>>,
    /// The folder whose survey has outlasted its deadline, and what tells that it has ended.
    pub(super) overdue: Mutex<Option<(PathBuf, CancellationToken)>>,
    pub(super) toolbox: Mutex<Toolbox>,
    /// What cancels each call under way, by the call's id.
    pub(super) calls: Mutex<HashMap<String, CancellationToken>>,
    pub(super) writers: Writers,
    pub(super) steps: Mutex<Steps>,
    /// Held while the disk is read, so that two looks never overlap.
    pub(super) snapshots: Arc<tokio::sync::Mutex<Snapshots>>,
    pub(super) announced: Announced,
    /// By the root of each tree.
    pub(super) ledgers: Mutex<BTreeMap<PathBuf, Ledger>>,
    pub(super) symbols: Symbols,
    /// What the model has changed in this session, the latest first.
    pub(crate) changed_files: Mutex<Vec<PathBuf>>,
    pub surroundings: Mutex<Surroundings>,
}

impl Session {
    pub fn new(engine: Arc<Engine>, host: Host) -> Arc<Self> {
        Arc::new(Self {
            leases: Leases::new(engine.projects.clone()),
            engine,
            host,
            closed: CancellationToken::new(),
            settings: OnceLock::new(),
            setup: Mutex::default(),
            overdue: Mutex::default(),
            toolbox: Mutex::default(),
            calls: Mutex::default(),
            writers: Writers::default(),
            steps: Mutex::default(),
            snapshots: Arc::default(),
            announced: Announced::default(),
            ledgers: Mutex::default(),
            symbols: Symbols::default(),
            changed_files: Mutex::default(),
            surroundings: Mutex::default(),
        })
    }

    /// Calls `on_change` whenever the tools, the footer or the notices may differ, while it returns true.
    pub fn watch(&self, on_change: impl Fn() -> bool + Send + 'static) {
        let mut changes = self.engine.notices.changes();
        let watch = async move { while changes.changed().await.is_ok() && on_change() {} };
        self.engine.workers.0.spawn(self.closed.clone().run_until_cancelled_owned(watch));
    }

    pub(crate) fn setup(&self) -> Arc<Setup> {
        self.setup.lock().clone()
    }

    /// Unless a survey has ended since `seen` was taken.
    pub(super) fn forget_setup(&self, seen: &Arc<Setup>) {
        let mut setup = self.setup.lock();
        if Arc::ptr_eq(&setup, seen) {
            *setup = Arc::default();
        }
    }

    /// Read once a session, by the first work that needs them.
    pub(super) fn settings(&self) -> &Arc<Settings> {
        self.settings.get_or_init(|| {
            let (settings, mistakes) = Settings::load(&self.host.agent_dir);
            if let Some(mistakes) = mistakes {
                self.engine.notices.warn_once(mistakes);
            }
            Arc::new(settings)
        })
    }

    pub(crate) fn search(&self) -> Search<'_> {
        Search { projects: &self.engine.projects, environment: &self.host.environment, budget: SEARCH_BUDGET }
    }

    /// Looks at the disk again, after something of ours has changed it.
    pub(crate) fn survey_again(&self) {
        let setup = self.setup();
        self.survey(&setup.scope.folder, setup.foreign_tools.clone(), None);
    }

    /// Takes a new snapshot, from files alone.
    pub(super) fn survey(&self, folder: &Path, foreign_tools: Vec<ForeignTool>, moment: Option<Moment>) {
        let earlier = self.setup();
        let settings = self.settings().clone();
        let scope = match moment {
            Some(Moment::Session) => {
                Scope::nearest(folder, Search { budget: STARTUP_SEARCH_BUDGET, ..self.search() })
            }
            _ => Scope::of(folder, self.search()),
        };
        let scope = scope.remembering(&earlier.scope, self.search());
        for project in scope.projects() {
            match scope.problem_of(project) {
                // The hint says that, once for each worktree.
                Some(_) if scope.worktree.is_some() && scope.is_above(project) => {}
                Some(problem) => self.engine.notices.warn_once(problem),
                None if moment == Some(Moment::Session) => {}
                None => project.syncs.follow(&self.host.environment),
            }
        }
        let route = self.host.find_route(&settings);
        match &route {
            Ok(route) if earlier.route.as_ref() == Ok(route) => {}
            Ok(route) => {
                let listed = self.host.cache().catalog(&route.fingerprint).tools;
                let built_in =
                    || route.launcher.chosen_tools().map_or_else(tools::built_in, tools::built_in_among);
                self.toolbox.lock().listed = if listed.is_empty() { built_in() } else { listed }.into();
            }
            Err(error) => self.engine.notices.warn_once(error.to_string()),
        }
        let trusted_folder = (!self.surroundings.lock().is_untrusted).then_some(scope.folder.as_path());
        let rivals = rivals::find(&foreign_tools, &self.host.agent_dir, trusted_folder);
        for advice in &rivals {
            self.engine.notices.warn_once(advice.clone());
        }
        self.leases.release_unusable(&self.host.environment);
        codegraph::database::close_deleted();
        let checkout = self.unindexed_checkout(&scope, moment != Some(Moment::Session));
        *self.setup.lock() = Arc::new(Setup { settings, scope, checkout, route, foreign_tools, rivals });
    }

    /// The tools that the model should have now.
    pub fn tools(&self) -> Vec<OfferedTool> {
        let setup = self.setup();
        self.toolbox.lock().offer(&setup)
    }

    pub fn guidance(&self, active_tools: &[String]) -> Option<String> {
        let setup = self.setup();
        let mut toolbox = self.toolbox.lock();
        toolbox.active = Some(active_tools.into());
        let mut tools = toolbox.in_use(&setup);
        tools.retain(|tool| is_own(tool) || setup.obstacle(&setup.scope).is_none());
        guidance::write(&setup.scope, &tools, setup.settings.edit_notes)
    }

    pub fn footer(&self) -> Option<String> {
        let state = self.engine.jobs.progress().or_else(|| self.setup().in_brief())?;
        Some(format!("codegraph: {state}"))
    }

    /// For each answer, its shorter text or `None`. The answers are read, and the results made, off pi's thread.
    pub fn omit_repeats<Answers: Iterator<Item = SentAnswer> + Send + 'static, Text: Send + 'static>(
        self: &Arc<Self>,
        answers: Answers,
        convert: fn(&str) -> Text,
    ) -> impl Future<Output = Result<Vec<Option<Text>>>> + use<Answers, Text> {
        let session = self.clone();
        self.engine.workers.run(CancellationToken::new(), async move {
            if !session.settings().omit_repeats {
                return Ok(answers.map(|_| None).collect());
            }
            let mut answers: Vec<_> = answers.collect();
            for read in answers.iter_mut().filter(|answer| answer.read_from.is_some()) {
                read.root = session.file_named(&read.root).to_string_lossy().into();
            }
            let shorter = repeats::omit(&answers);
            Ok(shorter.iter().map(|text| text.as_deref().map(convert)).collect())
        })
    }

    /// The file that pi's tools take `typed` for.
    pub(super) fn file_named(&self, typed: &str) -> PathBuf {
        self.setup().scope.join(typed.trim_start_matches('@'), &self.host.environment)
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

    /// Keeps an answer that is too long to send whole, and gives its file.
    pub fn save_answer(&self, text: String) -> impl Future<Output = Result<PathBuf>> + use<> {
        let cache = self.host.cache();
        let save = async move {
            cache.save_answer(&text).map_err(|error| crate::error::Error::Command(error.to_string()))
        };
        self.engine.workers.run(CancellationToken::new(), save)
    }

    /// Cancels the session's calls and gives up its leases. It waits for nothing.
    pub fn close(&self) {
        self.closed.cancel();
        self.leases.release_all();
    }

    /// As [`Self::close`], and keeps no connection for a next session.
    pub fn quit(&self) {
        self.close();
        self.engine.projects.end_lingering();
    }
}
