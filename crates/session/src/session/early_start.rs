//! The moments before any call: a look at the disk, and starts that nobody is waiting for.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use codegraph::Deadline;
use codegraph::connection::Health;
use codegraph::projects::Project;
use codegraph::tools::EXPLORE;
use serde_json::json;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::setup::NOT_READ;
use super::state::Session;
use crate::declarations::is_own;
use crate::error::Result;
use crate::notes::Ledger;
use crate::rivals::ForeignTool;
use crate::settings::Moment;

/// A survey takes milliseconds, unless a mount hangs. pi's start and each prompt wait for it.
const SURVEY_LIMIT: Duration = Duration::from_secs(5);
/// A new daemon's query workers are up by then. An earlier query warms only its main thread.
const WARM_UP_DELAY: Duration = Duration::from_millis(2500);
/// Words that most code has, so that every stage of a query runs.
const WARM_UP_QUERY: &str = "main init create get error";

#[derive(Clone, Copy, PartialEq)]
enum Eagerness {
    Connect,
    ConnectAndWarmUp,
}

impl Session {
    /// Decides readiness anew, from files alone. Without a moment it starts nothing.
    pub fn refresh(
        self: &Arc<Self>,
        folder: PathBuf,
        foreign_tools: Vec<ForeignTool>,
        moment: Option<Moment>,
    ) -> impl Future<Output = Result<()>> + use<> {
        let (session, earlier, ended) = (self.clone(), self.setup(), CancellationToken::new());
        let is_stuck = self.overdue.lock().as_ref().is_some_and(|it| it.0 == folder && !it.1.is_cancelled());
        let work = {
            let (session, folder, ending) = (self.clone(), folder.clone(), ended.clone().drop_guard());
            self.engine.workers.run(CancellationToken::new(), async move {
                if moment == Some(Moment::Prompt) {
                    session.writers.forget_running();
                    session.forget_step();
                    session.ledgers.lock().values_mut().for_each(Ledger::begin_prompt);
                }
                if !is_stuck {
                    session.look_around(&folder, foreign_tools, moment);
                }
                drop(ending);
                // Nobody has waited for a survey that was overdue.
                if session.overdue.lock().take_if(|(_, ended)| ended.is_cancelled()).is_some() {
                    session.engine.notices.changed();
                }
                Ok(())
            })
        };
        async move {
            timeout(SURVEY_LIMIT, work).await.unwrap_or_else(|_| {
                *session.overdue.lock() = Some((folder, ended));
                // What was found earlier may be of another folder, or gone.
                session.forget_setup(&earlier);
                session.engine.notices.warn_once(NOT_READ.into());
                Ok(())
            })
        }
    }

    fn look_around(self: &Arc<Self>, folder: &Path, foreign_tools: Vec<ForeignTool>, moment: Option<Moment>) {
        self.survey(folder, foreign_tools, moment);
        // What is said while a session starts is lost when pi draws a resumed one.
        if moment == Some(Moment::Prompt) {
            self.symbols.forget();
            self.mention_init_once();
        }
        if let Some(moment) = moment {
            self.start_if_due(moment);
        }
    }

    /// The model has begun to write a call to `tool`.
    pub fn anticipate(self: &Arc<Self>, tool: &str) {
        self.prepare_step(tool);
        if !is_own(tool)
            && self.toolbox.lock().has_declared(tool)
            && let Some(project) = self.setup().scope.default_project()
        {
            self.start(project, Eagerness::Connect);
        }
    }

    /// Starts early where the settings ask for it, and tries again where a start has failed.
    fn start_if_due(self: &Arc<Self>, moment: Moment) {
        let setup = self.setup();
        for project in setup.scope.usable() {
            let is_default =
                setup.scope.default_project().is_some_and(|default| Arc::ptr_eq(default, project));
            let is_early = is_default && moment >= setup.settings.start;
            match setup.health(project) {
                Health::Idle | Health::Failing(_) if is_early => {
                    self.start(project, Eagerness::ConnectAndWarmUp)
                }
                Health::Failing(_) => self.start(project, Eagerness::Connect),
                _ => {}
            }
        }
    }

    fn start(self: &Arc<Self>, project: &Arc<Project>, eagerness: Eagerness) {
        let session = self.clone();
        let project = project.clone();
        // The connection remembers a failure, for the footer and the next call.
        let start = async move { drop(session.connect_early(&project, eagerness).await) };
        self.engine.workers.detach(self.closed.clone(), start);
    }

    async fn connect_early(&self, project: &Arc<Project>, eagerness: Eagerness) -> Result<()> {
        let setup = self.setup();
        let route = setup.route()?;
        let lease = self.leases.acquire(project)?;
        self.connect(project, route).await?;
        self.engine.notices.changed();
        drop(lease);
        if eagerness == Eagerness::Connect {
            return Ok(());
        }
        tokio::time::sleep(WARM_UP_DELAY).await;
        if project.connection.is_open_and_unused() {
            let _lease = self.leases.acquire(project)?;
            let deadline = Deadline::after(setup.settings.call_timeout);
            project.connection.request(route, EXPLORE, &json!({ "query": WARM_UP_QUERY }), &deadline).await?;
        }
        Ok(())
    }
}
