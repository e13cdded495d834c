//! Looks at one project's index and files, and remembers what makes the next look cheap.

use std::hash::BuildHasher;
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use system::Environment;
use system::files::CLOCK_STEP;
use tokio_util::sync::CancellationToken;

use super::compare::{self, Change, Difference, Memo};
use super::excuses::Excuses;
use crate::cli;
use crate::coverage::Rules;
use crate::database::{Database, IndexedFile, ReadResult};
use crate::index::{Index, Stamp, SyncLock};
use crate::launcher::Launcher;

/// Enough for some hundred thousand files. Past it, the answer says that the look was cut short.
const LOOK_LIMIT: Duration = Duration::from_secs(2);

pub struct Freshness {
    index: Index,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    files: Option<(Stamp, Arc<IndexedFiles>)>,
    memo: Arc<Memo>,
    excuses: Excuses,
    /// The index's fingerprint when it was last seen with no sync under way.
    whole: Option<u64>,
    /// A sync that a call has waited for in vain, and how far it had come.
    stalled: Option<(SyncLock, u64)>,
}

pub struct IndexedFiles {
    /// In the order of their paths.
    pub all: Vec<IndexedFile>,
    pub fingerprint: u64,
}

pub struct Observation {
    pub stamp: Stamp,
    pub files: Arc<IndexedFiles>,
    /// In the order of their paths.
    pub differences: Vec<Difference>,
    /// False if the look was cut short.
    pub is_complete: bool,
    pub lock: SyncLock,
    /// A sync has changed the index and not ended, so symbols and edges may be missing.
    pub is_halfway: bool,
}

impl Observation {
    pub fn behind(&self) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(|difference| difference.change != Change::Outside)
    }
}

impl Freshness {
    pub fn new(index: Index) -> Self {
        Self { index, memory: Mutex::default() }
    }

    pub fn observe(&self, environment: &Environment) -> ReadResult<Observation> {
        self.observe_within(LOOK_LIMIT, environment)
    }

    pub fn observe_within(&self, limit: Duration, environment: &Environment) -> ReadResult<Observation> {
        let deadline = Instant::now() + limit;
        let stamp = self.index.stamp();
        let files = self.indexed_files(stamp)?;
        // After the files: if it is free now, the sync that wrote them has ended.
        let lock = self.index.sync_lock();
        let rules = Rules::of(&self.index.root, environment);
        let earlier = self.memory.lock().memo.clone();
        let mut found = compare::compare(&self.index.root, &files.all, &rules, &earlier, deadline);
        let mut memory = self.memory.lock();
        memory.memo = Arc::new(mem::take(&mut found.memo));
        memory.excuses.sift(&mut found.differences);
        if matches!(lock, SyncLock::Free | SyncLock::Stale) {
            memory.whole = Some(files.fingerprint);
        }
        let is_halfway = memory.whole != Some(files.fingerprint);
        Ok(Observation {
            stamp,
            files,
            differences: found.differences,
            is_complete: found.is_complete,
            lock,
            is_halfway,
        })
    }

    fn indexed_files(&self, stamp: Stamp) -> ReadResult<Arc<IndexedFiles>> {
        if let Some((known, files)) = &self.memory.lock().files
            && *known == stamp
        {
            return Ok(files.clone());
        }
        let is_stamp_final =
            stamp.last_write().is_some_and(|time| time.elapsed().is_ok_and(|age| age > CLOCK_STEP));
        let all = Database::read(&self.index, LOOK_LIMIT, Database::files)?;
        let files = Arc::new(IndexedFiles { fingerprint: FxBuildHasher.hash_one(&all), all });
        self.memory.lock().files = is_stamp_final.then(|| (stamp, files.clone()));
        Ok(files)
    }

    /// Runs `codegraph sync`, and learns from what is still behind.
    pub async fn sync(&self, launcher: &Launcher, cancelled: &CancellationToken) -> crate::error::Result<()> {
        let before = self.observe(&launcher.environment);
        let began = Instant::now();
        let outcome = cli::sync(launcher, &self.index, cancelled).await;
        let verdict = if outcome.is_ok() { "ended" } else { "failed" };
        log::info!(
            "{}: our sync {verdict} after {} ms",
            self.index.root.display(),
            began.elapsed().as_millis()
        );
        if !matches!(outcome, Err(crate::error::Error::Locked | crate::error::Error::Cancelled))
            && let (Ok(before), Ok(after)) = (before, self.observe(&launcher.environment))
        {
            // If the lock is taken, an older codegraph may have reported a sync that it did not make.
            let has_succeeded = outcome.is_ok() && after.lock == SyncLock::Free;
            self.memory.lock().excuses.learn(&before.differences, &after.differences, has_succeeded);
        }
        outcome
    }

    pub fn is_excused(&self, path: &str) -> bool {
        self.memory.lock().excuses.covers(path)
    }

    pub fn note_written(&self, path: &str) {
        self.memory.lock().excuses.forget_restless(path);
    }

    pub fn note_stalled(&self, seen: &Observation) {
        self.memory.lock().stalled =
            matches!(seen.lock, SyncLock::Held(_)).then_some((seen.lock, seen.files.fingerprint));
    }

    pub fn is_stalled(&self, seen: &Observation) -> bool {
        self.memory.lock().stalled == Some((seen.lock, seen.files.fingerprint))
    }
}
