//! The files in codegraph's index folder, and what they tell. We only read them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::environment::Environment;
use crate::variables;

pub const DATABASE: &str = "codegraph.db";
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
const SQLITE_HEADER_BYTES: usize = 100;
/// A lock is a pid or a line of JSON, but a cloned repository can put anything there.
const LOCK_BYTES: u64 = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    pub root: PathBuf,
    pub folder: PathBuf,
}

#[derive(Clone, Copy, Debug)]
pub enum Lock {
    /// Held by the daemon for its whole life.
    Daemon,
    /// Held by whichever server keeps the index in sync.
    Writer,
    /// Held for the length of one sync.
    Sync,
}

impl Lock {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Daemon => "daemon.pid",
            Self::Writer => "writer.pid",
            Self::Sync => "codegraph.lock",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Running(u32),
    /// Suspended, as by SIGSTOP.
    Stopped,
    /// Dead but not yet reaped, which codegraph still counts as holding the lock.
    Dying,
}

/// When the index last moved. Two equal stamps mean that no sync began or ended between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// The folder's time, which moves as the sync lock comes and goes.
    pub moved: Option<SystemTime>,
    pub is_locked: bool,
}

impl Index {
    pub fn at(root: &Path, environment: &Environment) -> Self {
        // Like codegraph, take only a plain name.
        let is_plain = |name: &&str| *name != "." && !name.contains("..") && !name.contains(['/', '\\']);
        let name = environment.get(variables::INDEX_FOLDER).filter(is_plain).unwrap_or(".codegraph");
        Self { root: root.into(), folder: root.join(name) }
    }

    pub fn exists(&self) -> bool {
        let mut header = [0; SQLITE_HEADER_BYTES];
        self.open(DATABASE).is_some_and(|mut file| file.read_exact(&mut header).is_ok())
            && header.starts_with(SQLITE_MAGIC)
    }

    /// Whether something that is no index, and may be the user's, lies where one would go.
    pub fn is_obstructed(&self) -> bool {
        self.folder.is_symlink() || self.has_database_file()
    }

    pub(crate) fn has_database_file(&self) -> bool {
        fs::metadata(self.folder.join(DATABASE)).is_ok_and(|file| file.len() > 0)
    }

    /// Differs once the index has been deleted and built again.
    pub fn birth(&self) -> Option<SystemTime> {
        fs::metadata(self.folder.join(DATABASE)).and_then(|file| file.created()).ok()
    }

    pub fn stamp(&self) -> Stamp {
        let is_locked = self.folder.join(Lock::Sync.file_name()).exists();
        Stamp { moved: modified(&self.folder), is_locked }
    }

    /// Whether the server that writes the index is still reading what changed before it started.
    pub fn is_catching_up(&self) -> bool {
        self.read(Lock::Writer).is_some_and(|lock| lock["ready"] == false)
            && self.holder(Lock::Writer).is_some()
    }

    /// When the writer last said so, or took its lock.
    pub fn caught_up(&self) -> Option<SystemTime> {
        modified(&self.folder.join(Lock::Writer.file_name()))
    }

    /// The pid in a lock file. It may be anybody's, so it is only ever looked up, never signalled.
    pub fn pid_in(&self, lock: Lock) -> Option<u32> {
        let content = self.read(lock)?;
        content.as_u64().or(content["pid"].as_u64())?.try_into().ok()
    }

    /// The lock's holder, unless it is gone or plainly some other program.
    pub fn holder(&self, lock: Lock) -> Option<Holder> {
        let pid = Pid::from_u32(self.pid_in(lock)?);
        let mut system = System::new();
        let details = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
        let process = system.process(pid)?;
        let is_codegraph = process.cmd().iter().any(|word| word.to_string_lossy().contains("codegraph"));
        match process.status() {
            _ if process.cmd().is_empty() => Some(Holder::Dying),
            _ if !is_codegraph => None,
            ProcessStatus::Stop => Some(Holder::Stopped),
            _ => Some(Holder::Running(pid.as_u32())),
        }
    }

    fn read(&self, lock: Lock) -> Option<Value> {
        let mut bytes = Vec::new();
        self.open(lock.file_name())?.take(LOCK_BYTES).read_to_end(&mut bytes).ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    /// Opening anything but a plain file could block.
    fn open(&self, name: &str) -> Option<File> {
        let path = self.folder.join(name);
        path.is_file().then(|| File::open(path).ok()).flatten()
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}
