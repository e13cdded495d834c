//! Lists the files that are a project's own. A folder that has not changed since the last time is not read again.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use codegraph::coverage::{Level, Rules, is_never_entered};
use rustc_hash::FxHashMap;

use super::disk::{Sighting, hash};
use crate::files;

#[derive(Default)]
pub struct Listing {
    /// Sorted.
    pub paths: Arc<[String]>,
    /// Prose, which is not among them.
    pub documents: Arc<[String]>,
    /// The git repositories below the root, each with a `/` at its end.
    pub repositories: Vec<String>,
    /// When a file last came or went.
    pub last_change: Option<SystemTime>,
    pub is_cut_short: bool,
    folders: FxHashMap<Arc<str>, Folder>,
}

#[derive(Clone)]
struct Folder {
    stamp: Option<u64>,
    entries: Arc<Entries>,
    choice: Arc<Choice>,
}

#[derive(Hash)]
struct Entries {
    folders: Vec<String>,
    files: Vec<String>,
    has_git: bool,
    has_gitignore: bool,
    /// Another checkout, an environment or a cache.
    is_foreign: bool,
}

/// What the rules take of a folder. Compiling their patterns is the slow part.
struct Choice {
    /// A hash of all that it depends on.
    key: u64,
    files: Vec<String>,
    /// Each with whether it is taken whole, or only searched for what `include` names.
    folders: Vec<(Arc<str>, bool)>,
}

impl Listing {
    /// Links are not followed: what they lead to is either listed where it is, or outside the project.
    pub fn of(root: &Path, rules: &Rules, earlier: &Self, must_stop: &dyn Fn() -> bool) -> Self {
        let mut listing = Self::default();
        listing.folders.reserve(earlier.folders.len());
        let (mut is_as_earlier, now) = (true, SystemTime::now());
        let mut open: Vec<(Arc<str>, _)> = vec![("".into(), rules.repository_level(root, ""))];
        while let Some((prefix, mut level)) = open.pop() {
            if must_stop() {
                listing.is_cut_short = true;
                break;
            }
            let (place, known) = (root.join(prefix.trim_end_matches('/')), earlier.folders.get(&prefix));
            let Some(seen) = Sighting::of(&place, now).ok().filter(|it| it.is_folder) else { continue };
            listing.last_change = listing.last_change.max(Some(seen.changed));
            let unchanged = known.filter(|known| known.stamp.is_some() && known.stamp == seen.stamp());
            let entries = unchanged
                .map_or_else(|| Arc::new(Entries::of(&place, &prefix)), |known| known.entries.clone());
            if entries.has_git && !entries.is_foreign {
                level = rules.repository_level(&place, &prefix);
                listing.repositories.push(prefix.to_string());
            } else if entries.has_gitignore {
                level = level.with_gitignore(&place, &prefix);
            }
            let key = hash((level.fingerprint, &entries));
            let choice = known.map(|known| known.choice.clone()).filter(|choice| choice.key == key);
            is_as_earlier &= choice.is_some();
            let choice =
                choice.unwrap_or_else(|| Arc::new(Choice::of(key, &prefix, &entries, rules, &level)));
            for (inner, is_taken) in &choice.folders {
                open.push((inner.clone(), if *is_taken { level.clone() } else { level.for_includes() }));
            }
            listing.folders.insert(prefix, Folder { stamp: seen.stamp(), entries, choice });
        }
        (listing.paths, listing.documents) =
            if is_as_earlier && listing.folders.len() == earlier.folders.len() {
                (earlier.paths.clone(), earlier.documents.clone())
            } else {
                let all = listing.folders.values().flat_map(|it| &it.choice.files).cloned();
                let (mut paths, documents): (Vec<_>, Vec<_>) =
                    all.partition(|path| analysis::may_hold_code(path));
                paths.sort_unstable();
                (paths.into(), documents.into())
            };
        listing
    }
}

impl Entries {
    fn of(place: &Path, prefix: &str) -> Self {
        let found = fs::read_dir(place).into_iter().flatten().flatten();
        let mut found: Vec<_> = found
            .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?)))
            .collect();
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let holds = |wanted: &str| !prefix.is_empty() && found.iter().any(|(name, _)| name == wanted);
        let names = |is_wanted: fn(&str, &fs::FileType) -> bool| {
            found.iter().filter(|(name, kind)| is_wanted(name, kind)).map(|(name, _)| name.clone()).collect()
        };
        Self {
            folders: names(|name, kind| kind.is_dir() && !is_never_entered(name)),
            files: names(|name, kind| {
                kind.is_file() && (analysis::may_hold_code(name) || analysis::is_document(name))
            }),
            has_git: holds(".git"),
            has_gitignore: holds(".gitignore"),
            is_foreign: holds(".git") && files::is_worktree(place)
                || holds("pyvenv.cfg")
                || holds("CACHEDIR.TAG"),
        }
    }
}

impl Choice {
    fn of(key: u64, prefix: &str, entries: &Entries, rules: &Rules, level: &Level) -> Self {
        let paths = |names: &[String]| -> Vec<_> {
            names.iter().filter(|_| !entries.is_foreign).map(|name| [prefix, name].concat()).collect()
        };
        let folder = |path: String| {
            let is_taken = rules.may_hold_own_code(&path, level);
            (is_taken || rules.may_include_from(&path, level)).then(|| ((path + "/").into(), is_taken))
        };
        Self {
            key,
            files: paths(&entries.files).into_iter().filter(|path| rules.takes_file(path, level)).collect(),
            folders: paths(&entries.folders).into_iter().filter_map(folder).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use codegraph::Environment;
    use proptest::prelude::*;
    use testing::Scratch;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..testing::seeded() })]
        #[test]
        fn a_listing_that_builds_on_the_last_is_the_same_as_a_fresh_one(
            changes in prop::collection::vec(("([ab]/){0,2}", "[xy]\\.lua|\\.gitignore|", "a/|x\\.lua|"), 1..12),
        ) {
            let (scratch, mut listing) = (Scratch::new(), Listing::default());
            for (folder, name, text) in changes {
                match name.as_str() {
                    "" if !folder.is_empty() => drop(fs::remove_dir_all(scratch.path.join(folder))),
                    "" => {}
                    _ => drop(scratch.write(&(folder + &name), &text)),
                }
                let rules = Rules::of_own_code(&scratch.path, &Environment::default());
                listing = Listing::of(&scratch.path, &rules, &listing, &|| false);
                prop_assert_eq!(&listing.paths, &Listing::of(&scratch.path, &rules, &Listing::default(), &|| false).paths);
            }
        }
    }
}
