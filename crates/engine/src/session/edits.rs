//! A note on one edit, for a host that tells of edits and not of steps. Neither call can fail the edit.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::notes::LIMIT;
use super::state::Session;
use crate::error::Result;
use crate::features::notes::Form;

/// The other edits of a message run at the same time, and may mend what this one breaks.
const WAIT_FOR_OTHER_EDITS: Duration = Duration::from_millis(60);

impl Session {
    pub fn before_edit(self: &Arc<Self>, path: String) -> impl Future<Output = Result<()>> + use<> {
        self.writers.announce_edit();
        let announced = self.announce(path);
        async move {
            announced.await;
            Ok(())
        }
    }

    pub fn after_edit(
        self: &Arc<Self>,
        path: String,
    ) -> impl Future<Output = Result<Option<String>>> + use<> {
        let began = Instant::now();
        self.writers.land_edit();
        let (session, own) = (self.clone(), self.clone());
        let findings = self.within(LIMIT, async move {
            own.writers.wait_for_edits(began + WAIT_FOR_OTHER_EDITS).await;
            let announced =
                own.source_file_named(&path).map(|file| own.announced.take(&file)).unwrap_or_default();
            Some(own.assess_all(Vec::new(), announced, began, own.closed.clone()).await)
        });
        async move {
            let findings = findings.await;
            Ok(session
                .note_on(findings, Form::Edit)
                .filter(|_| !session.closed.is_cancelled())
                .map(|it| it.text))
        }
    }
}
