//! What changed in a project a moment ago. It is looked for only right after something could have.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use codegraph::is_skipped;
use ignore::WalkBuilder;

/// The time between writing a file and renaming it into place.
pub const SAME_MOMENT: Duration = Duration::from_millis(50);
/// An older change is either indexed or shows as a sync under way.
const RECENT: Duration = Duration::from_secs(3);
/// Covers some ten thousand files. Past that, only written paths and codegraph's notes tell.
const WALK_BUDGET: Duration = Duration::from_millis(50);

/// Something that may have changed files: one of the model's tools, or the user before a prompt.
#[derive(Clone, Debug)]
pub struct Activity {
    pub at: Instant,
    written: Vec<PathBuf>,
}

impl Activity {
    pub fn after(earlier: Option<Self>, written: Option<PathBuf>) -> Self {
        let mut all = earlier.filter(Self::is_recent).map(|earlier| earlier.written).unwrap_or_default();
        all.extend(written.filter(|path| !all.contains(path)));
        Self { at: Instant::now(), written: all }
    }

    pub fn is_recent(&self) -> bool {
        self.at.elapsed() < RECENT
    }
}

#[derive(Debug, Default)]
pub struct Changes {
    pub newest: Option<SystemTime>,
    /// Folders that are new, were moved, or lost an entry.
    pub folders: Vec<String>,
}

pub fn changes(root: &Path, activity: &Activity) -> Changes {
    let started = Instant::now();
    let written = activity.written.iter().filter(|path| path.starts_with(root));
    let written = written.flat_map(|path| path.ancestors().take(2)).map(Path::to_path_buf);
    let mut walk = WalkBuilder::new(root);
    walk.require_git(false).parents(false).ignore(false).git_global(false);
    let walked = walk.filter_entry(|entry| !is_skipped(entry.file_name())).build().flatten();
    let recent: BTreeMap<PathBuf, Metadata> = written
        .chain(walked.take_while(|_| started.elapsed() < WALK_BUDGET).map(ignore::DirEntry::into_path))
        .filter(|path| path.starts_with(root))
        .filter_map(|path| fs::symlink_metadata(&path).ok().map(|entry| (path, entry)))
        .filter(|(_, entry)| changed(entry).elapsed().is_ok_and(|age| age < RECENT))
        .collect();
    let mut newest_inside: BTreeMap<&Path, SystemTime> = BTreeMap::new();
    for (parent, time) in recent.iter().filter_map(|(path, entry)| Some((path.parent()?, changed(entry)))) {
        newest_inside.entry(parent).and_modify(|newest| *newest = time.max(*newest)).or_insert(time);
    }
    // Writing a file into an old folder changes the folder too, but codegraph names that file.
    let is_explained = |folder: &Path, entry: &Metadata| {
        entry.created().is_ok_and(|created| age(created) >= RECENT)
            && newest_inside.get(folder).is_some_and(|inside| *inside + SAME_MOMENT >= changed(entry))
    };
    let folders = recent.iter().filter(|(path, entry)| entry.is_dir() && !is_explained(path, entry));
    let name = |folder: &Path| format!("./{}", folder.strip_prefix(root).unwrap_or(folder).display());
    Changes {
        newest: recent.values().map(changed).max(),
        folders: folders.map(|(path, _)| name(path)).collect(),
    }
}

pub fn age(time: SystemTime) -> Duration {
    time.elapsed().unwrap_or_default()
}

/// Unlike the modification time, this also moves with a rename.
#[cfg(unix)]
fn changed(entry: &Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;
    SystemTime::UNIX_EPOCH + Duration::new(entry.ctime().max(0) as u64, entry.ctime_nsec() as u32)
}

#[cfg(windows)]
fn changed(entry: &Metadata) -> SystemTime {
    entry.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}
