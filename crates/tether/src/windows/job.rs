//! The job object that holds the server and everything that it starts.
//!
//! Node starts codegraph's shared daemon without asking to leave the job, and nothing can be taken out
//! of one. Letting all children leave silently would lose every helper. So the daemon stays in: a stop
//! ends the other members one by one, then lifts kill-on-close. If no stop runs, the kernel ends all.

use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::time::{Duration, Instant};
use std::{io, ptr};

use codegraph::processes::Marks;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT,
    JOB_OBJECT_LIMIT_BREAKAWAY_OK, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE, TerminateProcess,
};

use super::handles::{self, check};

/// The exit code of a process that we end: what SIGKILL gives on Unix.
pub const TERMINATED: u32 = 137;
/// Members that are still there, or still starting others, after this long go with the whole job.
const STOP_LIMIT: Duration = Duration::from_millis(2000);

pub struct Job(OwnedHandle);

struct Member {
    handle: OwnedHandle,
    is_daemon: bool,
}

impl Job {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments are optional, and the handle is new.
        let job = Self(unsafe { handles::own(CreateJobObjectW(ptr::null(), ptr::null())) }?);
        // A process that asks to leave may, as one may start a session of its own on Unix.
        job.set_limits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK)?;
        Ok(job)
    }

    pub fn add(&self, process: BorrowedHandle<'_>) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    /// Ends every member but the shared daemon and its helpers. Returns whether there was any.
    pub fn stop(&self) -> bool {
        let deadline = Instant::now() + STOP_LIMIT;
        let mut stopped_any = false;
        // Repeated, because a member may start another just before it ends.
        while Instant::now() < deadline {
            let (daemons, others): (Vec<_>, Vec<_>) = self.members().into_iter().partition(|it| it.is_daemon);
            if others.is_empty() {
                if daemons.is_empty() || self.set_limits(JOB_OBJECT_LIMIT_BREAKAWAY_OK).is_err() {
                    break;
                }
                return stopped_any;
            }
            stopped_any = true;
            for member in &others {
                // SAFETY: the handle is open, so it still names the member and not a reused pid.
                unsafe { TerminateProcess(member.handle.as_raw_handle(), TERMINATED) };
            }
            for member in &others {
                let patience = deadline.saturating_duration_since(Instant::now());
                let _ = handles::wait_for_any(&[member.handle.as_handle()], Some(patience));
            }
        }
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), TERMINATED) };
        stopped_any
    }

    fn members(&self) -> Vec<Member> {
        // With only the limited right to query, Wine would not say which job a process is in.
        const ACCESS: u32 = PROCESS_QUERY_INFORMATION | PROCESS_SYNCHRONIZE | PROCESS_TERMINATE;
        let mut system = System::new();
        let environment = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, environment);
        let member = |process: &sysinfo::Process| {
            let handle = handles::open_process(process.pid().as_u32(), ACCESS).ok()?;
            // A console's host goes by itself with its last client, which may be a helper of the daemon.
            let is_console = process.name().eq_ignore_ascii_case("conhost.exe");
            let is_daemon = Marks::read(process.environ()).is_some_and(|marks| marks.daemon);
            (!is_console && self.holds(handle.as_handle())).then_some(Member { handle, is_daemon })
        };
        system.processes().values().filter_map(member).collect()
    }

    fn holds(&self, process: BorrowedHandle<'_>) -> bool {
        let mut held = 0;
        // SAFETY: both handles are open, and `held` outlives the call.
        let asked = unsafe { IsProcessInJob(process.as_raw_handle(), self.0.as_raw_handle(), &mut held) };
        let has_ended = || matches!(handles::wait_for_any(&[process], Some(Duration::ZERO)), Ok(Some(_)));
        asked != 0 && held != 0 && !has_ended()
    }

    fn set_limits(&self, flags: JOB_OBJECT_LIMIT) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let (data, size) = (ptr::from_ref(&limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: `data` points to `size` bytes of the structure that this class takes.
        check(unsafe {
            SetInformationJobObject(self.0.as_raw_handle(), JobObjectExtendedLimitInformation, data, size)
        })
    }
}

impl From<OwnedHandle> for Job {
    fn from(handle: OwnedHandle) -> Self {
        Self(handle)
    }
}

impl AsHandle for Job {
    fn as_handle(&self) -> BorrowedHandle<'_> {
        self.0.as_handle()
    }
}
