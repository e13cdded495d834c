//! An index is built in a folder of another name and moved into place when it is whole, so that however
//! the build ends, nothing half-made passes for an index.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::index::{DATABASE, Index, SHARED_MEMORY, WRITE_AHEAD_LOG};

/// codegraph does not index folders that begin with `.codegraph-`.
const DRAFT_PREFIX: &str = ".codegraph-draft-";
/// Locked for as long as the pi that builds the draft lives.
const DRAFT_LOCK: &str = "draft.lock";
const SQLITE_COMPANIONS: [&str; 2] = [WRITE_AHEAD_LOG, SHARED_MEMORY];

/// Dropping it removes the folder.
pub struct Draft {
    pub index: Index,
    _lock: File,
    folder: tempfile::TempDir,
}

impl Index {
    pub(crate) fn is_draft(&self) -> bool {
        self.folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
    }
}

impl Draft {
    pub fn create(root: &Path) -> io::Result<Self> {
        for entry in fs::read_dir(root)?.flatten() {
            let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
            let lock = entry.path().join(DRAFT_LOCK);
            if is_draft && lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
                fs::remove_dir_all(entry.path())?;
            }
        }
        let folder = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(root)?;
        let lock = File::create(folder.path().join(DRAFT_LOCK))?;
        // A file system with no locks only keeps abandoned drafts longer.
        let _ = lock.try_lock();
        fs::write(folder.path().join(".gitignore"), "*\n")?;
        let index = Index { root: root.into(), folder: folder.path().into() };
        Ok(Self { index, _lock: lock, folder })
    }

    /// Takes the place of any database that is there.
    pub fn publish(self, index: &Index) -> io::Result<()> {
        let folder = &index.folder;
        fs::create_dir_all(folder)?;
        let place = |name: &str| fs::rename(self.folder.path().join(name), folder.join(name));
        if !folder.join(".gitignore").exists() {
            place(".gitignore")?;
        }
        for name in SQLITE_COMPANIONS {
            // One left by an earlier database would corrupt this one.
            let _ = fs::remove_file(folder.join(name));
            if self.folder.path().join(name).exists() {
                place(name)?;
            }
        }
        // Last, because this is what makes the folder an index.
        place(DATABASE)
    }
}
