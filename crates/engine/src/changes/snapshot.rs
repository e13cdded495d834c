//! A tree's source files as they were at the last look. Their texts are kept on disk, so that they cost no memory.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use analysis::{MAX_PARSED_BYTES, Unread, in_parallel, is_code};
use codegraph::Environment;
use parking_lot::Mutex;

use super::set::Changes;
use crate::code::{Lister, Sighting, Tree, hash, read_file};

/// Past this, a changed file is reported as one whose earlier text is not known.
const MAX_KEPT_BYTES: u64 = 512 << 20;
/// With more in texts that have since changed, a fresh start is worth its time.
const MAX_WASTED_BYTES: u64 = 64 << 20;
/// Each thread looks at so many files before it asks for more.
const FILES_AT_ONCE: usize = 128;

pub struct Snapshot {
    lister: Arc<Lister>,
    /// As the lister gave them, to tell cheaply that none has come or gone.
    listed: Arc<[String]>,
    /// In the order of their paths.
    files: Vec<(String, Mutex<Option<Seen>>)>,
    texts: Mutex<Texts>,
    /// When anything in the tree last changed.
    pub last_change: Option<SystemTime>,
}

#[derive(Clone, Copy)]
struct Seen {
    sighting: Sighting,
    hash: u64,
    text: Option<Place>,
}

#[derive(Clone, Copy)]
struct Place {
    start: u64,
    length: u64,
}

struct Texts {
    file: Option<File>,
    length: u64,
}

/// A file that differs from the last look. A new one has no `earlier`.
struct Difference {
    path: String,
    earlier: Option<Seen>,
}

impl Snapshot {
    pub fn new(lister: Arc<Lister>, file: Option<File>) -> Self {
        let texts = Mutex::new(Texts { file, length: 0 });
        Self { lister, listed: Arc::default(), files: Vec::new(), texts, last_change: None }
    }

    pub fn is_wasteful(&self) -> bool {
        let used: u64 =
            self.files.iter().filter_map(|(_, seen)| Some(seen.lock().as_ref()?.text?.length)).sum();
        self.texts.lock().length - used > MAX_WASTED_BYTES
    }

    /// Looks again, and gives the paths that differ.
    pub fn catch_up(&mut self, tree: &Tree, environment: &Environment, must_stop: &MustStop) -> Vec<String> {
        self.look(tree, environment, must_stop).into_iter().map(|it| it.path).collect()
    }

    /// Looks again, and gives what has changed.
    pub fn changes(&mut self, tree: &Tree, environment: &Environment, must_stop: &MustStop) -> Changes {
        let mut changes = Changes::default();
        for Difference { path, earlier } in self.look(tree, environment, must_stop) {
            let before = earlier.map_or(Some(Arc::default()), |seen| self.texts.lock().read(seen.text?));
            changes.add(&path, before, read_file(&tree.root, &path));
        }
        changes
    }

    fn look(&mut self, tree: &Tree, environment: &Environment, must_stop: &MustStop) -> Vec<Difference> {
        let (listing, paths) = self.lister.list(tree, environment, must_stop);
        if listing.is_cut_short {
            return Vec::new();
        }
        let differences = Mutex::new(self.follow(&tree.root, paths));
        let (now, last_change) = (SystemTime::now(), Mutex::new(listing.last_change));
        in_parallel(&self.files.chunks(FILES_AT_ONCE).collect::<Vec<_>>(), |files| {
            let mut latest = None;
            for (path, seen) in files.iter().take_while(|_| !must_stop()) {
                let mut seen = seen.lock();
                let earlier = *seen;
                *seen = self.see(&tree.root, path, earlier, now);
                latest = latest.max(seen.map(|it| it.sighting.changed));
                if seen.map(|it| it.hash) != earlier.map(|it| it.hash) {
                    differences.lock().push(Difference { path: path.clone(), earlier });
                }
            }
            let mut last_change = last_change.lock();
            *last_change = latest.max(*last_change);
        });
        self.last_change = last_change.into_inner();
        let mut differences = differences.into_inner();
        differences.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        differences
    }

