//! Finds the files that a step has changed: by a snapshot of each tree, and by the paths that tools announce.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use analysis::Unread;
use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::setup::Host;
use crate::changes::git::Traces;
use crate::changes::{Changes, Snapshot};
use crate::code::{CodeReader, Tree, read_file};
use crate::files;

/// A file's times can trail the clock by a tick.
const CLOCK_TICK: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
pub struct Step {
    pub trees: Arc<[Tree]>,
    /// Set when the look before the step has ended.
    pub looked: CancellationToken,
    pub cancelled: CancellationToken,
    /// When its first tool was about to run.
    pub began: Option<Instant>,
    /// When the first one ran that announces no path, if the look had not ended by then.
    pub late_since: Option<SystemTime>,
}

#[derive(Default)]
pub struct Steps {
    pub current: Option<Step>,
    /// That of the latest step, also while it is being judged.
    pub cancelled: CancellationToken,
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
    /// Only if git has run meanwhile.
    pub traces: Option<Traces>,
    /// Files may have changed before the snapshot had reached them.
    pub may_lack_some: bool,
}

impl Snapshots {
    /// Gives, for each tree, the paths that have changed since its last step.
    pub fn look(
        &mut self,
        trees: &[Tree],
        (reader, host): (&Arc<CodeReader>, &Host),
        must_stop: &(dyn Fn() -> bool + Sync),
    ) -> Vec<Vec<String>> {
        self.0
            .retain(|root, (snapshot, _)| trees.iter().any(|it| it.root == *root) && !snapshot.is_wasteful());
        let look = |tree: &Tree| {
            let fresh =
                || (Snapshot::new(reader.lister(&tree.root), host.cache().nameless_file().ok()), None);
            let (snapshot, traces) = self.0.entry(tree.root.clone()).or_insert_with(fresh);
            *traces = Traces::at(&tree.root);
            snapshot.catch_up(tree, &host.environment, must_stop)
        };
        trees.iter().map(look).collect()
    }

    /// `late_since` is when the tools began, if the look before them had not ended by then.
    pub fn changes(
        &mut self,
        tree: &Tree,
        host: &Host,
        late_since: Option<SystemTime>,
        must_stop: &(dyn Fn() -> bool + Sync),
    ) -> Option<Found> {
        let (snapshot, traces) = self.0.get_mut(&tree.root)?;
        let changes = snapshot.changes(tree, &host.environment, must_stop);
        Some(Found {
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

    pub fn take(&self, file: &Path) -> Vec<(PathBuf, Option<Arc<str>>)> {
        self.0.lock().remove_entry(file).into_iter().collect()
    }

    pub fn take_all(&self) -> Vec<(PathBuf, Option<Arc<str>>)> {
        self.0.lock().drain().collect()
    }
}

impl Found {
    pub fn nothing() -> Self {
        Self { changes: Changes::default(), traces: None, may_lack_some: false }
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
    use crate::work::Workers;
    use testing::Scratch;

    #[tokio::test]
    async fn a_write_that_overtakes_the_first_look_is_not_passed_over_in_silence() {
        let scratch = Scratch::new();
        let host = Host {
            agent_dir: scratch.path.join("agent"),
            tether: PathBuf::new(),
            package: None,
            environment: Default::default(),
        };
        let (trees, began) = ([Tree::at(&scratch.path.join("app"))], SystemTime::now());
        let file = scratch.write("app/a.lua", "after");
        let mut snapshots = Snapshots::default();
        snapshots.look(
            &trees,
            (&CodeReader::new(Workers(tokio::runtime::Handle::current())), &host),
            &|| false,
        );
        let mut since = |moment| snapshots.changes(&trees[0], &host, Some(moment), &|| false).unwrap();
        assert!(!since(began + Duration::from_secs(3600)).may_lack_some);
        let mut found = since(began - Duration::from_secs(2));
        assert!(found.may_lack_some && found.changes.is_empty());
        found.add(&trees[0].root, &file, Some("before".into()));
        assert_eq!(&*found.changes.files[0].before, "before");
    }
}
