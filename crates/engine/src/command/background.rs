//! Runs a subcommand as the background job, and tells the user how it ended.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};
use crate::jobs::Job;
use crate::notices::Notice;
use crate::session::Session;

/// `work` must itself heed the job's cancellation, since it may have something to clear away.
pub fn start<Work: Future<Output = Result<String>> + Send + 'static>(
    session: &Arc<Session>,
    name: &'static str,
    work: impl FnOnce(Arc<Job>) -> Work,
) -> Result<()> {
    let job = Arc::new(session.engine.jobs.claim()?);
    let work = work(job.clone());
    let own = session.clone();
    session.engine.workers.detach(CancellationToken::new(), async move {
        let outcome = work.await;
        own.survey_again();
        drop(job);
        own.engine.notices.post(match outcome {
            Ok(text) => Notice::info(text),
            Err(Error::Cancelled) => Notice::info(format!("codegraph {name} was cancelled.")),
            Err(error) => Notice::warning(format!("codegraph {name} failed. {error}")),
        });
    });
    Ok(())
}
