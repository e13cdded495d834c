//! Lists the files that git sees. A folder that has not changed since the last time is not read again.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use analysis::{Coverage, Gap};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use system::{Environment, files};

use crate::ignore::{Repository, Rules, Tracked, is_secret};
use crate::stamp::{Stat, hash};

/// What one look at a tree leaves for the next.
#[derive(Default)]
pub struct Lister(Mutex<Arc<Listing>>);

#[derive(Default)]
pub struct Listing {
    pub paths: Paths,
    /// The git repositories below the root, each with a `/` at its end.
    pub repositories: Vec<String>,
    /// What git sees, or may see, and the listing leaves out.
    pub coverage: Coverage,
    /// When a file last came or went.
    pub last_change: Option<SystemTime>,
    pub is_cut_short: bool,
    folders: FxHashMap<Arc<str>, Folder>,
    /// By the folder of each repository, with the stamp of its index.
    tracked: FxHashMap<Arc<str>, (Option<u64>, Arc<Tracked>)>,
}

/// Each list is sorted.
#[derive(Clone, Default)]
pub struct Paths {
    /// Source files, and whatever else may name code, such as settings and templates.
    pub code: Arc<[String]>,
    /// Prose, data and pictures.
    pub others: Arc<[String]>,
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
    is_worktree: bool,
    /// It holds installed packages or a cache.
    is_generated: bool,
}

/// What is taken of a folder's entries. Matching them against the patterns is the slow part.
struct Choice {
    /// A hash of all that it depends on.
    key: u64,
    files: Vec<String>,
    /// Each one's name and path, and whether only its tracked files count.
    folders: Vec<(String, Arc<str>, bool)>,
}

/// A folder that is yet to be listed.
struct Visit {
    /// Empty, or with a `/` at its end.
    prefix: Arc<str>,
    rules: Rules,
    tracked: Arc<Tracked>,
    is_only_tracked: bool,
}

impl Lister {
    pub fn list(&self, root: &Path, environment: &Environment, must_stop: &dyn Fn() -> bool) -> Arc<Listing> {
        let earlier = self.0.lock().clone();
        let listing = Arc::new(Listing::of(root, environment, &earlier, must_stop));
        if !listing.is_cut_short {
            *self.0.lock() = listing.clone();
        }
        listing
    }
}

impl Paths {
    pub fn sorted(all: impl Iterator<Item = String>) -> Self {
        let (mut code, mut others): (Vec<_>, Vec<_>) = all.partition(|path| analysis::may_hold_code(path));
        for paths in [&mut code, &mut others] {
            paths.sort_unstable();
            paths.dedup();
        }
        Self { code: code.into(), others: others.into() }
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.code.iter().chain(self.others.iter())
    }
}

impl Listing {
    /// Links are not followed: what they lead to is either listed where it is, or outside the project.
    fn of(root: &Path, environment: &Environment, earlier: &Self, must_stop: &dyn Fn() -> bool) -> Self {
        let mut listing = Self::default();
        listing.folders.reserve(earlier.folders.len());
        let (mut is_as_earlier, now) = (true, SystemTime::now());
        let mut open = vec![listing.visit_from("".into(), Rules::of_root(root, environment), earlier)];
        while let Some(mut visit) = open.pop() {
            if must_stop() {
                listing.is_cut_short = true;
                break;
            }
            let (place, known) =
                (root.join(visit.prefix.trim_end_matches('/')), earlier.folders.get(&visit.prefix));
            let Some(stat) = Stat::of(&place, now).ok().filter(|it| it.is_folder) else { continue };
            listing.last_change = listing.last_change.max(Some(stat.changed));
            let unchanged = known.filter(|known| known.stamp.is_some() && known.stamp == stat.stamp());
            let entries =
                unchanged.map_or_else(|| Arc::new(Entries::of(&place)), |known| known.entries.clone());
            if !visit.prefix.is_empty() {
                visit = listing.enter(visit, &place, &entries, environment, earlier);
            }
            let key =
                hash((visit.rules.fingerprint, visit.tracked.fingerprint, visit.is_only_tracked, &entries));
            let choice = known.map(|known| known.choice.clone()).filter(|choice| choice.key == key);
            is_as_earlier &= choice.is_some();
            let choice = choice.unwrap_or_else(|| Arc::new(Choice::of(key, &visit, &entries)));
            open.extend(choice.folders.iter().map(|(name, prefix, is_only_tracked)| Visit {
                prefix: prefix.clone(),
                rules: visit.rules.inside(name),
                tracked: visit.tracked.clone(),
                is_only_tracked: *is_only_tracked,
            }));
            listing.folders.insert(visit.prefix, Folder { stamp: stat.stamp(), entries, choice });
        }
        listing.paths = if is_as_earlier && listing.folders.len() == earlier.folders.len() {
            earlier.paths.clone()
        } else {
            Paths::sorted(listing.folders.values().flat_map(|it| &it.choice.files).cloned())
        };
        listing
    }

