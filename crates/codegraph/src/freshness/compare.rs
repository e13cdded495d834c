//! Compares the files that the index holds with those on disk.

use std::fs::{self, DirEntry, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use rustc_hash::FxHashMap;
use system::files::{self, CLOCK_STEP};

use crate::coverage::{Level, Rules, is_never_entered};
use crate::database::IndexedFile;
use crate::hash::{MAX_SOURCE_BYTES, content_hash};

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: String,
    pub change: Change,
    /// When the file last changed, which tells one version of it from the next.
    pub changed_at: Option<SystemTime>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Added,
    Modified,
    Removed,
    /// A link leads it out of the project, where we do not look.
    Outside,
}

/// Answers that are slow to work out: whether a file's text is the indexed one, and whether codegraph
/// takes a path. Each is under a hash of all that it depends on.
pub type Memo = FxHashMap<u64, bool>;

pub struct Comparison {
    pub differences: Vec<Difference>,
    /// False if the time ran out first.
    pub is_complete: bool,
    pub memo: Memo,
}

struct Walk<'a> {
    root: &'a Path,
    indexed: &'a [IndexedFile],
    is_seen: Vec<bool>,
    rules: &'a Rules,
    earlier: &'a Memo,
    deadline: Instant,
    found: Comparison,
}

/// `indexed` is in the order of its paths.
pub fn compare(
    root: &Path,
    indexed: &[IndexedFile],
    rules: &Rules,
    earlier: &Memo,
    deadline: Instant,
) -> Comparison {
    let found = Comparison { differences: Vec::new(), is_complete: true, memo: Memo::default() };
    let mut walk =
        Walk { root, indexed, is_seen: vec![false; indexed.len()], rules, earlier, deadline, found };
    let mut folders = vec![(String::new(), rules.repository_level(root, ""))];
    while let Some((prefix, level)) = folders.pop().filter(|_| walk.has_time()) {
        walk.visit(&prefix, level, &mut folders);
    }
    for (at, file) in indexed.iter().enumerate() {
        if !walk.is_seen[at] && walk.has_time() {
            walk.look_up(file);
        }
    }
    if !walk.found.is_complete {
        walk.found.memo.extend(earlier);
    }
    walk.found.differences.sort_by(|a, b| a.path.cmp(&b.path));
    walk.found
}

impl Walk<'_> {
    fn has_time(&mut self) -> bool {
        self.found.is_complete &= Instant::now() < self.deadline;
        self.found.is_complete
    }

    /// `prefix` is the folder's path with a `/`, and empty for the root.
    fn visit(&mut self, prefix: &str, mut level: Level, folders: &mut Vec<(String, Level)>) {
        let folder = self.root.join(prefix);
        let listing = fs::read_dir(&folder).into_iter().flatten().flatten().take_while(|_| self.has_time());
        let entries: Vec<(String, DirEntry)> =
            listing.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry))).collect();
        let holds = |wanted: &str| !prefix.is_empty() && entries.iter().any(|(name, _)| name == wanted);
        if holds(".git") && files::is_worktree(&folder) {
            return;
        } else if holds(".git") {
            level = self.rules.repository_level(&folder, prefix);
        } else if holds(".gitignore") {
            level = level.with_gitignore(&folder, prefix);
        }
        for (name, entry) in entries {
            let path = [prefix, &name].concat();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if !is_never_entered(&name)
                    && let Some(inner) = self.level_inside(&path, &level)
                {
                    folders.push((path + "/", inner));
                }
            } else if let Ok(at) = self.indexed.binary_search_by(|file| (*file.path).cmp(&path)) {
                // A link is left for `look_up`.
                if let Some(found) = entry.metadata().ok().filter(|found| found.is_file() && self.has_time())
                {
                    self.is_seen[at] = true;
                    self.check(&self.indexed[at], &found);
                }
            } else if self.rules.is_source(&path) {
                self.consider_new(path, &level);
            }
        }
    }

    /// `None` for a folder in which no new file can matter. In one that holds an indexed file, one can.
    fn level_inside(&mut self, path: &str, level: &Level) -> Option<Level> {
        let rules = self.rules;
        if self.remembered((level.fingerprint, path, '/'), || rules.takes_folder(path, level)) {
            return Some(level.clone());
        }
        rules
            .may_include_from(path, level)
            .then(|| level.for_includes())
            .or_else(|| holds_folder(self.indexed, path).then(|| level.clone()))
    }

    fn consider_new(&mut self, path: String, level: &Level) {
        let rules = self.rules;
        if self.remembered((level.fingerprint, &path), || rules.takes_file(&path, level))
            && let Ok(found) = files::inside(self.root, &path).and_then(fs::metadata)
            && found.is_file()
            && found.len() <= MAX_SOURCE_BYTES
        {
            self.note(path, Change::Added, Some(&found));
        }
    }

    /// For a file that the walk did not meet: it is gone, behind a link, or spelled otherwise on disk.
    fn look_up(&mut self, file: &IndexedFile) {
        match files::inside(self.root, &file.path).and_then(fs::metadata) {
            Ok(found) if found.is_file() => self.check(file, &found),
            Err(error) if error.kind() == files::OUTSIDE => {
                self.note(file.path.to_string(), Change::Outside, None)
            }
            _ => self.note(file.path.to_string(), Change::Removed, None),
        }
    }

    fn check(&mut self, file: &IndexedFile, found: &Metadata) {
        let changed = system::platform::change_time(found);
        let looks_untouched = found.len() == file.bytes
            && found.modified().is_ok_and(|modified| milliseconds(modified) == file.modified)
            // An edit can keep the size and the modification time.
            && milliseconds(changed + CLOCK_STEP) < file.indexed;
        if looks_untouched || found.len().min(file.bytes) > MAX_SOURCE_BYTES {
            return;
        }
        let path = self.root.join(&*file.path);
        let has_same_text = || {
            found.len() <= MAX_SOURCE_BYTES
                && fs::read(&path).is_ok_and(|bytes| content_hash(&bytes) == file.hash)
        };
        // codegraph never updates the row of a file that was only touched.
        let is_same = if changed.elapsed().is_ok_and(|age| age > CLOCK_STEP) {
            self.remembered((&file.path, file.hash, changed, found.len()), has_same_text)
        } else {
            has_same_text()
        };
        if !is_same {
            self.note(file.path.to_string(), Change::Modified, Some(found));
        }
    }

    fn remembered(&mut self, key: impl Hash, work_out: impl FnOnce() -> bool) -> bool {
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(key);
        let answer = self.earlier.get(&key).copied().unwrap_or_else(work_out);
        self.found.memo.insert(key, answer);
        answer
    }

    fn note(&mut self, path: String, change: Change, found: Option<&Metadata>) {
        self.found.differences.push(Difference {
            path,
            change,
            changed_at: found.map(system::platform::change_time),
        });
    }
}

fn holds_folder(indexed: &[IndexedFile], folder: &str) -> bool {
    let prefix = format!("{folder}/");
    let first = indexed.partition_point(|file| *file.path < *prefix);
    indexed.get(first).is_some_and(|file| file.path.starts_with(&prefix))
}

fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}
