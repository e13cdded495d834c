//! The files in codegraph's index folder, and what they tell. We only read them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};
use system::Environment;

use crate::version::Version;
use crate::{access, variables};

pub const FOLDER: &str = ".codegraph";
/// On a Windows drive under WSL, since SQLite's locks do not reach across to a codegraph on Windows.
const WSL_FOLDER: &str = ".codegraph-wsl";
pub const DATABASE: &str = "codegraph.db";
pub const WRITE_AHEAD_LOG: &str = "codegraph.db-wal";
pub const SHARED_MEMORY: &str = "codegraph.db-shm";
/// A lock is a pid or a line of JSON, but a cloned repository can put anything there.
const LOCK_BYTES: u64 = 4096;
/// What the kernel calls codegraph's process, which is Node.
const PROCESS_NAMES: [&str; 3] = ["node", "MainThread", "codegraph"];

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
    /// Held by `codegraph index`.
    Rebuild,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Running(u32),
    /// Suspended, as by SIGSTOP.
    Stopped,
    /// Dead but not yet reaped, which codegraph still counts as holding the lock.
    Dying,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyncLock {
    Free,
    /// A sync is under way, since then.
    Held(Option<SystemTime>),
    /// A sync was cut short. The next one clears the lock away.
    Abandoned,
    /// Its pid now belongs to another program, so codegraph will not sync until the file is deleted.
    Stale,
}

/// The size and time of the database and of its log. It differs after any write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp(pub(crate) [Option<(u64, SystemTime)>; 2]);

impl Stamp {
    pub fn last_write(&self) -> Option<SystemTime> {
        self.0.iter().flatten().map(|(_, written)| *written).max()
    }
}

impl Index {
    pub fn at(root: &Path, environment: &Environment) -> Self {
        // Like codegraph, take only a plain name.
        let is_plain = |name: &str| name != "." && !name.contains("..") && !name.contains(['/', '\\']);
        let is_shared = || !root.join(WSL_FOLDER).is_dir() && root.join(FOLDER).join(DATABASE).exists();
        let name = match environment.get(variables::INDEX_FOLDER) {
            Some(name) if is_plain(name) => name,
            None if is_on_wsl_drive(root, environment) && !is_shared() => WSL_FOLDER,
            _ => FOLDER,
        };
        Self { root: root.into(), folder: root.join(name) }
    }

    /// Whether a server that starts in `environment` would watch the project's files.
    pub fn is_watched(&self, environment: &Environment) -> bool {
        environment.get(variables::NO_WATCH) != Some("1")
            && (environment.get(variables::FORCE_WATCH) == Some("1")
                || !is_on_wsl_drive(&self.root, environment))
    }

    /// Whether it is an index, only reading it tells.
    pub fn has_database_file(&self) -> bool {
        fs::metadata(self.folder.join(DATABASE)).is_ok_and(|file| file.is_file() && file.len() > 0)
    }

