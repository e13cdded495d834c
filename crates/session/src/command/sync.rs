//! `/codegraph sync`. The daemon takes the same lock for its own syncs, so we wait our turn.

use std::sync::Arc;
use std::time::Duration;

use codegraph::freshness::Observation;
use codegraph::notices::Notice;
use codegraph::projects::Project;
use codegraph::{Index, Launcher, Lock, SyncLock};
use text::{count, display_path, list_at_most};
use tokio::time::{Instant, sleep};

use super::{background, findings};
use crate::error::{Error, Result};
use crate::jobs::Job;
use crate::session::Session;

/// Each loses the race for the lock only if another sync begins within about half a second.
const ATTEMPTS: usize = 5;
/// Longer than a sync after a large checkout.
const LOCK_WAIT: Duration = Duration::from_secs(120);
const LOCK_POLL: Duration = Duration::from_millis(100);
const NAMED_FILES: usize = 5;

pub async fn begin(session: &Arc<Session>, projects: Vec<Arc<Project>>) -> Result<Notice> {
    let launcher = session.setup().route()?.launcher.clone();
    background::start(session, "sync", "Syncing", |job| async move {
        let sync_all = async {
            let mut lines = Vec::new();
            for project in &projects {
                lines.push(sync(project, &launcher, &job).await?);
            }
            Ok(lines.join("\n"))
        };
        job.cancelled.run_until_cancelled(sync_all).await.unwrap_or(Err(Error::Cancelled))
    })
    .await
}

async fn sync(project: &Project, launcher: &Launcher, job: &Job) -> Result<String> {
    let root = display_path(&project.index.root);
    let mut problem = String::new();
    for _ in 0..ATTEMPTS {
        wait_for_lock(&project.index, job).await?;
        job.show("syncing");
        let outcome = project.freshness.sync(launcher, &job.cancelled).await;
        // Look, because older versions report success when they did not get the lock.
        let seen = project.freshness.observe(&launcher.environment);
        let behind: Vec<_> =
            seen.iter().flat_map(Observation::behind).map(|file| file.path.clone()).collect();
        problem = match (seen, outcome) {
            (Ok(seen), Ok(()) | Err(codegraph::Error::Locked)) if behind.is_empty() => {
                return Ok(format!(
                    "The index of {root} is up to date ({}).",
                    count(seen.files.all.len(), "file")
                ));
            }
            (Err(_), Ok(())) => return Ok(format!("codegraph has synced the index of {root}.")),
            (_, Err(error)) => error.to_string(),
            (Ok(_), Ok(())) => format!(
                "It is still behind on {}. Such a file changes all the time, or was edited with its size and time \
                 kept; saving it again mends that.",
                list_at_most(&behind, NAMED_FILES)
            ),
        };
    }
    Err(Error::Command(problem))
}

async fn wait_for_lock(index: &Index, job: &Job) -> Result<()> {
    let give_up = Instant::now() + LOCK_WAIT;
    while let SyncLock::Held(_) = index.sync_lock() {
        if Instant::now() >= give_up {
            return Err(Error::Command(
                "Another codegraph does not let go of the index. Run /codegraph doctor.".into(),
            ));
        }
        job.show("waiting for another sync");
        sleep(LOCK_POLL).await;
    }
    match findings::lock_problem(index, Lock::Sync) {
        Some(problem) if index.sync_lock() == SyncLock::Stale => Err(Error::Command(problem)),
        _ => Ok(()),
    }
}
