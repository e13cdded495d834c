//! A tool call's way: session folder, project, lease, feature.

use std::sync::Arc;
use std::time::{Duration, Instant};

use codegraph::Deadline;
use codegraph::tools::PROJECT_PATH;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::setup::Setup;
use super::state::Session;
use crate::answer::{Answer, Origin};
use crate::code::{Errand, Tree};
use crate::connection::{CodegraphRoute, Health};
use crate::error::{Error, Result};
use crate::features::asking::{self, Call};
use crate::features::show::{self, Request, SHOW};
use crate::features::uses::{self, USES};
use crate::files;
use crate::projects::Project;
use crate::scope::Choice;

/// pi would wait for them anyway. The rest of a call's time is for the index and the answer.
const SHARE_FOR_WRITERS: f32 = 0.5;
/// What models write for an argument that they mean to leave out.
const PLACEHOLDERS: [&str; 6] = ["null", "none", "nil", "undefined", "n/a", "default"];
const MAX_PATH_BYTES: usize = 4096;
/// With the time to word it, an answer from the files comes within 2 s.
const LOOK_UP_LIMIT: Duration = Duration::from_millis(1700);
/// For a very large project, or a very slow disk.
const FIRST_READING_LIMIT: Duration = Duration::from_secs(15);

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
        let own = cancelled.clone();
        let work = async move { session.answer(&tool, arguments, began, own, &on_wait).await };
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
        cancelled: CancellationToken,
        on_wait: &(dyn Fn(String) + Sync),
    ) -> Result<Answer> {
        let setup = self.setup();
        let deadline = Deadline::after(setup.settings.call_timeout);
        let mut arguments =
            if let Value::Object(arguments) = arguments { arguments } else { Default::default() };
        let Choice { project, worktree } = self.choose_project(&setup, arguments.remove(PROJECT_PATH))?;
        let on_wait = |line: String| {
            log::info!("{}: {line}", project.index.root.display());
            on_wait(line);
        };
        let origin = Origin {
            root: &project.index.root,
            worktree: worktree.as_deref(),
            session_folder: &setup.scope.folder,
            began,
        };
        // Our own tools need no index, so in a worktree they read its files.
        let tree = worktree.as_deref().map_or_else(|| Tree::of(&project), Tree::at);
        let from_disk = Origin { root: &tree.root, worktree: None, ..origin };
        if tool == SHOW {
            let request = Request::from_arguments(&arguments)?;
            self.wait_for_writers(&setup, &deadline, &on_wait).await;
            let running = self.writers.running();
            let shown = show::find(&tree, &request, &self.errand(cancelled), &setup.scope.folder);
            return Ok(show::answer(&tree, &request, &shown, from_disk, &running));
        }
        if tool == USES {
            let query = uses::query_from(&arguments)?;
            self.wait_for_writers(&setup, &deadline, &on_wait).await;
            let (errand, running) = (self.errand(cancelled), self.writers.running());
            return Ok(uses::answer(&tree, &query, &errand, from_disk, &running));
        }
        let route = setup.route()?;
        let _lease = self.leases.acquire(&project)?;
        deadline.limit(self.connect(&project, route)).await??;
        self.wait_for_writers(&setup, &deadline, &on_wait).await;
        for path in self.writers.take_written() {
            let path = setup.scope.resolve(&path, &self.host.environment);
            if let Some(path) = path.and_then(|path| files::relative(&project.index.root, &path)) {
                project.freshness.note_written(&path);
            }
        }
        let (is_read_only, offered_tools) = {
            let toolbox = self.toolbox.lock();
            (toolbox.is_read_only(tool), toolbox.in_use(&setup))
        };
        let call = Call {
            route,
            tool,
            arguments: &Value::Object(arguments),
            is_read_only,
            waits_for_edits: setup.settings.wait_for_edits,
            deadline: &deadline,
            origin,
            offered_tools: &offered_tools,
            unfinished_tools: self.writers.running(),
            on_wait: &on_wait,
            errand: self.errand(cancelled),
        };
        asking::answer(&project, call).await
    }

    pub(crate) fn errand(&self, cancelled: CancellationToken) -> Errand<'_> {
        let (reader, environment) = (&self.engine.code, &self.host.environment);
        Errand {
            reader,
            environment,
            cancelled,
            deadline: Instant::now() + FIRST_READING_LIMIT,
            limit: LOOK_UP_LIMIT,
        }
    }

    async fn wait_for_writers(&self, setup: &Setup, deadline: &Deadline, on_wait: &(dyn Fn(String) + Sync)) {
        if let (true, [writer, ..]) = (setup.settings.wait_for_edits, self.writers.running().as_slice()) {
            on_wait(format!("Waiting for {} to finish…", text::one_line(writer)));
            self.writers.wait_until(deadline.share(SHARE_FOR_WRITERS)).await;
        }
    }

    fn choose_project(&self, setup: &Setup, path: Option<Value>) -> Result<Choice> {
        let is_placeholder = |path: &str| {
            let word = path.trim().to_lowercase();
            word.is_empty()
                || (PLACEHOLDERS.contains(&word.as_str()) && !setup.scope.folder.join(path.trim()).exists())
        };
        match path {
            Some(Value::String(path)) if path.len() > MAX_PATH_BYTES => Err(Error::NoProject(
                "projectPath is too long to be a path. Omit it for the current project.".into(),
            )),
            Some(Value::String(path)) if !is_placeholder(&path) => {
                // So that an error also lists the projects that earlier calls have named.
                let mut scope = setup.scope.clone();
                for asked in self.leases.projects() {
                    if !scope.projects().any(|project| Arc::ptr_eq(project, &asked)) {
                        scope.below.push(asked);
                    }
                }
                scope.choose(&path, self.search())
            }
            None | Some(Value::Null | Value::String(_)) => setup.scope.choose_default(self.search()),
            Some(other) => Err(Error::NoProject(format!(
                "projectPath must be one path, not {:.200}.",
                other.to_string()
            ))),
        }
    }

    /// Opens the project's connection, and learns which tools its server has.
    pub(super) async fn connect(&self, project: &Project, route: &CodegraphRoute) -> Result<()> {
        let was_open = matches!(project.connection.health(route), Health::Open(_));
        let via = project.connection.link(route).await?.via();
        if !was_open
            && let Some(advice) =
                via.version().and_then(|version| project.outdated_by(version, &route.launcher))
        {
            self.engine.notices.warn_once(advice);
        }
        if let Some(listed) = project.connection.listed_tools() {
            self.toolbox.lock().listed = listed;
        }
        Ok(())
    }

    /// `parent` is the id of the tool that has called this one, if any.
    pub fn tool_started(&self, id: &str, tool: &str, parent: Option<&str>) {
        if let Some(parent) = parent {
            self.writers.pass_over(parent);
        }
        if !self.toolbox.lock().has_declared(tool) {
            self.writers.start(id, tool);
        }
    }

    pub fn tool_ended(&self, id: &str, tool: &str) {
        self.writers.end(id, tool);
    }

    pub fn tool_finished(&self, tool: &str, path: Option<&str>) {
        if let Some(path) = path {
            self.writers.note_written(tool, path.into());
        }
    }
}
