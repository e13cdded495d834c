//! Starting the server in a session of its own, and collecting its exit status.

use std::convert::Infallible;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use nix::libc;
use nix::unistd::{ForkResult, Pid, fork, setsid};

use super::group::Group;
use super::guard::{self, Guard};
use super::{kernel, signals, stdio};
use crate::cli::Options;
use crate::report::Failure;

/// Shells report death by signal n as this plus n.
const SIGNALLED: i32 = 128;
/// SIGKILL takes effect at once, unless a process is stuck in the kernel. Then waiting does not help.
const KILL_WAIT: Duration = Duration::from_millis(1000);
/// Killed processes are gone in a few of these.
const REAP_CHECK: Duration = Duration::from_millis(2);

pub struct Server {
    pid: Pid,
    status: Option<ExitStatus>,
}

impl Server {
    /// A command that cannot be run shows up as a server that says so and exits with 126 or 127.
    pub fn start(options: &Options) -> Result<(Self, Guard), Failure> {
        kernel::adopt_orphans();
        let (tether_end, guard_end) = UnixStream::pair().map_err(Failure::to("create a socket pair"))?;
        // Blocked across the fork, so that the child never runs the tether's handlers.
        signals::block_all();
        // SAFETY: the tether never starts a thread, so its children may run any code.
        match unsafe { fork() }.map_err(Failure::to("start a process"))? {
            ForkResult::Child => {
                drop(tether_end);
                let Err(failure) = become_server(guard_end, options);
                process::exit(failure.report())
            }
            ForkResult::Parent { child } => {
                drop(guard_end);
                stdio::release();
                // The group exists by the time that the guard answers, so no signal to it is lost.
                let guard = Guard::await_start(tether_end);
                signals::unblock_all();
                Ok((Self { pid: child, status: None }, guard))
            }
        }
    }

    pub fn group(&self) -> Group {
        Group::led_by(self.pid)
    }

    /// Reaps every child that has ended, adopted ones too. Returns whether the server has exited.
    pub fn reap(&mut self) -> bool {
        let mut status = 0;
        // SAFETY: `status` outlives the call. nix's wrapper loses a death by a real-time signal.
        while let pid @ 1.. = unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG) } {
            if pid == self.pid.as_raw() {
                self.status.get_or_insert(ExitStatus::from_raw(status));
            }
        }
        self.status.is_some()
    }

    /// Waits for a group that has been stopped to be reaped, and returns the server's exit code.
    pub fn final_code(mut self) -> i32 {
        let deadline = Instant::now() + KILL_WAIT;
        while !(self.reap() && self.group().is_empty()) && Instant::now() < deadline {
            thread::sleep(REAP_CHECK);
        }
        let signal = self.status.and_then(|status| status.signal()).unwrap_or(libc::SIGKILL);
        self.status.and_then(|status| status.code()).unwrap_or(SIGNALLED + signal)
    }
}

fn become_server(lifeline: UnixStream, options: &Options) -> Result<Infallible, Failure> {
    setsid().map_err(Failure::to("start a session"))?;
    // Before the exec, so that the server never runs unguarded.
    guard::start(lifeline, options).map_err(Failure::to("start the guard process"))?;
    signals::restore_defaults();
    let error = Command::new(&options.program).args(&options.arguments).exec();
    signals::block_all(); // A closed stderr must not turn the exit code into a death by SIGPIPE.
    Err(Failure::cannot_run(&options.program, &error))
}
