//! Lists the files that are a project's own.

use std::fs;
use std::hash::{BuildHasher, Hash};
use std::path::Path;

use codegraph::coverage::{Rules, is_never_entered};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::files;

/// Whether a path is ignored, under a hash of all that this depends on. Compiling the patterns is the slow part.
pub type Verdicts = FxHashMap<u64, bool>;

pub struct Walked {
    pub paths: Vec<String>,
    pub verdicts: Verdicts,
    /// False if it was stopped.
    pub is_whole: bool,
}

/// Links are not followed: what they lead to is either listed where it is, or outside the project.
pub fn walk(root: &Path, rules: &Rules, earlier: &Verdicts, must_stop: &dyn Fn() -> bool) -> Walked {
    let mut walked = Walked { paths: Vec::new(), verdicts: Verdicts::default(), is_whole: true };
    let mut folders = vec![(String::new(), rules.repository_level(root, ""))];
    while let Some((prefix, mut level)) = folders.pop() {
        let folder = root.join(&prefix);
        if must_stop() {
            walked.is_whole = false;
            break;
        }
        let listing = fs::read_dir(&folder).into_iter().flatten().flatten();
        let entries: Vec<_> = listing
            .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?)))
            .collect();
        let holds = |wanted: &str| !prefix.is_empty() && entries.iter().any(|(name, _)| name == wanted);
        if holds(".git") && files::is_worktree(&folder) || holds("pyvenv.cfg") || holds("CACHEDIR.TAG") {
            continue;
        } else if holds(".git") {
            level = rules.repository_level(&folder, &prefix);
        } else if holds(".gitignore") {
            level = level.with_gitignore(&folder, &prefix);
        }
        for (name, kind) in entries {
            let path = [prefix.as_str(), &name].concat();
            let mut remembered = |decide: &dyn Fn() -> bool| {
                let key = hash((level.fingerprint, &path, kind.is_dir()));
                *walked.verdicts.entry(key).or_insert(earlier.get(&key).copied().unwrap_or_else(decide))
            };
            if kind.is_dir() && !is_never_entered(&name) {
                let is_taken = remembered(&|| rules.may_hold_own_code(&path, &level));
                let inner =
                    if is_taken { Some(level.clone()) } else { rules.level_for_includes(&path, &level) };
                folders.extend(inner.map(|inner| (path + "/", inner)));
            } else if kind.is_file()
                && analysis::may_hold_code(&path)
                && remembered(&|| rules.takes_file(&path, &level))
            {
                walked.paths.push(path);
            }
        }
    }
    walked
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
