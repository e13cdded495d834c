//! The one background job, an init or a sync. It belongs to the process, so a new session does not end it.

use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};
use crate::notices::{self, Notice};
use crate::runtime::{Locked, blocking};
use crate::session::Session;

static RUNNING: Mutex<Option<Running>> = Mutex::new(None);

struct Running {
    progress: String,
    cancelled: CancellationToken,
}

/// Held by the work. Dropping it frees the place for the next job.
pub struct Job {
    pub cancelled: CancellationToken,
}

impl Job {
    pub fn claim() -> Result<Self> {
        let mut running = RUNNING.locked();
        if running.is_some() {
            return Err(Error::Command(
                "codegraph is already indexing. Wait, or use /codegraph cancel.".into(),
            ));
        }
        let cancelled = CancellationToken::new();
        *running = Some(Running { progress: "indexing".into(), cancelled: cancelled.clone() });
        notices::changed();
        Ok(Self { cancelled })
    }

    pub fn show(&self, step: &str) {
        if let Some(running) = RUNNING.locked().as_mut() {
            running.progress = format!("indexing ({step})");
        }
        notices::changed();
    }

    pub async fn finish(self, name: &str, session: Arc<Session>, outcome: Result<String>) {
        blocking(move || session.relocate()).await;
        drop(self);
        notices::post(match outcome {
            Ok(text) => Notice::info(text),
            Err(Error::Cancelled) => Notice::info(format!("codegraph {name} was cancelled.")),
            Err(error) => Notice::warning(format!("codegraph {name} failed. {error}")),
        });
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        *RUNNING.locked() = None;
    }
}

pub fn progress() -> Option<String> {
    RUNNING.locked().as_ref().map(|running| running.progress.clone())
}

pub fn cancel() -> Notice {
    match RUNNING.locked().as_ref() {
        Some(running) => {
            running.cancelled.cancel();
            Notice::info("Cancelling…")
        }
        None => Notice::info("No init or sync is running."),
    }
}
