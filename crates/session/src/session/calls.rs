//! A tool call's way: session folder, project, lease, feature.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use codegraph::Deadline;
use codegraph::connection::{CodegraphRoute, Health};
use codegraph::explore::{self, Call};
use codegraph::projects::Project;
use codegraph::scope::Scope;
use codegraph::tools::PROJECT_PATH;
use queries::{Codebase, show, uses};
use serde_json::Value;
use system::files;
use text::answer::{Answer, Origin};
use tokio_util::sync::CancellationToken;
use workspace::ReadContext;

use super::setup::Setup;
use super::state::Session;
use crate::declarations::{self, SHOW, USES};
use crate::error::{Error, Result, from_question};
use crate::index_hints::codebase_of;
use crate::project_files::FilesOnDisk;

/// pi would wait for them anyway. The rest of a call's time is for the index and the answer.
const SHARE_FOR_WRITERS: f32 = 0.5;
/// What models write for an argument that they mean to leave out.
const PLACEHOLDERS: [&str; 6] = ["null", "none", "nil", "undefined", "n/a", "default"];
const MAX_PATH_BYTES: usize = 4096;
/// A model's turn takes longer than a search, and an unfinished answer sends it back to grep.
const LOOK_UP_LIMIT: Duration = Duration::from_secs(30);
/// For a search that nobody has asked for, such as the one behind a remark on explore's answer.
const ASIDE_LIMIT: Duration = Duration::from_millis(1700);
/// A quicker look-up shows no line of progress.
const SILENT_TIME: Duration = Duration::from_secs(1);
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
                Err(Error::Timeout { .. }) => "timed out",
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
        let path = self.project_path(&setup, arguments.remove(PROJECT_PATH))?;
        if tool == SHOW || tool == USES {
            let tree = self.choose_codebase(&setup, path.as_deref())?;
            let origin = Origin { root: &tree.root, session_folder: &setup.scope.folder, began };
            let ready = async {
                self.wait_for_writers(&setup, &deadline, on_wait).await;
                (self.patient_context(cancelled), self.writers.running())
            };
            if tool == SHOW {
                let request = declarations::show_request(&arguments).map_err(from_question)?;
                let (context, running) = ready.await;
                let shown =
                    with_progress(on_wait, || show::find(&tree, &request, &context, &setup.scope.folder));
                return Ok(show::answer(&tree, &request, &shown, origin, &running));
            }
            let query = declarations::uses_query(&arguments).map_err(from_question)?;
            let (context, running) = ready.await;
            return Ok(with_progress(on_wait, || uses::answer(&tree, &query, &context, origin, &running)));
        }
        let project = self.choose_project(&setup, path.as_deref())?;
        let on_wait = |line: String| {
            log::info!("{}: {line}", project.index.root.display());
            on_wait(line);
        };
        let origin = Origin { root: &project.index.root, session_folder: &setup.scope.folder, began };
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
            files: &FilesOnDisk { root: &project.index.root, context: self.read_context(cancelled) },
        };
        explore::answer(&project, call).await
    }

    pub(crate) fn read_context(&self, cancelled: CancellationToken) -> ReadContext<'_> {
        self.engine.forget_code_when_idle();
        let (reader, environment) = (&self.engine.code, &self.host.environment);
        ReadContext {
            reader,
            environment,
            is_cancelled: Arc::new(move || cancelled.is_cancelled()),
            deadline: Instant::now() + FIRST_READING_LIMIT,
            limit: ASIDE_LIMIT,
        }
    }

    /// For a question that the model or the person has asked.
    pub(crate) fn patient_context(&self, cancelled: CancellationToken) -> ReadContext<'_> {
        let limit = LOOK_UP_LIMIT.min(self.setup().settings.call_timeout);
        ReadContext { deadline: Instant::now() + limit, limit, ..self.read_context(cancelled) }
    }

    async fn wait_for_writers(&self, setup: &Setup, deadline: &Deadline, on_wait: &(dyn Fn(String) + Sync)) {
        if let (true, [writer, ..]) = (setup.settings.wait_for_edits, self.writers.running().as_slice()) {
            on_wait(format!("Waiting for {} to finish…", text::one_line(writer)));
            self.writers.wait_until(deadline.share(SHARE_FOR_WRITERS)).await;
        }
    }

    /// `None` if the call names no project.
    fn project_path(&self, setup: &Setup, path: Option<Value>) -> Result<Option<String>> {
        let is_placeholder = |path: &str| {
            let word = path.trim().to_lowercase();
            word.is_empty()
                || (PLACEHOLDERS.contains(&word.as_str()) && !setup.scope.folder.join(path.trim()).exists())
        };
        match path {
            Some(Value::String(path)) if path.len() > MAX_PATH_BYTES => Err(Error::NoProject(
                "projectPath is too long to be a path. Omit it for the current project.".into(),
            )),
            Some(Value::String(path)) if !is_placeholder(&path) => Ok(Some(path)),
            None | Some(Value::Null | Value::String(_)) => Ok(None),
            Some(other) => Err(Error::NoProject(format!(
                "projectPath must be one path, not {:.200}.",
                other.to_string()
            ))),
        }
    }

    fn choose_project(&self, setup: &Setup, path: Option<&str>) -> Result<Arc<Project>> {
        let Some(path) = path else { return setup.scope.choose_default(self.search()) };
        // So that an error also lists the projects that earlier calls have named.
        let mut scope = setup.scope.clone();
        for asked in self.leases.projects() {
            if !scope.projects().any(|project| Arc::ptr_eq(project, &asked)) {
                scope.below.push(asked);
            }
        }
        scope.choose(path, self.search())
    }

    /// Our own tools need no index, so where there is none they read the checkout's files.
    fn choose_codebase(&self, setup: &Setup, path: Option<&str>) -> Result<Codebase> {
        let checkout = match path {
            None => setup.checkout.clone(),
            Some(path) => (setup.scope.resolve(path, &self.host.environment))
                .and_then(|it| self.unindexed_checkout(&Scope::nearest(&it, self.search()), true)),
        };
        if let Some(root) = checkout {
            return Ok(Codebase::at(&root));
        }
        match (self.choose_project(setup, path), path) {
            // With no index anywhere, the usual error would speak of one.
            (Err(_), Some(path)) if setup.scope.projects().next().is_none() => Err(Error::NoProject(
                format!("{:.200} is in no project. Omit projectPath for this one.", text::one_line(path)),
            )),
            (project, _) => Ok(codebase_of(&project?)),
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

/// Shows a line for as long as `search` is slow.
fn with_progress<T>(on_wait: &(dyn Fn(String) + Sync), search: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    thread::scope(|scope| {
        let (_searching, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(SILENT_TIME) == Err(mpsc::RecvTimeoutError::Timeout) {
                on_wait(format!("Searching the project, {} s so far…", began.elapsed().as_secs()));
            }
        });
        search()
    })
}
