//! Waits for the index to equal the disk, and has it synced when the watcher does not.

use std::time::Duration;

use text::{list_at_most, one_line};
use tokio::time::{Instant, sleep};

use super::call::Call;
use crate::database::ReadResult;
use crate::freshness::{Difference, Observation, Situation, Step, next_step};
use crate::index::SyncLock;
use crate::projects::Project;

/// After this, a warning serves the model better than more waiting…
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// …and after this, if nothing has been written to the index meanwhile.
const STALL: Duration = Duration::from_secs(5);
/// The rest of the call's time is for asking.
const SHARE_OF_DEADLINE: f32 = 0.75;
/// A working watcher begins to sync 300 to 400 ms after a change.
const WATCHER_MOMENT: Duration = Duration::from_millis(700);
/// A new server begins to read earlier changes within this.
const CATCH_UP_MOMENT: Duration = Duration::from_secs(2);
/// A sync of ours loses the lock only to one that begins within half a second.
const MAX_SYNCS: usize = 3;
/// Looking at the index's files is three `stat` calls.
const POLL: Duration = Duration::from_millis(10);

pub struct Waiting<'a> {
    project: &'a Project,
    call: &'a Call<'a>,
    began: Instant,
    last_progress: Instant,
    syncs: usize,
    /// An earlier call has waited for the same sync in vain.
    is_hopeless: bool,
}

impl<'a> Waiting<'a> {
    pub fn new(project: &'a Project, call: &'a Call<'a>) -> Self {
        Self {
            project,
            call,
            began: Instant::now(),
            last_progress: Instant::now(),
            syncs: 0,
            is_hopeless: false,
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        let end = (self.began + LONGEST_WAIT).min(self.call.deadline.share(SHARE_OF_DEADLINE));
        !self.call.waits_for_edits
            || self.is_hopeless
            || Instant::now() >= end.min(self.last_progress + STALL)
    }

    /// The last look, which shows what is still behind if the wait was in vain.
    pub async fn until_fresh(&mut self) -> ReadResult<Observation> {
        let Project { index, freshness, syncs, .. } = self.project;
        let launcher = &self.call.route.launcher;
        let mut seen = freshness.observe(&launcher.environment)?;
        self.is_hopeless = freshness.is_stalled(&seen);
        // What changes from now on is no part of this question.
        let mut awaited: Vec<Difference> = seen.behind().cloned().collect();
        let watcher_due = self.watcher_due(&awaited);
        let mut is_shown = false;
        loop {
            let is_behind =
                |file: &Difference| seen.differences.binary_search_by(|now| now.path.cmp(&file.path)).is_ok();
            awaited.retain(|file| is_behind(file) && !freshness.is_excused(&file.path));
            let situation = Situation {
                awaited_files: awaited.len(),
                lock: seen.lock,
                is_halfway: seen.is_halfway,
                is_watcher_late: Instant::now() >= watcher_due,
                is_own_sync_running: syncs.is_running(),
                may_sync: self.syncs < MAX_SYNCS,
                is_out_of_time: self.is_out_of_time(),
            };
            match next_step(situation) {
                Step::Ask => {
                    if self.last_progress.elapsed() >= STALL {
                        freshness.note_stalled(&seen);
                    }
                    return Ok(seen);
                }
                Step::Sync => {
                    self.syncs += 1;
                    syncs.start(launcher);
                    syncs.follow(&launcher.environment);
                }
                Step::Wait => {}
            }
            if !std::mem::replace(&mut is_shown, true) {
                self.show(&awaited);
                syncs.follow(&launcher.environment);
            }
            let was_running = situation.is_own_sync_running || syncs.is_running();
            let stamp = index.stamp();
            sleep(POLL).await;
            if was_running || index.stamp() != stamp {
                self.last_progress = Instant::now();
            }
            // While a sync holds the lock, no look could end the wait.
            let lock = index.sync_lock();
            let has_moved =
                lock != seen.lock || index.stamp() != seen.stamp || was_running != syncs.is_running();
            let is_same_sync = matches!(lock, SyncLock::Held(_)) && lock == seen.lock;
            if (has_moved && !is_same_sync) || self.is_out_of_time() {
                seen = freshness.observe(&launcher.environment)?;
                syncs.follow(&launcher.environment);
            }
        }
    }

    fn watcher_due(&self, behind: &[Difference]) -> Instant {
        let now = Instant::now();
        if behind.is_empty() {
            return now;
        }
        let age =
            |file: &Difference| file.changed_at.and_then(|time| time.elapsed().ok()).unwrap_or_default();
        let mut due = now;
        if self.project.index.is_watched(&self.call.route.launcher.environment) {
            due += WATCHER_MOMENT.saturating_sub(behind.iter().map(age).min().unwrap_or_default());
        }
        if !self.project.index.has_writer_caught_up() {
            due = due.max(self.project.connection.opened() + CATCH_UP_MOMENT);
        }
        due
    }

    fn show(&self, awaited: &[Difference]) {
        let names: Vec<_> = awaited.iter().map(|file| file.path.clone()).collect();
        let what = if names.is_empty() { "recent edits".into() } else { one_line(&list_at_most(&names, 3)) };
        (self.call.on_wait)(format!("Waiting for the index to take in {what}…"));
    }
}
