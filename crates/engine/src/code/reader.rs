use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use analysis::{Cache, Pace, Workspace};
use codegraph::Environment;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tokio_util::sync::CancellationToken;

use super::disk::{Clock, Disk};
use super::tree::{Lister, Tree};
use crate::work::Workers;

/// After this long without a question, all that was kept is given back.
const IDLE: Duration = Duration::from_secs(120);
/// The rest of a question's time is for judging what was parsed, and for listing the other places as text.
const SHARE_FOR_PARSING: f32 = 0.7;

/// What the questions of one process leave for each other.
pub struct CodeReader {
    cache: Cache,
    listers: Mutex<FxHashMap<PathBuf, Arc<Lister>>>,
    questions: AtomicU64,
    workers: Workers,
}

/// One caller's terms.
#[derive(Clone)]
pub struct Errand<'a> {
    pub reader: &'a Arc<CodeReader>,
    pub environment: &'a Environment,
    pub cancelled: CancellationToken,
    /// Reading every file for the first time may take until then.
    pub deadline: Instant,
    /// How long the question itself may take.
    pub limit: Duration,
}

impl CodeReader {
    pub fn new(workers: Workers) -> Arc<Self> {
        Arc::new(Self {
            cache: Cache::default(),
            listers: Mutex::default(),
            questions: AtomicU64::new(0),
            workers,
        })
    }

    /// It is kept for as long as someone holds it.
    pub fn lister(self: &Arc<Self>, root: &Path) -> Arc<Lister> {
        self.listers.lock().entry(root.into()).or_default().clone()
    }

    pub fn forget_when_idle(self: &Arc<Self>) {
        let (reader, question) = (self.clone(), self.questions.fetch_add(1, Ordering::Relaxed) + 1);
        self.workers.0.spawn(async move {
            tokio::time::sleep(IDLE).await;
            if reader.questions.load(Ordering::Relaxed) == question {
                tokio::task::spawn_blocking(move || {
                    reader.cache.clear();
                    reader.listers.lock().retain(|_, lister| Arc::strong_count(lister) > 1);
                    give_back_memory();
                });
            }
        });
    }
}

impl Errand<'_> {
    pub fn ask<T>(&self, tree: &Tree, question: impl FnOnce(&Workspace) -> T) -> T {
        self.ask_after_deleting(tree, &[], question)
    }

    /// With that one file as the whole project, so that no other is read.
    pub fn ask_about<T>(&self, root: &Path, path: &str, question: impl FnOnce(&Workspace) -> T) -> T {
        let disk = Disk {
            root: root.into(),
            paths: [path.into()].into(),
            documents: Arc::default(),
            clock: self.clock(),
        };
        self.reader.forget_when_idle();
        question(&Workspace::new(Arc::new(disk), &self.reader.cache))
    }

    fn clock(&self) -> Clock {
        Clock { deadlines: Mutex::new((self.deadline, self.deadline)), cancelled: self.cancelled.clone() }
    }

    pub fn ask_after_deleting<T>(
        &self,
        tree: &Tree,
        deleted: &[&str],
        question: impl FnOnce(&Workspace) -> T,
    ) -> T {
        let (reader, began) = (self.reader, Instant::now());
        let clock = self.clock();
        let (listing, paths) =
            reader.lister(&tree.root).list(tree, self.environment, &|| clock.pace() == Pace::Stop);
        let disk =
            Arc::new(Disk { root: tree.root.clone(), paths, documents: listing.documents.clone(), clock });
        let workspace = Workspace::after_deleting(disk.clone(), &reader.cache, deleted);
        workspace.read_all();
        // A slow first reading leaves the question half of its time.
        let left = self.limit.saturating_sub(began.elapsed()).max(self.limit / 2);
        let left = left.min(self.deadline.saturating_duration_since(Instant::now()));
        *disk.clock.deadlines.lock() =
            (Instant::now() + left.mul_f32(SHARE_FOR_PARSING), Instant::now() + left);
        let answer = question(&workspace);
        let is_large = workspace.parsed_bytes() > 1 << 20;
        drop(workspace);
        if is_large {
            give_back_memory();
        }
        reader.forget_when_idle();
        answer
    }
}

/// glibc keeps what threads have freed, unless it is asked.
fn give_back_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and locks each arena while it works.
    unsafe {
        nix::libc::malloc_trim(0);
    }
}
