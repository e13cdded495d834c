//! A second process that empties the job if the tether is terminated, as hosts on Windows do to stop it.
//!
//! Without it the job would close and take codegraph's shared daemon along.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};

use windows_sys::Win32::System::Threading::DETACHED_PROCESS;

use super::{handles, job::Job};
use crate::cli::GUARD_ARGUMENT;
use crate::report::Failure;

/// The guard acts when its stdin closes, which the returned value keeps open.
pub fn start(job: &Job) -> io::Result<Child> {
    // A copy that is closed again before the server starts, since the server must not hold its own job open.
    let inherited = job.as_handle().try_clone_to_owned()?;
    handles::set_inheritable(inherited.as_raw_handle(), true)?;
    Command::new(std::env::current_exe()?)
        .args([GUARD_ARGUMENT, &(inherited.as_raw_handle() as usize).to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        // Held until the job is empty, so that a host can tell when that is.
        .stderr(Stdio::inherit())
        // Without a console, Ctrl-C and a closing window do not reach it.
        .creation_flags(DETACHED_PROCESS)
        .spawn()
}

pub fn keep_watch(job: usize) -> Result<i32, Failure> {
    handles::set_inheritable(job as RawHandle, false).map_err(Failure::to("take over the job object"))?;
    // SAFETY: the handle is open, as the call above shows, and was inherited for this use alone.
    let job = Job::from(unsafe { OwnedHandle::from_raw_handle(job as RawHandle) });
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    job.stop();
    Ok(0)
}
