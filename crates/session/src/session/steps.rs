//! A step is all the tools of one message of the model's. Nothing here can fail one.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use codegraph::notices::Notice;
use queries::Codebase;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::state::Session;
use super::watch::{Check, Step};
use super::writers::{is_editor, is_reader};
use crate::error::Result;
use crate::notes::{self, Note};

/// How long a step's first tool waits for the files to be taken as they are.
const WAIT_FOR_LOOK: Duration = Duration::from_secs(2);
/// How long the model's next request waits for its note. A later one goes with the next step.
const WAIT_FOR_CHECK: Duration = Duration::from_secs(10);
/// After this long without a step, the snapshots are given back. A test run may take nearly as long.
const IDLE: Duration = Duration::from_secs(30 * 60);
/// When so many steps in a row could not even list their changes, snapshots cost more than they give.
const MAX_SLOW_STEPS: u32 = 3;
const TOO_SLOW: &str = "This project's files take too long to list, so from now on only the changes that edit and \
    write make get a note. /codegraph check still finds all.";
const UNFINISHED: &str = "codegraph: a change could not be checked in time. /codegraph check tries again.";

impl Session {
    /// Begins the look before a step, if `tool` could write and it has not begun.
    pub(super) fn prepare_step(self: &Arc<Self>, tool: &str) -> bool {
        let trees = self.watched_trees();
        if trees.is_empty() || is_reader(tool) || self.toolbox.lock().has_declared(tool) {
            return false;
        }
        let mut steps = self.steps.lock();
        if steps.current.is_none() {
            let trees = if steps.slow_in_a_row < MAX_SLOW_STEPS { trees.into() } else { Arc::default() };
            let step = Step { trees, cancelled: self.closed.child_token(), ..Step::default() };
            steps.idle.cancel();
            (steps.cancelled, steps.current) = (step.cancelled.clone(), Some(step.clone()));
            self.engine
                .workers
                .detach(self.closed.clone(), self.clone().look_before(step, steps.check.clone()));
        }
        true
    }

    async fn look_before(self: Arc<Self>, step: Step, earlier: Option<Check>) {
        let _looked = step.looked.drop_guard();
        // Or the earlier step's changes would be taken for someone else's.
        if let Some(earlier) = earlier {
            earlier.listed.cancelled().await;
        }
        let mut snapshots = self.snapshots.lock().await;
        let changed =
            snapshots.look(&step.trees, (&self.engine.code, &self.host), &|| self.closed.is_cancelled());
        for (tree, paths) in step.trees.iter().zip(changed) {
            self.ledgers.lock().entry(tree.root.clone()).or_default().forget(&paths);
        }
    }

    /// `tool` is about to run, with `path` and `command` among its arguments.
    pub fn before_tool(
        self: &Arc<Self>,
        tool: &str,
        path: Option<String>,
        command: Option<String>,
    ) -> impl Future<Output = Result<()>> + use<> {
        self.steps.lock().commands.get_or_insert_default().extend(command);
        let step = self.prepare_step(tool).then(|| {
            let mut steps = self.steps.lock();
            let step = steps.current.get_or_insert_default();
            (*step.began.get_or_insert_with(Instant::now), step.clone())
        });
        let announced = path.filter(|_| is_editor(tool)).map(|path| self.announce(path));
        let session = self.clone();
        async move {
            let is_announced = announced.is_some();
            if let Some(announced) = announced {
                announced.await;
            }
            if let Some((began, step)) = step {
                let _ = timeout_at(
                    began + WAIT_FOR_LOOK,
                    step.cancelled.run_until_cancelled(step.looked.cancelled()),
                )
                .await;
                if let (false, Some(step)) =
                    (step.looked.is_cancelled() || is_announced, &mut session.steps.lock().current)
                {
                    step.late_since.get_or_insert_with(SystemTime::now);
                }
            }
            Ok(())
        }
    }

