//! The tether on Windows: the server runs in a job object, which is emptied when anything ends.

pub mod guard;
mod handles;
mod job;

use std::io::{self, ErrorKind};
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use windows_sys::Win32::Foundation::ERROR_INVALID_PARAMETER;
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED, PROCESS_SYNCHRONIZE};

use self::job::Job;
use crate::batch;
use crate::cli::Options;
use crate::report::{Cause, Failure, say_stopped};

struct Host {
    pid: u32,
    handle: OwnedHandle,
}

/// Returns the server's exit code once it and its helpers are gone.
pub fn tether(options: &Options) -> Result<i32, Failure> {
    let host = find_host(options)?;
    handles::keep_stdio_from_children();
    let job = Job::new().map_err(Failure::to("create a job object"))?;
    let _guard = guard::start(&job).map_err(Failure::to("start the guard process"))?;
    let mut server = start_server(options, &job)?;
    handles::release_stdio();

    let awaited: Vec<_> =
        host.iter().map(|host| host.handle.as_handle()).chain([server.as_handle()]).collect();
    let first = handles::wait_for_any(&awaited, None).map_err(Failure::to("wait for the server"))?;
    let anything_stopped = job.stop();
    let status = server.wait().map_err(Failure::to("wait for the server"))?;

    if anything_stopped {
        let cause =
            host.filter(|_| first == Some(0)).map_or(Cause::ServerExited, |it| Cause::HostGone(it.pid));
        say_stopped(&options.program, &cause, None);
    }
    Ok(status.code().unwrap_or(job::TERMINATED.cast_signed()))
}

/// `None` if there is no host to watch. Fails if the host is already gone.
fn find_host(options: &Options) -> Result<Option<Host>, Failure> {
    if options.poll.is_none() {
        return Ok(None);
    }
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    let me = system.process(Pid::from_u32(std::process::id()));
    let Some(pid) = options.parent.or_else(|| Some(me?.parent()?.as_u32())) else { return Ok(None) };
    let handle = handles::open_process(pid, PROCESS_SYNCHRONIZE).map_err(|error| {
        if error.raw_os_error() == Some(ERROR_INVALID_PARAMETER.cast_signed()) {
            Failure::host_already_gone(pid)
        } else {
            Failure::new(format!(
                "cannot watch the host (pid {pid}): {error}. Pass --poll-ms 0 to do without."
            ))
        }
    })?;
    // A process younger than the tether has only inherited the host's pid.
    let is_host = |host: &sysinfo::Process| me.is_none_or(|me| host.start_time() <= me.start_time());
    if system.process(Pid::from_u32(pid)).is_some_and(is_host) {
        Ok(Some(Host { pid, handle }))
    } else {
        Err(Failure::host_already_gone(pid))
    }
}

fn start_server(options: &Options, job: &Job) -> Result<Child, Failure> {
    let cannot_run = |error: io::Error| Failure::cannot_run(&options.program, &error);
    // npm installs commands as `.cmd` files, which `Command` does not look for.
    let program = which::which(&options.program).map_err(|_| cannot_run(ErrorKind::NotFound.into()))?;
    let command =
        batch::command(&program, &options.arguments, |name| which::which(name).ok()).map_err(cannot_run)?;
    // Suspended, so that it cannot start a helper before it is in the job.
    let mut server = Command::new(&command[0])
        .args(&command[1..])
        .args(&options.arguments)
        .creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED)
        .spawn()
        .map_err(cannot_run)?;
    if let Err(error) = job.add(server.as_handle()).and_then(|()| handles::resume(server.id())) {
        let _ = server.kill();
        return Err(Failure::to("start the server in a job object")(error));
    }
    Ok(server)
}
