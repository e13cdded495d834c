//! Starts that no call is waiting for.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::Session;
use crate::catalog::EXPLORE;
use crate::notices;
use crate::pool::Health;
use crate::project::Index;
use crate::runtime::{Locked, RUNTIME};
use crate::settings::Moment;

/// A new daemon's query workers are up by then. An earlier query warms only its main thread.
const WARM_UP_DELAY: Duration = Duration::from_millis(2500);
/// Words that most code has, so that every stage of a query runs.
const WARM_UP_QUERY: &str = "main init create get error";

impl Session {
    /// The model has begun to write a call to `tool`.
    pub fn anticipate(self: &Arc<Self>, tool: &str) {
        if self.state.locked().declared.contains_key(tool)
            && let Some(project) = self.scope().single()
        {
            self.start(project.index.clone(), false);
        }
    }

    /// Starts early where the settings ask for it, and tries again where a start has failed.
    pub(super) fn start_if_due(self: &Arc<Self>, moment: Moment) {
        let scope = self.scope();
        let is_early = moment >= self.settings.start && scope.single().is_some();
        for index in scope.projects.into_iter().map(|project| project.index) {
            match self.health(&index) {
                Health::Failing(_) => self.start(index, is_early),
                Health::Idle if is_early => self.start(index, true),
                _ => {}
            }
        }
    }

    fn start(self: &Arc<Self>, index: Index, warms_up: bool) {
        let session = self.clone();
        RUNTIME.spawn(self.closed.clone().run_until_cancelled_owned(async move {
            let lease = session.engage(&index).ok()?;
            lease.link().await.ok()?;
            session.adopt_tools(&lease);
            notices::changed();
            let client = warms_up.then(|| Arc::clone(&lease))?;
            drop(lease);
            tokio::time::sleep(WARM_UP_DELAY).await;
            let lease = client.is_open_and_unused().then(|| session.engage(&index).ok())??;
            let query = json!({ "query": WARM_UP_QUERY });
            lease.call(EXPLORE, &query, session.settings.call_timeout, false).await.ok()
        }));
    }
}
