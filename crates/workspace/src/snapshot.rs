//! A tree's source files as they were at the last look. Their texts are kept on disk, so that they cost no memory.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use analysis::{MAX_PARSED_BYTES, Unread, in_parallel, is_asset, is_code};
use parking_lot::Mutex;
use system::Environment;

use crate::changes::Changes;
use crate::disk::read_file;
use crate::listing::{Lister, Listing, Paths};
use crate::reader::{CodeReader, MustStop};
use crate::stamp::{Stat, hash};
use crate::tree::Look;

/// Past this, a changed file is reported as one whose earlier text is not known.
const MAX_KEPT_BYTES: u64 = 512 << 20;
/// With more in texts that have since changed, a fresh start is worth its time.
const MAX_WASTED_BYTES: u64 = 64 << 20;
/// Each thread looks at so many files before it asks for more.
const FILES_AT_ONCE: usize = 128;

pub struct Snapshot {
    lister: Arc<Lister>,
    listing: Arc<Listing>,
    /// In the order of their paths.
    files: Vec<(String, Mutex<Option<Seen>>)>,
    /// Those that were deleted, and whose return is therefore news.
    lost_assets: BTreeSet<String>,
    texts: Mutex<Texts>,
    /// When anything in the tree last changed.
    pub last_change: Option<SystemTime>,
}

#[derive(Clone, Copy)]
struct Seen {
    stat: Stat,
    hash: u64,
    text: Option<Extent>,
    /// It is too large or cannot be read, so its text is never kept.
    is_unfit: bool,
}

#[derive(Clone, Copy)]
struct Extent {
    start: u64,
    length: u64,
}

struct Texts {
    file: Option<File>,
    length: u64,
    /// A write has failed, so no other is tried in this look.
    is_full: bool,
}

/// A file that differs from the last look. A new one has no `earlier`.
struct Difference {
    path: String,
    earlier: Option<Seen>,
}

impl Snapshot {
    /// `file` is where the texts are kept, if one could be made.
    pub fn new(reader: &CodeReader, root: &Path, file: Option<File>) -> Self {
        let texts = Mutex::new(Texts { file, length: 0, is_full: false });
        Self {
            lister: reader.lister(root),
            listing: Arc::default(),
            files: Vec::new(),
            lost_assets: BTreeSet::new(),
            texts,
            last_change: None,
        }
    }

    /// After a full disk: the next look tries again to keep the texts that are missing.
    pub fn retry_keeping(&mut self, make_file: impl FnOnce() -> Option<File>) {
        let texts = self.texts.get_mut();
        texts.file = texts.file.take().or_else(make_file);
        texts.is_full = false;
    }

    pub fn is_wasteful(&self) -> bool {
        let used: u64 =
            self.files.iter().filter_map(|(_, seen)| Some(seen.lock().as_ref()?.text?.length)).sum();
        self.texts.lock().length - used > MAX_WASTED_BYTES
    }

    /// Looks again, and gives the paths that differ.
    pub fn catch_up(&mut self, root: &Path, environment: &Environment, must_stop: &MustStop) -> Vec<String> {
        self.look(root, environment, must_stop).into_iter().map(|it| it.path).collect()
    }

    /// Looks again, and gives what has changed.
    pub fn changes(&mut self, root: &Path, environment: &Environment, must_stop: &MustStop) -> Changes {
        let mut changes = Changes::default();
        for Difference { path, earlier } in self.look(root, environment, must_stop) {
            if is_asset(&path) {
                changes.add_asset(&path, !self.lost_assets.contains(&path));
                continue;
            }
            let before = earlier.map_or(Some(Arc::default()), |seen| self.texts.lock().read(seen.text?));
            changes.add(&path, before, read_file(root, &path));
        }
        changes
    }

    pub fn last_look(&self) -> Look {
        let mut files = self.files.iter().peekable();
        let stamp = |path: &String| files.next_if(|it| it.0 == *path)?.1.lock().as_ref()?.stat.stamp();
        Look { stamps: self.listing.paths.code.iter().map(stamp).collect(), listing: self.listing.clone() }
    }