    /// All the step's tools have ended.
    pub fn after_step(self: &Arc<Self>) -> impl Future<Output = Result<Option<Note>>> + use<> {
        let (step, commands) = {
            let mut steps = self.steps.lock();
            (steps.current.take(), steps.commands.take())
        };
        if step.is_some() {
            self.forget_snapshots_when_idle();
        }
        let announced = self.announced.take_all();
        let begun =
            step.filter(|step| step.began.is_some()).map(|step| (self.begin_check(&step, announced), step));
        let session = self.clone();
        async move {
            if let Some((check, step)) = begun {
                let _ = timeout(WAIT_FOR_CHECK, step.cancelled.run_until_cancelled(check.ended.cancelled()))
                    .await;
                if !step.trees.is_empty() && !step.cancelled.is_cancelled() {
                    session.count_step(check.listed.is_cancelled());
                }
            }
            // A note after the model's last message would take that one's place in `pi -p`.
            Ok(commands.and_then(|commands| session.take_note(&commands)))
        }
    }

    fn begin_check(self: &Arc<Self>, step: &Step, announced: Vec<(PathBuf, Option<Arc<str>>)>) -> Check {
        let (session, step, check) = (self.clone(), step.clone(), Check::default());
        let earlier = self.steps.lock().check.replace(check.clone());
        let (listing, checking) = (check.listed.clone().drop_guard(), check.ended.clone().drop_guard());
        self.engine.workers.detach(self.closed.clone(), async move {
            let (_checking, must_stop) = (checking, || session.closed.is_cancelled());
            step.looked.cancelled().await;
            let mut snapshots = session.snapshots.lock().await;
            let found = |tree: &Codebase| {
                Some((tree.clone(), snapshots.changes(tree, &session.host, step.late_since, &must_stop)?))
            };
            let found = step.trees.iter().filter_map(found).collect();
            drop((snapshots, listing));
            if let Some(earlier) = earlier {
                earlier.ended.cancelled().await;
            }
            session.assess_all(found, announced);
        });
        check
    }

    /// Esc: whatever waits for the step stops waiting. Its check goes on.
    pub fn cancel_step(&self) {
        self.steps.lock().cancelled.cancel();
    }

    /// One line for the person, if the run has changed files and left sure breaks. While a check is still under way,
    /// the line comes later, as a notice.
    pub fn after_run(self: &Arc<Self>) -> Option<String> {
        let unfinished = self.steps.lock().check.clone().filter(|it| !it.ended.is_cancelled());
        let Some(check) = unfinished else { return self.last_line() };
        let session = self.clone();
        self.engine.workers.0.spawn(self.closed.clone().run_until_cancelled_owned(async move {
            check.ended.cancelled().await;
            session
                .last_line()
                .into_iter()
                .for_each(|line| session.engine.notices.post(Notice::warning(line)));
        }));
        None
    }

    fn last_line(&self) -> Option<String> {
        let is_unfinished = {
            let mut steps = self.steps.lock();
            std::mem::take(&mut steps.has_run_changed_files).then_some(())?;
            std::mem::take(&mut steps.has_unfinished_check)
        };
        notes::remainder(&self.remaining_breaks()).or_else(|| is_unfinished.then(|| UNFINISHED.into()))
    }

    pub(super) fn forget_step(&self) {
        let mut steps = self.steps.lock();
        (steps.current, steps.commands) = (None, None);
        self.announced.take_all();
    }

    fn count_step(&self, has_listed: bool) {
        let mut steps = self.steps.lock();
        steps.slow_in_a_row = if has_listed { 0 } else { steps.slow_in_a_row + 1 };
        if steps.slow_in_a_row == MAX_SLOW_STEPS {
            self.engine.notices.warn_once(TOO_SLOW.into());
        }
    }

    fn forget_snapshots_when_idle(&self) {
        let idle = self.closed.child_token();
        self.steps.lock().idle = idle.clone();
        let (snapshots, engine, closed) = (self.snapshots.clone(), self.engine.clone(), self.closed.clone());
        self.engine.workers.0.spawn(async move {
            if idle.run_until_cancelled(sleep(IDLE)).await.is_some() || closed.is_cancelled() {
                let old = std::mem::take(&mut *snapshots.lock().await);
                tokio::task::spawn_blocking(move || drop(old));
                engine.forget_code_when_idle();
            }
        });
    }
}
