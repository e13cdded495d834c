//! The one background job, an init or a sync. It belongs to the process, so a new session does not end it.

use std::sync::Arc;

use codegraph::notices::Notices;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};

pub struct Jobs {
    running: Mutex<Option<Running>>,
    notices: Arc<Notices>,
}

struct Running {
    progress: String,
    cancelled: CancellationToken,
}

impl Jobs {
    pub fn new(notices: Arc<Notices>) -> Arc<Self> {
        Arc::new(Self { running: Mutex::default(), notices })
    }

    pub fn claim(self: &Arc<Self>) -> Result<Job> {
        let mut running = self.running.lock();
        if running.is_some() {
            return Err(Error::Command(
                "codegraph is already indexing. Wait, or use /codegraph cancel.".into(),
            ));
        }
        let cancelled = CancellationToken::new();
        *running = Some(Running { progress: "indexing".into(), cancelled: cancelled.clone() });
        self.notices.changed();
        Ok(Job { jobs: self.clone(), cancelled })
    }

    pub fn progress(&self) -> Option<String> {
        self.running.lock().as_ref().map(|running| running.progress.clone())
    }

    /// Returns whether there was a job.
    pub fn cancel(&self) -> bool {
        let Some(running) = &*self.running.lock() else { return false };
        running.cancelled.cancel();
        true
    }
}

/// Held by the work. Dropping it frees the place for the next job.
pub struct Job {
    jobs: Arc<Jobs>,
    pub cancelled: CancellationToken,
}

impl Job {
    pub fn show(&self, step: &str) {
        if let Some(running) = self.jobs.running.lock().as_mut() {
            running.progress = format!("indexing ({step})");
        }
        self.jobs.notices.changed();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        *self.jobs.running.lock() = None;
        self.jobs.notices.changed();
    }
}
