//! Syncs that we start or follow. They belong to the project, so a call that gives up does not end them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use system::Environment;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::freshness::Freshness;
use crate::index::{Index, SyncLock};
use crate::launcher::Launcher;
use crate::notices::Notices;
use crate::work::Workers;

/// Longer than the sync of any checkout. After it we neither run nor follow one.
const LONGEST_SYNC: Duration = Duration::from_secs(600);
/// Often enough for a footer.
const FOLLOW_POLL: Duration = Duration::from_millis(250);

pub struct Syncs {
    index: Index,
    freshness: Arc<Freshness>,
    workers: Workers,
    notices: Arc<Notices>,
    /// One permit each, held by the work.
    running: Arc<Semaphore>,
    following: Arc<Semaphore>,
    files_under_way: AtomicUsize,
    cancelled: Mutex<CancellationToken>,
}

impl Syncs {
    pub(super) fn new(
        index: Index,
        freshness: Arc<Freshness>,
        workers: Workers,
        notices: Arc<Notices>,
    ) -> Arc<Self> {
        Arc::new(Self {
            index,
            freshness,
            workers,
            notices,
            running: Arc::new(Semaphore::new(1)),
            following: Arc::new(Semaphore::new(1)),
            files_under_way: AtomicUsize::new(0),
            cancelled: Mutex::default(),
        })
    }

    pub fn is_running(&self) -> bool {
        self.running.available_permits() == 0
    }

    pub(super) fn files_under_way(&self) -> usize {
        self.files_under_way.load(Ordering::Relaxed)
    }

    /// Starts `codegraph sync`, unless one of ours is running.
    pub fn start(self: &Arc<Self>, launcher: &Launcher) {
        let Ok(permit) = self.running.clone().try_acquire_owned() else { return };
        let freshness = self.freshness.clone();
        let launcher = launcher.clone();
        self.workers.detach(self.cancelled.lock().clone(), async move {
            // What a failure leaves behind is named by the next look.
            let _ = timeout(LONGEST_SYNC, freshness.sync(&launcher, &CancellationToken::new())).await;
            drop(permit);
        });
    }

    /// Keeps count of the files that are behind, for as long as anybody's sync is under way.
    pub fn follow(self: &Arc<Self>, environment: &Environment) {
        if !self.is_under_way() {
            return self.show(0);
        }
        let mut stamp = self.index.stamp();
        self.count_files(environment);
        let Ok(permit) = self.following.clone().try_acquire_owned() else { return };
        let syncs = self.clone();
        let environment = environment.clone();
        self.workers.detach(self.cancelled.lock().clone(), async move {
            let follow = async {
                while syncs.is_under_way() {
                    if std::mem::replace(&mut stamp, syncs.index.stamp()) != stamp {
                        syncs.count_files(&environment);
                    }
                    sleep(FOLLOW_POLL).await;
                }
            };
            let _ = timeout(LONGEST_SYNC, follow).await;
            drop(permit);
            syncs.show(0);
        });
    }

    fn is_under_way(&self) -> bool {
        self.is_running() || matches!(self.index.sync_lock(), SyncLock::Held(_))
    }

    fn count_files(&self, environment: &Environment) {
        // The last files are in before their edges are, so the count stays until the sync ends.
        if let Ok(files @ 1..) = self.freshness.observe(environment).map(|seen| seen.behind().count()) {
            self.show(files);
        }
    }

    fn show(&self, files: usize) {
        if self.files_under_way.swap(files, Ordering::Relaxed) != files {
            self.notices.changed();
        }
    }

    pub(super) fn stop(&self) {
        std::mem::take(&mut *self.cancelled.lock()).cancel();
        self.show(0);
    }
}
