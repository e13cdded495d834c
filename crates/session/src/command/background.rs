//! Runs a subcommand as the background job, and tells the user how it ended.

use std::sync::Arc;

use codegraph::notices::Notice;
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};
use crate::jobs::Job;
use crate::session::Session;

/// Gives `begun` at once or, where pi would not outlast the job, its outcome.
/// `work` must itself heed the job's cancellation, since it may have something to clear away.
pub async fn start<Work: Future<Output = Result<String>> + Send + 'static>(
    session: &Arc<Session>,
    name: &'static str,
    begun: &str,
    work: impl FnOnce(Arc<Job>) -> Work,
) -> Result<Notice> {
    let job = Arc::new(session.engine.jobs.claim()?);
    let work = work(job.clone());
    let own = session.clone();
    let finish = async move {
        let outcome = work.await;
        own.survey_again();
        drop(job);
        match outcome {
            Ok(text) => Notice::info(text),
            Err(Error::Cancelled) => Notice::info(format!("codegraph {name} was cancelled.")),
            Err(error) => Notice::warning(format!("codegraph {name} failed. {error}")),
        }
    };
    if session.surroundings.lock().is_unattended {
        return Ok(finish.await);
    }
    let notices = session.engine.notices.clone();
    session.engine.workers.detach(CancellationToken::new(), async move { notices.post(finish.await) });
    Ok(Notice::info(format!("{begun} in the background. /codegraph cancel stops it.")))
}