    /// Takes over a new list of paths, and gives the files that were deleted. One that is only ignored now was not.
    fn follow(&mut self, root: &Path, paths: Arc<[String]>) -> Vec<Difference> {
        if Arc::ptr_eq(&paths, &self.listed) || paths == self.listed {
            return Vec::new();
        }
        let earlier = std::mem::take(&mut self.files);
        let take =
            |path: &String| earlier[earlier.binary_search_by(|it| it.0.cmp(path)).ok()?].1.lock().take();
        self.files =
            paths.iter().filter(|path| is_code(path)).map(|path| (path.clone(), take(path).into())).collect();
        self.files.sort_by(|a, b| a.0.cmp(&b.0));
        self.listed = paths;
        let is_gone = |path: &str| {
            let error = root.join(path).symlink_metadata().err();
            error.is_some_and(|it| matches!(it.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
        };
        let left = earlier.into_iter().map(|(path, seen)| Difference { path, earlier: seen.into_inner() });
        left.filter(|it| it.earlier.is_some() && is_gone(&it.path)).collect()
    }

    fn see(&self, root: &Path, path: &str, earlier: Option<Seen>, now: SystemTime) -> Option<Seen> {
        let sighting = Sighting::of(&root.join(path), now).ok()?;
        if earlier.is_some_and(|it| it.sighting.stamp() == Some(sighting.marks)) {
            return earlier;
        }
        Some(match read_file(root, path) {
            Err(Unread::NoText) => return None,
            Err(_) => Seen { sighting, hash: sighting.marks, text: None },
            Ok(text) => {
                let hash = hash(&text);
                let kept = earlier.filter(|it| it.hash == hash).map(|it| it.text);
                Seen { sighting, hash, text: kept.unwrap_or_else(|| self.texts.lock().keep(&text)) }
            }
        })
    }
}

type MustStop<'a> = dyn Fn() -> bool + Sync + 'a;

impl Texts {
    fn keep(&mut self, text: &str) -> Option<Place> {
        let place = Place { start: self.length, length: text.len() as u64 };
        let has_room = text.len() <= MAX_PARSED_BYTES && place.start + place.length <= MAX_KEPT_BYTES;
        let file = self.file.as_mut().filter(|_| has_room)?;
        file.seek(SeekFrom::Start(place.start)).and_then(|_| file.write_all(text.as_bytes())).ok()?;
        self.length += place.length;
        Some(place)
    }

    fn read(&mut self, place: Place) -> Option<Arc<str>> {
        let (file, mut bytes) = (self.file.as_mut()?, vec![0; place.length as usize]);
        file.seek(SeekFrom::Start(place.start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        Some(String::from_utf8(bytes).ok()?.into())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use analysis::Gap;
    use proptest::prelude::*;
    use testing::Scratch;

    fn changes(snapshot: &mut Snapshot, scratch: &Scratch) -> Changes {
        snapshot.changes(&Tree::at(&scratch.path), &Environment::default(), &|| false)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..testing::seeded() })]
        #[test]
        fn each_step_gives_exactly_the_files_that_differ_with_both_texts(
            steps in prop::collection::vec(prop::collection::vec(("(a/)?[xy]\\.lua", prop::option::of("[12]")), 0..5), 1..6),
        ) {
            let scratch = Scratch::new();
            let mut snapshot = Snapshot::new(Arc::default(), tempfile::tempfile().ok());
            let mut files = BTreeMap::new();
            for writes in steps {
                let before = files.clone();
                for (path, text) in writes {
                    match &text {
                        Some(text) => drop(scratch.write(&path, text)),
                        None => drop(std::fs::remove_file(scratch.path.join(&path))),
                    }
                    files.insert(path, text);
                }
                let earlier = |path: &String| before.get(path).cloned().flatten();
                let expected = files.iter().filter(|(path, text)| earlier(path) != **text);
                let expected: Vec<_> = expected.map(|(path, text)| (path.clone(), earlier(path).unwrap_or_default(), text.clone())).collect();
                let found = changes(&mut snapshot, &scratch).files.into_iter();
                let found: Vec<_> = found.map(|it| (it.path, it.before.to_string(), it.after.as_deref().map(String::from))).collect();
                prop_assert_eq!(found, expected);
            }
        }
    }

    #[test]
    fn with_nowhere_to_keep_texts_a_change_is_still_reported() {
        let (scratch, mut snapshot) = (Scratch::new(), Snapshot::new(Arc::default(), None));
        scratch.write("a.lua", "1");
        changes(&mut snapshot, &scratch);
        scratch.write("a.lua", "2");
        assert_eq!(
            changes(&mut snapshot, &scratch).coverage.gaps[&Gap::NoEarlierText],
            ["a.lua".into()].into()
        );
    }

    #[test]
    fn a_file_that_is_now_ignored_was_not_deleted() {
        let (scratch, mut snapshot) =
            (Scratch::new(), Snapshot::new(Arc::default(), tempfile::tempfile().ok()));
        scratch.write("a.lua", "1");
        assert!(!changes(&mut snapshot, &scratch).is_empty());
        scratch.write(".gitignore", "a.lua");
        assert!(changes(&mut snapshot, &scratch).is_empty());
    }
}