    fn look(&mut self, root: &Path, environment: &Environment, must_stop: &MustStop) -> Vec<Difference> {
        let listing = self.lister.list(root, environment, must_stop);
        if listing.is_cut_short {
            return Vec::new();
        }
        let assets = self.follow_assets(root, &listing.paths);
        let differences =
            Mutex::new(self.follow(root, listing.clone()).into_iter().chain(assets).collect::<Vec<_>>());
        let (now, last_change) = (SystemTime::now(), Mutex::new(listing.last_change));
        in_parallel(&self.files.chunks(FILES_AT_ONCE).collect::<Vec<_>>(), |files| {
            let mut latest = None;
            for (path, seen) in files.iter().take_while(|_| !must_stop()) {
                let mut seen = seen.lock();
                let earlier = *seen;
                *seen = self.see(root, path, earlier, now);
                latest = latest.max(seen.map(|it| it.stat.changed));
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

    fn follow_assets(&mut self, root: &Path, paths: &Paths) -> Vec<Difference> {
        let earlier = &self.listing.paths;
        if Arc::ptr_eq(&paths.others, &earlier.others) {
            return Vec::new();
        }
        let is_listed =
            |path: &String| [&paths.code, &paths.others].iter().any(|it| it.binary_search(path).is_ok());
        let is_lost = |path: &&String| is_asset(path) && !is_listed(path) && is_gone(root, path);
        let lost: BTreeSet<_> =
            earlier.all().filter(is_lost).chain(self.lost_assets.iter().filter(is_lost)).cloned().collect();
        let changed = lost.symmetric_difference(&self.lost_assets);
        let differences = changed.map(|path| Difference { path: path.clone(), earlier: None }).collect();
        self.lost_assets = lost;
        differences
    }

    /// Takes over a new list of paths, and gives the files that were deleted. One that is only ignored now was not.
    fn follow(&mut self, root: &Path, listing: Arc<Listing>) -> Vec<Difference> {
        let paths = listing.paths.code.clone();
        let listed = std::mem::replace(&mut self.listing, listing).paths.code.clone();
        if Arc::ptr_eq(&paths, &listed) || paths == listed {
            return Vec::new();
        }
        let earlier = std::mem::take(&mut self.files);
        let take =
            |path: &String| earlier[earlier.binary_search_by(|it| it.0.cmp(path)).ok()?].1.lock().take();
        self.files =
            paths.iter().filter(|path| is_code(path)).map(|path| (path.clone(), take(path).into())).collect();
        self.files.sort_by(|a, b| a.0.cmp(&b.0));
        let left = earlier.into_iter().map(|(path, seen)| Difference { path, earlier: seen.into_inner() });
        left.filter(|it| it.earlier.is_some() && is_gone(root, &it.path)).collect()
    }

    fn see(&self, root: &Path, path: &str, earlier: Option<Seen>, now: SystemTime) -> Option<Seen> {
        let stat = Stat::of(&root.join(path), now).ok()?;
        let could_be_kept = |it: &Seen| it.text.is_none() && !it.is_unfit && self.texts.lock().has_room();
        if earlier.is_some_and(|it| it.stat.stamp() == Some(stat.fingerprint) && !could_be_kept(&it)) {
            return earlier;
        }
        Some(match read_file(root, path) {
            Err(Unread::NoText) => return None,
            Err(_) => Seen { stat, hash: stat.fingerprint, text: None, is_unfit: true },
            Ok(text) => {
                let (hash, is_unfit) = (hash(&text), text.len() > MAX_PARSED_BYTES);
                let kept = earlier.filter(|it| it.hash == hash).and_then(|it| it.text);
                let text = if is_unfit { None } else { kept.or_else(|| self.texts.lock().keep(&text)) };
                Seen { stat, hash, text, is_unfit }
            }
        })
    }
}

fn is_gone(root: &Path, path: &str) -> bool {
    let error = root.join(path).symlink_metadata().err();
    error.is_some_and(|it| matches!(it.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
}

impl Texts {
    fn has_room(&self) -> bool {
        self.file.is_some() && !self.is_full && self.length < MAX_KEPT_BYTES
    }

    fn keep(&mut self, text: &str) -> Option<Extent> {
        let (extent, has_room) = (Extent { start: self.length, length: text.len() as u64 }, self.has_room());
        let file = self.file.as_mut().filter(|_| has_room)?;
        self.is_full =
            file.seek(SeekFrom::Start(extent.start)).and_then(|_| file.write_all(text.as_bytes())).is_err();
        if self.is_full {
            return None;
        }
        self.length += extent.length;
        Some(extent)
    }

    fn read(&mut self, extent: Extent) -> Option<Arc<str>> {
        let (file, mut bytes) = (self.file.as_mut()?, vec![0; extent.length as usize]);
        file.seek(SeekFrom::Start(extent.start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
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
        snapshot.changes(&scratch.path, &Environment::default(), &|| false)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..testing::seeded() })]
        #[test]
        fn each_step_gives_exactly_the_files_that_differ_with_both_texts(
            steps in prop::collection::vec(prop::collection::vec(("(a/)?[xy]\\.lua", prop::option::of("[12]")), 0..5), 1..6),
        ) {
            let scratch = Scratch::new();
            let mut snapshot = Snapshot::new(&CodeReader::default(), &scratch.path, tempfile::tempfile().ok());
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
        let scratch = Scratch::new();
        let mut snapshot = Snapshot::new(&CodeReader::default(), &scratch.path, None);
        scratch.write("a.lua", "1");
        changes(&mut snapshot, &scratch);
        scratch.write("a.lua", "2");
        assert_eq!(
            changes(&mut snapshot, &scratch).coverage.gaps[&Gap::NoEarlierText],
            ["a.lua".into()].into()
        );
    }

    #[test]
    fn texts_are_kept_again_once_there_is_room() {
        let scratch = Scratch::new();
        let mut snapshot = Snapshot::new(&CodeReader::default(), &scratch.path, None);
        scratch.write("a.lua", "1");
        changes(&mut snapshot, &scratch);
        snapshot.retry_keeping(|| tempfile::tempfile().ok());
        assert!(changes(&mut snapshot, &scratch).is_empty());
        scratch.write("a.lua", "2");
        assert_eq!(&*changes(&mut snapshot, &scratch).files[0].before, "1");
    }

    #[test]
    fn a_file_that_is_now_ignored_was_not_deleted() {
        let scratch = Scratch::new();
        let mut snapshot = Snapshot::new(&CodeReader::default(), &scratch.path, tempfile::tempfile().ok());
        scratch.write("a.lua", "1");
        assert!(!changes(&mut snapshot, &scratch).is_empty());
        scratch.write(".gitignore", "a.lua");
        assert!(changes(&mut snapshot, &scratch).is_empty());
    }
}
