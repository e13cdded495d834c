//! `/codegraph sync`. The daemon takes the same lock for its own syncs, so we wait our turn.

use std::sync::Arc;
use std::time::Duration;

use codegraph::cli::{self, Status};
use codegraph::{Index, Launcher, Lock};
use text::{count, display_path};
use tokio::time::{Instant, sleep};

use super::background;
use crate::error::{Error, Result};
use crate::jobs::Job;
use crate::notices::Notice;
use crate::projects::Project;
use crate::session::Session;

/// Each loses the race for the lock only if another sync begins within about half a second.
const ATTEMPTS: usize = 5;
/// Longer than a sync after a large checkout.
const LOCK_WAIT: Duration = Duration::from_secs(120);
const LOCK_POLL: Duration = Duration::from_millis(100);

pub fn begin(session: &Arc<Session>, projects: Vec<Arc<Project>>) -> Result<Notice> {
    let launcher = session.setup().route()?.launcher.clone();
    background::start(session, "sync", |job| async move {
        let sync_all = async {
            let mut lines = Vec::new();
            for project in &projects {
                lines.push(sync(&project.index, &launcher, &job).await?);
            }
            Ok(lines.join("\n"))
        };
        job.cancelled.run_until_cancelled(sync_all).await.unwrap_or(Err(Error::Cancelled))
    })?;
    Ok(Notice::info("Syncing in the background. /codegraph cancel stops it."))
}

async fn sync(index: &Index, launcher: &Launcher, job: &Job) -> Result<String> {
    let mut problem = String::new();
    for _ in 0..ATTEMPTS {
        wait_for_lock(index, job).await?;
        job.show("syncing");
        let outcome = cli::sync(launcher, index, &job.cancelled).await;
        // Ask, because older versions report success when they did not get the lock.
        let status = Status::of(index, launcher).await?;
        problem = match (status.files_behind(), outcome) {
            (0, _) => {
                return Ok(format!(
                    "The index of {} is up to date ({}).",
                    display_path(&index.root),
                    count(status.file_count, "file")
                ));
            }
            (_, Err(error)) => error.to_string(),
            (behind, Ok(_)) => format!(
                "It is still behind on {}, which may be changing all the time.",
                count(behind, "file")
            ),
        };
    }
    Err(Error::Command(problem))
}

async fn wait_for_lock(index: &Index, job: &Job) -> Result<()> {
    let give_up = Instant::now() + LOCK_WAIT;
    while index.holder(Lock::Sync).is_some() {
        if Instant::now() >= give_up {
            return Err(Error::Command(
                "Another codegraph does not let go of the index. Run /codegraph doctor.".into(),
            ));
        }
        job.show("waiting for another sync");
        sleep(LOCK_POLL).await;
    }
    Ok(())
}
