//! A tool call's way: session folder, project, lease, feature.

use std::sync::Arc;
use std::time::Instant;

use codegraph::tools::PROJECT_PATH;
use serde_json::Value;

use super::setup::Setup;
use super::state::Session;
use crate::answer::Answer;
use crate::connection::{CodegraphRoute, Deadline};
use crate::error::{Error, Result};
use crate::features::asking::{self, Call};
use crate::freshness::Activity;
use crate::projects::Project;
use crate::scope::{self, Choice};

/// pi's own tools that cannot change a file.
const READERS: [&str; 4] = ["read", "grep", "find", "ls"];

impl Session {
    /// The call can be cancelled by `id` from the moment that this returns.
    pub fn call<OnWait: Fn(String) + Send + Sync + 'static>(
        self: &Arc<Self>,
        id: String,
        tool: String,
        arguments: Value,
        on_wait: OnWait,
    ) -> impl Future<Output = Result<Answer>> + use<OnWait> {
        let began = Instant::now();
        let cancelled = self.closed.child_token();
        self.calls.lock().insert(id.clone(), cancelled.clone());
        let name = format!("call {} of {}", text::one_line(&id), text::one_line(&tool));
        let session = self.clone();
        let work = async move { session.answer(&tool, arguments, began, &on_wait).await };
        let answer = self.engine.workers.run(cancelled, work);
        let session = self.clone();
        async move {
            let answer = answer.await;
            session.calls.lock().remove(&id);
            // An error's text may quote the question or the server, so it stays out of the log.
            let outcome = match &answer {
                Ok(_) => "answered",
                Err(Error::Cancelled) => "cancelled",
                Err(Error::Codegraph(codegraph::Error::Timeout { .. })) => "timed out",
                Err(_) => "failed",
            };
            log::info!("{name}: {outcome} after {} ms", began.elapsed().as_millis());
            answer
        }
    }

    pub fn cancel(&self, id: &str) {
        if let Some(call) = self.calls.lock().get(id) {
            call.cancel();
        }
    }

    async fn answer(
        &self,
        tool: &str,
        arguments: Value,
        began: Instant,
        on_wait: &(dyn Fn(String) + Sync),
    ) -> Result<Answer> {
        let setup = self.setup();
        let deadline = Deadline::after(setup.settings.call_timeout);
        let mut arguments =
            if let Value::Object(arguments) = arguments { arguments } else { Default::default() };
        let Choice { project, worktree } = self.choose_project(&setup, arguments.remove(PROJECT_PATH))?;
        if let Some(worktree) = &worktree {
            self.engine.notices.warn_once(scope::worktree_notice(worktree));
        }
        let route = setup.route()?;
        let _lease = self.leases.acquire(&project)?;
        deadline.limit(self.connect(&project, route)).await??;
        let call = Call {
            route,
            tool,
            arguments: &Value::Object(arguments),
            is_read_only: { self.toolbox.lock().is_read_only(tool) },
            waits_for_edits: setup.settings.wait_for_edits,
            activity: { self.activity.lock().clone().filter(Activity::is_recent) },
            began,
            deadline,
            session_folder: &setup.scope.folder,
            worktree: worktree.as_deref(),
            on_wait: &|line| {
                log::info!("{}: {line}", project.index.root.display());
                on_wait(line);
            },
        };
        asking::answer(&project, call).await
    }

    fn choose_project(&self, setup: &Setup, path: Option<Value>) -> Result<Choice> {
        match path {
            Some(Value::String(path)) if !path.trim().is_empty() => {
                // So that an error also lists the projects that earlier calls have named.
                let mut scope = setup.scope.clone();
                for asked in self.leases.projects() {
                    if !scope.projects.iter().any(|project| Arc::ptr_eq(project, &asked)) {
                        scope.projects.push(asked);
                    }
                }
                scope.choose(&path, self.search())
            }
            None | Some(Value::Null | Value::String(_)) => setup.scope.choose_default(),
            Some(other) => Err(Error::NoProject(format!("projectPath must be one path, not {other}."))),
        }
    }

    /// Opens the project's connection, and learns which tools its server has.
    pub(super) async fn connect(&self, project: &Project, route: &CodegraphRoute) -> Result<()> {
        project.connection.link(route).await?;
        if let Some(listed) = project.connection.listed_tools() {
            self.toolbox.lock().listed = listed;
        }
        Ok(())
    }

    pub fn tool_finished(&self, tool: &str, path: Option<&str>) {
        if !READERS.contains(&tool) && !self.toolbox.lock().has_declared(tool) {
            self.note_activity(path);
        }
    }

    pub(super) fn note_activity(&self, written: Option<&str>) {
        let written =
            written.map(|path| self.setup().scope.folder.join(self.host.environment.expand_home(path)));
        let mut activity = self.activity.lock();
        *activity = Some(Activity::after(activity.take(), written));
    }
}
