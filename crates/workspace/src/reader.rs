//! Puts questions to `analysis` about a tree's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use analysis::{Cache, Coverage, Pace, Workspace};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use system::Environment;

use crate::disk::{Clock, Disk};
use crate::listing::{Lister, Paths};
use crate::tree::Tree;

/// The rest of a question's time is for judging what was parsed, and for listing the other places as text.
const SHARE_FOR_PARSING: f32 = 0.7;

/// After parsing more than this, it is worth the time to give freed memory back to the system.
const MUCH_PARSED_BYTES: usize = 1 << 20;

pub type MustStop<'a> = dyn Fn() -> bool + Sync + 'a;

/// What the questions of one process leave for each other.
#[derive(Default)]
pub struct CodeReader {
    cache: Cache,
    listers: Mutex<FxHashMap<PathBuf, Arc<Lister>>>,
}

/// What one caller reads with, and how long it waits.
#[derive(Clone)]
pub struct ReadContext<'a> {
    pub reader: &'a CodeReader,
    pub environment: &'a Environment,
    pub is_cancelled: Arc<dyn Fn() -> bool + Send + Sync>,
    /// Reading every file for the first time may take until then.
    pub deadline: Instant,
    /// How long the question itself may take.
    pub limit: Duration,
}

impl CodeReader {
    /// It is kept for as long as someone holds it.
    pub(crate) fn lister(&self, root: &Path) -> Arc<Lister> {
        self.listers.lock().entry(root.into()).or_default().clone()
    }

    /// Gives back all that was kept.
    pub fn forget(&self) {
        self.cache.clear();
        self.listers.lock().retain(|_, lister| Arc::strong_count(lister) > 1);
        give_back_memory();
    }
}

impl ReadContext<'_> {
    pub fn ask<T>(&self, tree: &Tree, question: impl FnOnce(&Workspace) -> T) -> T {
        self.ask_after_deleting(tree, &[], question)
    }

    /// With that one file as the whole project, so that no other is read.
    pub fn ask_about<T>(&self, root: &Path, path: &str, question: impl FnOnce(&Workspace) -> T) -> T {
        let disk = Disk {
            tree: Tree::at(root),
            paths: [path.into()].into(),
            others: Arc::default(),
            unlisted: Coverage::default(),
            clock: self.clock(),
            environment: self.environment.clone(),
        };
        question(&Workspace::new(Arc::new(disk), &self.reader.cache))
    }

    fn clock(&self) -> Clock {
        Clock {
            deadlines: Mutex::new((self.deadline, self.deadline)),
            is_cancelled: self.is_cancelled.clone(),
        }
    }

    pub fn ask_after_deleting<T>(
        &self,
        tree: &Tree,
        deleted: &[&str],
        question: impl FnOnce(&Workspace) -> T,
    ) -> T {
        let began = Instant::now();
        let disk = Arc::new(self.disk_of(tree));
        let workspace = Workspace::after_deleting(disk.clone(), &self.reader.cache, deleted);
        workspace.read_all();
        // A slow first reading leaves the question half of its time.
        let left = self.limit.saturating_sub(began.elapsed()).max(self.limit / 2);
        let left = left.min(self.deadline.saturating_duration_since(Instant::now()));
        *disk.clock.deadlines.lock() =
            (Instant::now() + left.mul_f32(SHARE_FOR_PARSING), Instant::now() + left);
        let answer = question(&workspace);
        let is_large = workspace.parsed_bytes() > MUCH_PARSED_BYTES;
        drop(workspace);
        if is_large {
            give_back_memory();
        }
        answer
    }

    fn disk_of(&self, tree: &Tree) -> Disk {
        let clock = self.clock();
        let (Paths { code, others }, unlisted) = match &tree.revision {
            Some(revision) => (Paths::sorted(revision.paths.iter().cloned()), Coverage::default()),
            None => {
                let must_stop = || clock.pace() == Pace::Stop;
                let afresh = || self.reader.lister(&tree.root).list(&tree.root, self.environment, &must_stop);
                let listing = tree.look.as_ref().map_or_else(afresh, |it| it.listing.clone());
                (
                    listing.paths.clone(),
                    Coverage { is_cut_short: listing.is_cut_short, ..listing.coverage.clone() },
                )
            }
        };
        let paths =
            if tree.named.is_empty() { code } else { code.iter().chain(&tree.named).cloned().collect() };
        Disk { tree: tree.clone(), paths, others, unlisted, clock, environment: self.environment.clone() }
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
