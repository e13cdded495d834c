//! What all sessions of one process share.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use codegraph::notices::Notices;
use codegraph::projects::Projects;
use codegraph::scope::Search;
use codegraph::work::Workers;
use queries::Codebase;
use system::Environment;
use tokio::runtime::Handle;
use workspace::CodeReader;

use crate::index_hints::codebase_indexed_at;
use crate::jobs::Jobs;

/// After this long without a question, all that was kept of the code is given back.
const IDLE: Duration = Duration::from_secs(120);

pub struct Engine {
    pub notices: Arc<Notices>,
    pub(crate) workers: Workers,
    pub(crate) projects: Arc<Projects>,
    pub(crate) code: CodeReader,
    questions: AtomicU64,
    pub(crate) jobs: Arc<Jobs>,
}

impl Engine {
    /// The runtime's own threads carry sockets and timers. Its blocking threads do the work.
    pub fn new(runtime: &Handle) -> Arc<Self> {
        let notices = Arc::new(Notices::default());
        let workers = Workers(runtime.clone());
        let projects = Projects::new(workers.clone(), notices.clone());
        Arc::new(Self {
            code: CodeReader::default(),
            questions: AtomicU64::new(0),
            jobs: Jobs::new(notices.clone()),
            notices,
            workers,
            projects,
        })
    }

    pub(crate) fn forget_code_when_idle(self: &Arc<Self>) {
        let (engine, question) = (self.clone(), self.questions.fetch_add(1, Ordering::Relaxed) + 1);
        self.workers.0.spawn(async move {
            tokio::time::sleep(IDLE).await;
            if engine.questions.load(Ordering::Relaxed) == question {
                tokio::task::spawn_blocking(move || engine.code.forget());
            }
        });
    }

    /// The project whose index is in `root`, if there is one. It starts nothing.
    pub fn codebase_indexed_at(&self, root: &Path, environment: &Environment) -> Option<Codebase> {
        codebase_indexed_at(root, Search { projects: &self.projects, environment, budget: Duration::ZERO })
    }

    /// Stops every server and closes every connection.
    pub fn close_all(&self) {
        self.projects.close_all();
    }
}
