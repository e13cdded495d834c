//! A tool call's way: session folder, project, lease, MCP, answer.

use std::sync::Arc;
use std::time::Instant;

use serde_json::Value;

use super::{SEARCH, Session, explain_worktree};
use crate::answer::notes::{self, Lag};
use crate::answer::repeats::{self, Sent};
use crate::answer::{Answer, Circumstances};
use crate::catalog::{self, PROJECT_PATH};
use crate::error::{Error, Result};
use crate::freshness::{Activity, Question};
use crate::pool::{Client, Health, Lease, POOL, Purpose};
use crate::project::{Index, Project};
use crate::runtime::{Locked, blocking};

/// pi's own tools that cannot change a file.
const READERS: [&str; 4] = ["read", "grep", "find", "ls"];

impl Session {
    /// The call can be cancelled by `id` from the moment that this returns.
    pub fn call<Show: Fn(String) + Send + Sync>(
        self: &Arc<Self>,
        id: String,
        tool: String,
        arguments: Value,
        show: Show,
    ) -> impl Future<Output = Result<Answer>> + use<Show> {
        let (session, cancelled) = (self.clone(), self.closed.child_token());
        self.state.locked().calls.insert(id.clone(), cancelled.clone());
        async move {
            let answer = cancelled.run_until_cancelled(session.answer(&tool, arguments, &show)).await;
            session.state.locked().calls.remove(&id);
            answer.unwrap_or(Err(Error::Cancelled))
        }
    }

    pub fn cancel(&self, id: &str) {
        if let Some(call) = self.state.locked().calls.get(id) {
            call.cancel();
        }
    }

    async fn answer(
        self: &Arc<Self>,
        tool: &str,
        arguments: Value,
        show: &(dyn Fn(String) + Sync),
    ) -> Result<Answer> {
        let began = Instant::now();
        let mut arguments =
            if let Value::Object(arguments) = arguments { arguments } else { Default::default() };
        let project = self.pick(arguments.remove(PROJECT_PATH)).await?;
        project.worktree.as_deref().into_iter().for_each(explain_worktree);
        let client = self.engage(&project.index)?;
        client.link().await?;
        self.adopt_tools(&client);
        let (is_read_only, activity) = {
            let state = self.state.locked();
            let declared = state.offered.iter().find(|offered| offered.name == tool);
            (declared.is_some_and(catalog::is_read_only), state.activity.clone().filter(Activity::is_recent))
        };
        let (arguments, limit) = (&Value::Object(arguments), self.settings.call_timeout);
        let question = Question { client: &client, tool, arguments, limit, is_read_only };
        let (result, lag) = match self.settings.wait_for_edits && is_read_only {
            true => question.ask_when_fresh(activity, show).await?,
            false => (question.ask().await?, Lag::default()),
        };
        if result.is_error {
            return Err(Error::Tool(result.text));
        }
        let about = Circumstances {
            project: &project,
            session_folder: &self.scope().folder,
            lag,
            is_unsynced: notes::is_unsynced(&result.text)
                || client.health() == Health::Spawned { is_unsynced: true },
            took: began.elapsed(),
        };
        Ok(Answer::new(result.text, &about))
    }

    async fn pick(self: &Arc<Self>, path: Option<Value>) -> Result<Project> {
        let (session, mut scope) = (self.clone(), self.scope());
        match path {
            Some(Value::String(path)) if !path.trim().is_empty() => {
                // So that an error also lists the projects that earlier calls have named.
                for index in self.state.locked().leases.values().map(|lease| lease.target.index.clone()) {
                    if scope.projects.iter().all(|project| project.index != index) {
                        scope.projects.push(Project { index, worktree: None });
                    }
                }
                blocking(move || scope.project_at(&path, &session.environment, SEARCH)).await
            }
            None | Some(Value::Null | Value::String(_)) => scope.default_project(),
            Some(other) => Err(Error::NoProject(format!("projectPath must be one path, not {other}."))),
        }
    }

    /// A lease for one call. The session keeps one of its own until it ends.
    pub fn engage(&self, index: &Index) -> Result<Lease> {
        let target = self.target(index)?;
        let call = POOL.lease(&target, Purpose::Call);
        let mut state = self.state.locked();
        if self.closed.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if !state.leases.get(&index.root).is_some_and(|held| Arc::ptr_eq(held, &call)) {
            state.leases.insert(index.root.clone(), POOL.lease(&target, Purpose::Session));
        }
        Ok(call)
    }

    pub(super) fn adopt_tools(&self, client: &Client) {
        if let Some(listed) = client.listed_tools() {
            self.state.locked().offered = listed;
        }
    }

    pub fn tool_finished(&self, tool: &str, path: Option<&str>) {
        if !READERS.contains(&tool) && !self.state.locked().declared.contains_key(tool) {
            self.note_activity(path);
        }
    }

    pub(super) fn note_activity(&self, written: Option<&str>) {
        let mut state = self.state.locked();
        let written = written.map(|path| state.scope.folder.join(self.environment.expand_home(path)));
        state.activity = Some(Activity::after(state.activity.take(), written));
    }

    pub fn omit_repeats(&self, answers: &[Sent]) -> Vec<Option<String>> {
        if !self.settings.omit_repeats {
            return vec![None; answers.len()];
        }
        let shorter = repeats::omit(answers);
        let saved = |(whole, shorter): (&Sent, &Option<String>)| {
            Some(whole.text.chars().count().saturating_sub(shorter.as_ref()?.chars().count()))
        };
        self.state.locked().characters_saved = answers.iter().zip(&shorter).filter_map(saved).sum();
        shorter
    }

    /// In the latest request to the model.
    pub fn characters_saved(&self) -> usize {
        self.state.locked().characters_saved
    }
}
