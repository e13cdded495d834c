//! Finds the daemon's named pipe, and keeps the connection only if this user's daemon serves it.

use std::os::windows::io::AsRawHandle;
use std::path::PathBuf;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use system::Environment;
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient};
use windows_sys::Win32::System::Pipes::GetNamedPipeServerProcessId;

use super::handshake::Refusal;
use crate::hash::short_hash;
use crate::index::{Holder, Index, Lock};

/// The stream, and the place where it was found.
pub async fn connect(index: &Index, _: &Environment) -> Result<(NamedPipeClient, PathBuf), Refusal> {
    for path in places(index) {
        // By default the server may learn who we are, but not act as us.
        let Ok(pipe) = ClientOptions::new().open(&path) else { continue };
        // Any user can take a pipe's name first.
        let Some(server) = server_of(&pipe).filter(|server| is_this_users(*server)) else {
            return Err(Refusal::Unfamiliar("another user listens on the pipe".into()));
        };
        // The pipe keeps its maker's pid even when that has gone to another process.
        if index.holder(Lock::Daemon) != Some(Holder::Running(server)) {
            return Err(Refusal::NoDaemon("the pipe is not that of the project's daemon"));
        }
        return Ok((pipe, path));
    }
    Err(Refusal::NoDaemon("no pipe takes a connection"))
}

/// codegraph names the pipe after the root as its starter spelled it, and editors spell the drive `c:`.
fn places(index: &Index) -> [PathBuf; 2] {
    let root = index.root.to_string_lossy();
    let (drive, rest) = root.split_at(root.find(':').unwrap_or(0));
    [drive.to_uppercase(), drive.to_lowercase()]
        .map(|drive| format!(r"\\.\pipe\codegraph-{}", short_hash((drive + rest).as_bytes())).into())
}

fn server_of(pipe: &NamedPipeClient) -> Option<u32> {
    let mut pid = 0;
    // SAFETY: the handle is open, and `pid` outlives the call.
    (unsafe { GetNamedPipeServerProcessId(pipe.as_raw_handle(), &mut pid) } != 0).then_some(pid)
}

fn is_this_users(pid: u32) -> bool {
    let pids = [std::process::id(), pid].map(Pid::from_u32);
    let mut system = System::new();
    let details = ProcessRefreshKind::nothing().with_user(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), false, details);
    let [ours, theirs] = pids.map(|pid| system.process(pid).and_then(sysinfo::Process::user_id));
    ours.is_some() && ours == theirs
}