    /// The visit of a folder from which on `rules` and their repository are in force.
    fn visit_from(&mut self, prefix: Arc<str>, rules: Rules, earlier: &Self) -> Visit {
        let read = |repository: &Repository| {
            let stamp = Stat::of(&repository.index_file(), SystemTime::now()).ok().and_then(|it| it.stamp());
            let known = earlier.tracked.get(&prefix).filter(|known| stamp.is_some() && known.0 == stamp);
            (stamp, known.map_or_else(|| Arc::new(repository.tracked()), |known| known.1.clone()))
        };
        let (stamp, tracked) = rules.repository.as_deref().map(read).unwrap_or_default();
        if tracked.is_unreadable {
            self.coverage.add(Gap::Unreadable, &format!("{prefix}.git/index"));
        }
        self.tracked.insert(prefix.clone(), (stamp, tracked.clone()));
        Visit { prefix, rules, tracked, is_only_tracked: false }
    }

    /// Takes in what a folder below the root says of itself.
    fn enter(
        &mut self,
        mut visit: Visit,
        place: &Path,
        entries: &Entries,
        environment: &Environment,
        earlier: &Self,
    ) -> Visit {
        // Another checkout of the project would give every answer twice.
        if entries.is_worktree {
            return Visit { tracked: Arc::default(), is_only_tracked: true, ..visit };
        }
        if let Some(own) = entries.has_git.then(|| Rules::of_repository(place, environment)).flatten() {
            self.repositories.push(visit.prefix.to_string());
            return self.visit_from(visit.prefix, own, earlier);
        }
        if entries.has_gitignore {
            visit.rules = visit.rules.with_gitignore(place);
        }
        if entries.is_generated && !visit.is_only_tracked {
            visit.is_only_tracked = true;
            let is_unlisted = |name: &String| {
                !visit.rules.ignores_folder(name) && !visit.tracked.has(&visit.rules.path_of(name))
            };
            if visit.rules.repository.is_some()
                && !entries.has_gitignore
                && entries.folders.iter().any(is_unlisted)
            {
                self.coverage.add(Gap::Installed, visit.prefix.trim_end_matches('/'));
            }
        }
        visit
    }
}

impl Entries {
    fn of(place: &Path) -> Self {
        let found = fs::read_dir(place).into_iter().flatten().flatten();
        let mut found: Vec<_> = found
            .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?)))
            .collect();
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let holds = |wanted: &str| found.iter().any(|(name, _)| name == wanted);
        let names = |is_wanted: fn(&fs::FileType) -> bool| {
            found
                .iter()
                .filter(|(name, kind)| {
                    is_wanted(kind) && !is_private_folder(name) && !(kind.is_file() && is_secret(name))
                })
                .map(|it| it.0.clone())
                .collect()
        };
        Self {
            folders: names(fs::FileType::is_dir),
            files: names(fs::FileType::is_file),
            has_git: holds(".git"),
            has_gitignore: holds(".gitignore"),
            is_worktree: holds(".git") && files::is_worktree(place),
            is_generated: ["node_modules", "__pycache__"].iter().any(|name| place.ends_with(name))
                || holds("pyvenv.cfg")
                || holds("CACHEDIR.TAG"),
        }
    }
}

/// git's folder and the index's are no part of the project, whatever git says.
pub fn is_private_folder(name: &str) -> bool {
    name == ".git" || name == ".codegraph" || name.starts_with(".codegraph-")
}

impl Choice {
    fn of(key: u64, Visit { prefix, rules, tracked, is_only_tracked }: &Visit, entries: &Entries) -> Self {
        let is_tracked = |name: &str| tracked.has(&rules.path_of(name));
        let files = entries
            .files
            .iter()
            .filter(|name| is_tracked(name) || !(*is_only_tracked || rules.ignores_file(name)));
        let folder = |name: &String| {
            let is_ignored = *is_only_tracked || rules.ignores_folder(name);
            (!is_ignored || is_tracked(name))
                .then(|| (name.clone(), format!("{prefix}{name}/").into(), is_ignored))
        };
        Self {
            key,
            files: files.map(|name| format!("{prefix}{name}")).collect(),
            folders: entries.folders.iter().filter_map(folder).collect(),
        }
    }
}

#[cfg(test)]
mod tests;
