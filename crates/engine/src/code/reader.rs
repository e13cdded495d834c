use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use analysis::{Cache, Pace, Workspace};
use codegraph::coverage::Rules;
use codegraph::database::Database;
use codegraph::{Environment, Stamp};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::disk::{Clock, Disk};
use super::walk::{Verdicts, walk};
use crate::files;
use crate::projects::Project;
use crate::work::Workers;

/// After this long without a question, all that was kept is given back.
const IDLE: Duration = Duration::from_secs(120);
/// The rest of a question's time is for judging what was parsed, and for listing the other places as text.
const SHARE_FOR_PARSING: f32 = 0.7;

/// What the questions of one process leave for each other.
pub struct CodeReader {
    cache: Cache,
    verdicts: Mutex<Arc<Verdicts>>,
    /// The files that an index has, though the ignore rules would leave them out: git tracks them.
    tracked: Mutex<Option<(Stamp, Arc<[String]>)>>,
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
            verdicts: Mutex::default(),
            tracked: Mutex::default(),
            questions: AtomicU64::new(0),
            workers,
        })
    }

    fn tracked(&self, project: &Project, walked: &[String]) -> Arc<[String]> {
        let stamp = project.index.stamp();
        if let Some((_, known)) = self.tracked.lock().as_ref().filter(|known| known.0 == stamp) {
            return known.clone();
        }
        let root = &project.index.root;
        let is_plain = |path: &String| {
            files::inside(root, path).is_ok_and(|real| real == root.join(path) && real.is_file())
        };
        let indexed =
            project.read(Database::files).unwrap_or_default().into_iter().map(|file| String::from(file.path));
        let found: Arc<[String]> =
            indexed.filter(|path| walked.binary_search(path).is_err()).filter(is_plain).collect();
        *self.tracked.lock() = Some((stamp, found.clone()));
        found
    }

    fn forget_when_idle(self: &Arc<Self>) {
        let (reader, question) = (self.clone(), self.questions.fetch_add(1, Ordering::Relaxed) + 1);
        self.workers.0.spawn(async move {
            tokio::time::sleep(IDLE).await;
            if reader.questions.load(Ordering::Relaxed) == question {
                tokio::task::spawn_blocking(move || {
                    reader.cache.clear();
                    (*reader.verdicts.lock(), *reader.tracked.lock()) = Default::default();
                    give_back_memory();
                });
            }
        });
    }
}

impl Errand<'_> {
    pub fn ask<T>(&self, project: &Project, question: impl FnOnce(&Workspace) -> T) -> T {
        let (root, reader, began) = (&project.index.root, self.reader, Instant::now());
        let clock = Clock {
            deadlines: Mutex::new((self.deadline, self.deadline)),
            cancelled: self.cancelled.clone(),
        };
        let earlier = reader.verdicts.lock().clone();
        let mut walked =
            walk(root, &Rules::of(root, self.environment), &earlier, &|| clock.pace() == Pace::Stop);
        if walked.is_whole {
            *reader.verdicts.lock() = Arc::new(walked.verdicts);
            walked.paths.sort_unstable();
            let tracked = reader.tracked(project, &walked.paths);
            walked.paths.extend(tracked.iter().filter(|path| files::inside(root, path).is_ok()).cloned());
        }
        let disk = Arc::new(Disk { root: root.clone(), paths: walked.paths, clock });
        let workspace = Workspace::new(disk.clone(), &reader.cache);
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
