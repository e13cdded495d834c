//! Finds the files that a step has changed: by a snapshot of each tree, and by the paths that tools announce.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use analysis::Unread;
use parking_lot::Mutex;
use queries::Codebase;
use system::files;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use workspace::git::Traces;
use workspace::{Changes, CodeReader, Look, Snapshot, read_file};

use super::setup::Host;

/// A file's times can trail the clock by a tick.
const CLOCK_TICK: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub struct Step {
    pub trees: Arc<[Codebase]>,
    /// Set when the look before the step has ended.
    pub looked: CancellationToken,
    pub cancelled: CancellationToken,
    /// When its first tool was about to run.
    pub began: Option<Instant>,
    /// When the first one ran that announces no path, if the look had not ended by then.
    pub late_since: Option<SystemTime>,
}

/// Each is set when that part of a step's check has ended.
#[derive(Clone, Default)]
pub struct Check {
    pub listed: CancellationToken,
    pub ended: CancellationToken,
}

#[derive(Default)]
pub struct Steps {
    pub current: Option<Step>,
    /// That of the latest step, also while it is being judged.
    pub cancelled: CancellationToken,
    /// The shell commands of the current step, if it has called any tool.
    pub commands: Option<Vec<String>>,
    /// That of the latest step. Each waits for the one before it.
    pub check: Option<Check>,
    pub may_lack_changes: bool,
    pub has_run_changed_files: bool,
    pub has_unfinished_check: bool,
    pub slow_in_a_row: u32,
    /// Cancels the wait for the session to be idle.
    pub idle: CancellationToken,
}

/// The trees as they were before the step.
#[derive(Default)]
pub struct Snapshots(HashMap<PathBuf, (Snapshot, Option<Traces>)>);

/// The files that `edit` and `write` are about to change, each with its text if that can be read.
#[derive(Default)]
pub struct Announced(Mutex<HashMap<PathBuf, Option<Arc<str>>>>);

pub struct Found {
    pub changes: Changes,
    /// Only if something has changed.
    pub look: Option<Arc<Look>>,
    /// Only if git has run meanwhile.
    pub traces: Option<Traces>,
    /// Files may have changed before the snapshot had reached them.
    pub may_lack_some: bool,
}

impl Snapshots {
    /// Gives, for each tree, the paths that have changed since its last step.
    pub fn look(
        &mut self,
        trees: &[Codebase],
        (reader, host): (&CodeReader, &Host),
        must_stop: &(dyn Fn() -> bool + Sync),
    ) -> Vec<Vec<String>> {
        self.0
            .retain(|root, (snapshot, _)| trees.iter().any(|it| it.root == *root) && !snapshot.is_wasteful());
        let look = |tree: &Codebase| {
            let fresh = || (Snapshot::new(reader, &tree.root, None), None);
            let (snapshot, traces) = self.0.entry(tree.root.clone()).or_insert_with(fresh);
            snapshot.retry_keeping(|| host.cache().nameless_file().ok());
            *traces = Traces::at(&tree.root, &host.environment);
            snapshot.catch_up(&tree.root, &host.environment, must_stop)
        };
        trees.iter().map(look).collect()
    }

    /// `late_since` is when the tools began, if the look before them had not ended by then.
    pub fn changes(
        &mut self,
        tree: &Codebase,
        host: &Host,
        late_since: Option<SystemTime>,
        must_stop: &(dyn Fn() -> bool + Sync),
    ) -> Option<Found> {
        let (snapshot, traces) = self.0.get_mut(&tree.root)?;
        let changes = snapshot.changes(&tree.root, &host.environment, must_stop);
        Some(Found {
            look: (!changes.files.is_empty()).then(|| snapshot.last_look().into()),
            changes,
            traces: traces.take().filter(Traces::has_git_run),
            may_lack_some: late_since.is_some_and(|began| snapshot.last_change >= Some(began - CLOCK_TICK)),
        })
    }
}

impl Announced {
    /// Of several edits of one file, the first knows its earlier text.
    pub fn insert(&self, file: PathBuf) {
        let (folder, name) = (file.parent().unwrap_or(&file), file.file_name().unwrap_or_default());
        let text = match read_file(folder, &name.to_string_lossy()) {
            Err(Unread::NoText) => Some(Arc::default()),
            text => text.ok().map(Arc::from),
        };
        self.0.lock().entry(file).or_insert(text);
    }

    pub fn take_all(&self) -> Vec<(PathBuf, Option<Arc<str>>)> {
        self.0.lock().drain().collect()
    }
}

impl Found {
    pub fn nothing() -> Self {
        Self { changes: Changes::default(), look: None, traces: None, may_lack_some: false }
    }

    /// Adds an announced file, unless the snapshot has seen it change.
    pub fn add(&mut self, root: &Path, file: &Path, before: Option<Arc<str>>) {
        let Some(path) = files::relative(root, file).filter(|path| self.changes.paths().all(|it| it != path))
        else {
            return;
        };
        match read_file(root, &path) {
            Err(Unread::NoText) if before.as_deref() == Some("") => {}
            after => self.changes.add(&path, before, after),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use testing::Scratch;

    #[test]
    fn a_write_that_overtakes_the_first_look_is_not_passed_over_in_silence() {
        let scratch = Scratch::new();
        let host = Host {
            agent_dir: scratch.path.join("agent"),
            tether: PathBuf::new(),
            package: None,
            environment: Default::default(),
        };
        let (trees, began) = ([Codebase::at(&scratch.path.join("app"))], SystemTime::now());
        let file = scratch.write("app/a.lua", "after");
        let mut snapshots = Snapshots::default();
        snapshots.look(&trees, (&CodeReader::default(), &host), &|| false);
        let mut since = |moment| snapshots.changes(&trees[0], &host, Some(moment), &|| false).unwrap();
        assert!(!since(began + Duration::from_secs(3600)).may_lack_some);
        let mut found = since(began - Duration::from_secs(2));
        assert!(found.may_lack_some && found.changes.is_empty());
        found.add(&trees[0].root, &file, Some("before".into()));
        assert_eq!(&*found.changes.files[0].before, "before");
    }
}
