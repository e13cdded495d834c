//! The system's process table, as plain data.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use codegraph::processes::Marks;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind};

/// A pid alone may come to name another process; with its start time it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    pub pid: u32,
    /// Seconds since the epoch.
    pub started: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Process {
    pub id: Identity,
    /// `None` if the parent is out of sight. Only on Windows can it name a process that has ended.
    pub parent: Option<u32>,
    /// The Unix session. It is 0 for an init that never started one, and for one from outside a container.
    pub session: Option<u32>,
    /// Whether it is this user's, and not the process that is looking.
    pub ours: bool,
    pub name: String,
    pub command: Vec<String>,
    /// `None` if its environment cannot be read.
    pub marks: Option<Marks>,
    pub folder: Option<PathBuf>,
    pub age: Duration,
    pub memory: u64,
}

/// The living processes, by pid.
pub type Snapshot = BTreeMap<u32, Process>;

pub struct Table(System);

impl Table {
    pub fn new() -> Self {
        Self(System::new())
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let details = ProcessRefreshKind::nothing()
            .without_tasks()
            .with_memory()
            .with_user(UpdateKind::Always)
            .with_cmd(UpdateKind::Always)
            .with_environ(UpdateKind::Always)
            .with_cwd(UpdateKind::Always);
        self.0.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let living = self.0.processes().values().filter(|process| is_alive(process));
        living.map(|process| (process.pid().as_u32(), self.describe(process))).collect()
    }

    /// Those of `processes` that still run.
    pub fn running(&mut self, processes: &[Identity]) -> Vec<Identity> {
        processes.iter().copied().filter(|&id| self.look_up(id).is_some()).collect()
    }

    /// Signals each process right after checking that it is the same one. Returns whether any was reached.
    pub fn signal(&mut self, processes: &[Identity], signals: &[Signal]) -> bool {
        let mut reached = false;
        for &id in processes {
            let Some(process) = self.look_up(id) else { continue };
            for &signal in signals {
                reached |= process.kill_with(signal) == Some(true);
            }
        }
        reached
    }

    fn look_up(&mut self, id: Identity) -> Option<&sysinfo::Process> {
        let pid = Pid::from_u32(id.pid);
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        self.0.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, nothing);
        self.0.process(pid).filter(|process| is_alive(process) && process.start_time() == id.started)
    }

    fn describe(&self, process: &sysinfo::Process) -> Process {
        let pid = process.pid().as_u32();
        let me = std::process::id();
        let user = self.0.process(Pid::from_u32(me)).and_then(sysinfo::Process::user_id);
        // Unix replaces a parent that dies, so one that is missing there is hidden from us, not gone.
        let is_known = |parent: &Pid| cfg!(windows) || self.0.process(*parent).is_some_and(is_alive);
        let mut marks = Marks::read(process.environ());
        if let Some(marks) = &mut marks {
            // In a container the recorded pid is from another numbering, and says nothing here.
            marks.host = marks.host.filter(|_| pid_namespace(pid) == pid_namespace(me));
        }
        Process {
            id: Identity { pid, started: process.start_time() },
            parent: process.parent().filter(is_known).map(Pid::as_u32),
            session: process.session_id().map(Pid::as_u32).filter(|_| cfg!(unix)),
            ours: pid != me && user.is_some() && process.user_id() == user,
            name: process.name().to_string_lossy().into_owned(),
            command: process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            marks,
            folder: process.cwd().map(PathBuf::from),
            age: Duration::from_secs(process.run_time()),
            memory: process.memory(),
        }
    }
}

fn is_alive(process: &sysinfo::Process) -> bool {
    process.status() != ProcessStatus::Zombie
}

/// `None` on systems that have no pid namespaces.
fn pid_namespace(pid: u32) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/{pid}/ns/pid")).ok()
}
