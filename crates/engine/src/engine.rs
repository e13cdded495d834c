//! What all sessions of one process share.

use std::sync::Arc;

use tokio::runtime::Handle;

use crate::code::CodeReader;
use crate::jobs::Jobs;
use crate::notices::Notices;
use crate::projects::Projects;
use crate::work::Workers;

pub struct Engine {
    pub notices: Arc<Notices>,
    pub(crate) workers: Workers,
    pub(crate) projects: Arc<Projects>,
    pub(crate) code: Arc<CodeReader>,
    pub(crate) jobs: Arc<Jobs>,
}

impl Engine {
    /// The runtime's own threads carry sockets and timers. Its blocking threads do the work.
    pub fn new(runtime: &Handle) -> Arc<Self> {
        let notices = Arc::new(Notices::default());
        let workers = Workers(runtime.clone());
        let projects = Projects::new(workers.clone(), notices.clone());
        Arc::new(Self {
            code: CodeReader::new(workers.clone()),
            jobs: Jobs::new(notices.clone()),
            notices,
            workers,
            projects,
        })
    }

    /// Stops every server and closes every connection.
    pub fn close_all(&self) {
        self.projects.close_all();
    }
}