    /// A server writes there even to answer a question.
    pub fn why_unwritable(&self) -> Option<&'static str> {
        access::why_unwritable(&self.folder).or_else(|| access::why_unwritable(&self.folder.join(DATABASE)))
    }

    /// Differs once the index has been deleted and built again.
    pub fn identity(&self) -> Option<access::Identity> {
        access::identity(&self.folder.join(DATABASE))
    }

    pub fn stamp(&self) -> Stamp {
        Stamp([DATABASE, WRITE_AHEAD_LOG].map(|name| {
            let file = fs::metadata(self.folder.join(name)).ok().filter(|file| file.len() > 0)?;
            Some((file.len(), file.modified().ok()?))
        }))
    }

    pub fn bytes(&self) -> u64 {
        self.stamp().0[0].map_or(0, |(bytes, _)| bytes)
    }

    pub fn lock_file(&self, lock: Lock) -> PathBuf {
        self.folder.join(match lock {
            Lock::Daemon => "daemon.pid",
            Lock::Writer => "writer.pid",
            Lock::Sync => "codegraph.lock",
            Lock::Rebuild => "rebuild.pid",
        })
    }

    pub fn sync_lock(&self) -> SyncLock {
        let Ok(file) = fs::metadata(self.lock_file(Lock::Sync)) else { return SyncLock::Free };
        match self.pid_in(Lock::Sync).and_then(look_up) {
            Some(Some(Holder::Running(_) | Holder::Stopped)) => SyncLock::Held(file.modified().ok()),
            Some(Some(Holder::Dying) | None) => SyncLock::Stale,
            None => SyncLock::Abandoned,
        }
    }

    /// A build writes straight into the database, which does not hold together until it ends. The daemon's
    /// writes go through the log, so they are whole at every moment.
    pub fn is_being_built(&self) -> bool {
        let is_held = |lock| matches!(self.holder(lock), Some(Holder::Running(_) | Holder::Stopped));
        is_held(Lock::Rebuild)
            || (is_held(Lock::Sync) && self.pid_in(Lock::Sync) != self.pid_in(Lock::Daemon))
    }

    /// Whether the server that writes the index has read what changed before it started. Old ones do not say.
    pub fn has_writer_caught_up(&self) -> bool {
        self.read(Lock::Writer).is_some_and(|lock| lock["ready"] == true)
            && self.holder(Lock::Writer).is_some()
    }

    /// A server that keeps the index to itself, so that no daemon can start.
    pub(crate) fn lone_writer(&self) -> Option<Holder> {
        self.read(Lock::Writer).filter(|lock| lock["mode"] != "daemon")?;
        self.holder(Lock::Writer).filter(|holder| *holder != Holder::Dying)
    }

    pub(crate) fn daemon_version(&self) -> Option<Version> {
        Some(Version(self.read(Lock::Daemon)?["version"].as_str()?.into()))
    }

    /// The pid in a lock file. It may be anybody's, so it is only ever looked up, never signalled.
    pub fn pid_in(&self, lock: Lock) -> Option<u32> {
        let content = self.read(lock)?;
        content.as_u64().or(content["pid"].as_u64())?.try_into().ok()
    }

    /// The lock's holder, unless it is gone or some other program.
    pub fn holder(&self, lock: Lock) -> Option<Holder> {
        look_up(self.pid_in(lock)?)?
    }

    fn read(&self, lock: Lock) -> Option<Value> {
        let path = self.lock_file(lock);
        // A link could lead anywhere, and opening anything but a plain file could block.
        path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(LOCK_BYTES).read_to_end(&mut bytes).ok()?;
        serde_json::from_slice(&bytes).ok()
    }
}

/// `None` if there is no such process, and `Some(None)` if it is no codegraph.
fn look_up(pid: u32) -> Option<Option<Holder>> {
    let pid = Pid::from_u32(pid);
    let mut system = System::new();
    let details = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    let process = system.process(pid)?;
    // A process loses its command line as it dies, but a kernel thread never had one. Windows lists no dying
    // process, and hides the command line of an elevated one.
    if process.cmd().is_empty() {
        let name = process.name().to_string_lossy();
        let holder = if cfg!(windows) { Holder::Running(pid.as_u32()) } else { Holder::Dying };
        return Some(PROCESS_NAMES.iter().any(|known| name.contains(known)).then_some(holder));
    }
    let is_codegraph = process.cmd().iter().any(|word| word.to_string_lossy().contains("codegraph"));
    let holder =
        if process.status() == ProcessStatus::Stop { Holder::Stopped } else { Holder::Running(pid.as_u32()) };
    Some(is_codegraph.then_some(holder))
}

/// `/mnt/c` and the like, under WSL.
fn is_on_wsl_drive(root: &Path, environment: &Environment) -> bool {
    let drive = root.strip_prefix("/mnt").ok().and_then(|rest| rest.components().next());
    let is_drive = matches!(drive, Some(Component::Normal(name)) if matches!(name.as_encoded_bytes(), [letter] if letter.is_ascii_alphabetic()));
    let is_wsl = || {
        let kernel = fs::read_to_string("/proc/version").unwrap_or_default().to_lowercase();
        ["WSL_DISTRO_NAME", "WSL_INTEROP"].iter().any(|name| environment.get(name).is_some())
            || ["microsoft", "wsl"].iter().any(|mark| kernel.contains(mark))
    };
    cfg!(target_os = "linux") && is_drive && is_wsl()
}
