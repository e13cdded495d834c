//! A step is all the tools of one message of the model's. Nothing here can fail one.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;

use super::notes::LIMIT;
use super::state::Session;
use super::watch::Step;
use super::writers::{is_editor, is_reader};
use crate::code::Tree;
use crate::error::Result;
use crate::features::notes::{self, Form, Note};

/// After Esc, this is enough to say which files were not checked.
const TIME_TO_STOP: Duration = Duration::from_millis(200);
/// After this long without a step, the snapshots are given back. A test run may take nearly as long.
const IDLE: Duration = Duration::from_secs(30 * 60);
/// When so many steps in a row could not even list their changes, snapshots cost more than they give.
const MAX_SLOW_STEPS: u32 = 3;
const TOO_SLOW: &str = "This project's files take too long to list, so from now on only the changes that edit and \
    write make get a note. /codegraph check still finds all.";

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
            self.engine.workers.detach(self.closed.clone(), self.clone().look_before(step));
        }
        true
    }

    async fn look_before(self: Arc<Self>, step: Step) {
        let _looked = step.looked.drop_guard();
        let mut snapshots = self.snapshots.lock().await;
        let changed =
            snapshots.look(&step.trees, (&self.engine.code, &self.host), &|| self.closed.is_cancelled());
        for (tree, paths) in step.trees.iter().zip(changed) {
            self.ledgers.lock().entry(tree.root.clone()).or_default().forget(&paths);
        }
    }

    /// `tool` is about to run, with `path` among its arguments.
    pub fn before_tool(
        self: &Arc<Self>,
        tool: &str,
        path: Option<String>,
    ) -> impl Future<Output = Result<()>> + use<> {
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
                let _ =
                    timeout_at(began + LIMIT, step.cancelled.run_until_cancelled(step.looked.cancelled()))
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
        let began = Instant::now();
        let step = self.steps.lock().current.take();
        if step.is_some() {
            self.forget_snapshots_when_idle();
        }
        let (session, announced) = (self.clone(), self.announced.take_all());
        async move {
            let Some(step) = step.filter(|step| step.began.is_some()) else { return Ok(None) };
            let (own, judged, listed) = (session.clone(), step.clone(), CancellationToken::new());
            let (has_listed, given_up) = (listed.clone(), CancellationToken::new());
            let _waiting = given_up.clone().drop_guard();
            let findings = session.within(LIMIT, async move {
                let (step, must_stop) = (judged, || own.closed.is_cancelled());
                step.looked.cancelled().await;
                let mut snapshots = own.snapshots.lock().await;
                // By now the changes may be a later step's, which would then find none.
                if given_up.is_cancelled() {
                    return None;
                }
                let found = |tree: &Tree| {
                    Some((tree.clone(), snapshots.changes(tree, &own.host, step.late_since, &must_stop)?))
                };
                let found = step.trees.iter().filter_map(found).collect();
                drop((snapshots, has_listed.drop_guard()));
                Some(own.assess_all(found, announced, began, step.cancelled).await)
            });
            let findings = tokio::select! {
                findings = findings => findings,
                () = async { step.cancelled.cancelled().await; sleep(TIME_TO_STOP).await } => None,
            };
            if !step.trees.is_empty() && !step.cancelled.is_cancelled() {
                session.count_step(listed.is_cancelled());
            }
            Ok(session.note_on(findings, Form::Step))
        }
    }

    /// Esc: whatever waits for the step stops waiting.
    pub fn cancel_step(&self) {
        self.steps.lock().cancelled.cancel();
    }

    /// One line for the person, if the run has changed files and left sure breaks.
    pub fn after_run(&self) -> Option<String> {
        std::mem::take(&mut *self.has_run_changed_files.lock()).then_some(())?;
        notes::remainder(&self.remaining_breaks())
    }

    pub(super) fn forget_step(&self) {
        self.steps.lock().current = None;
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
        let (snapshots, reader, closed) =
            (self.snapshots.clone(), self.engine.code.clone(), self.closed.clone());
        self.engine.workers.0.spawn(async move {
            if idle.run_until_cancelled(sleep(IDLE)).await.is_some() || closed.is_cancelled() {
                let old = std::mem::take(&mut *snapshots.lock().await);
                tokio::task::spawn_blocking(move || drop(old));
                reader.forget_when_idle();
            }
        });
    }
}
