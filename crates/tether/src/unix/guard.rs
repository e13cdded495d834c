//! A second process that stops the server's group if the tether is killed.
//!
//! It lives in the server's session, which keeps the group's id from being reused and puts it beyond
//! any signal to the host's group. It has a group of its own, so that the server's can be seen to
//! empty. It sleeps on a socket whose other end only the tether holds.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};
use std::{process, thread};

use nix::sys::signal::Signal;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{ForkResult, Pid, fork, getpid, setpgid};

use super::{group::Group, stdio};
use crate::cli::Options;
use crate::report::Cause;

const GRACE_BEGAN: u8 = b'g';
const DISMISSED: u8 = b'd';
/// A dismissed guard exits at once. The limit keeps a suspended one from holding the tether up.
const DISMISSAL_WAIT: Duration = Duration::from_millis(1000);

/// The tether's side of the guard.
pub struct Guard {
    lifeline: UnixStream,
    pid: Option<Pid>,
}

impl Guard {
    /// Returns once the guard is in place, or the server's process has failed before starting it.
    pub fn await_start(mut lifeline: UnixStream) -> Self {
        let mut pid = [0; size_of::<i32>()];
        let pid = lifeline.read_exact(&mut pid).ok().map(|()| Pid::from_raw(i32::from_ne_bytes(pid)));
        Self { lifeline, pid }
    }

    /// If the tether is killed from here on, the guard finishes this grace rather than start another.
    pub fn announce_grace(&self) {
        let _ = (&self.lifeline).write_all(&[GRACE_BEGAN]);
    }

    /// Ends the guard and reaps it, since a container's PID 1 may not.
    pub fn dismiss(mut self) {
        let _ = self.lifeline.set_read_timeout(Some(DISMISSAL_WAIT));
        let left =
            self.lifeline.write_all(&[DISMISSED]).and_then(|()| self.lifeline.read_to_end(&mut Vec::new()));
        if let (Ok(_), Some(pid)) = (left, self.pid) {
            let _ = waitpid(pid, None);
        }
    }
}

/// Starts the guard. Called in the server's process, after `setsid` and with every signal blocked.
pub fn start(lifeline: UnixStream, options: &Options) -> io::Result<()> {
    let group = Group::led_by(getpid());
    // Forked twice, so that a server that waits for all its children does not wait for the guard.
    // SAFETY: the tether never starts a thread, so its children may run any code.
    match unsafe { fork() }? {
        ForkResult::Parent { child } => match waitpid(child, None)? {
            WaitStatus::Exited(_, 0) => Ok(()),
            WaitStatus::Exited(_, errno) => Err(io::Error::from_raw_os_error(errno)),
            _ => Err(io::ErrorKind::Interrupted.into()),
        },
        ForkResult::Child => {
            // SAFETY: as above.
            let forked = setpgid(getpid(), getpid()).and_then(|()| unsafe { fork() });
            if let Ok(ForkResult::Child) = forked {
                keep_watch(&lifeline, group, options);
            }
            process::exit(forked.map_or_else(|errno| errno as i32, |_| 0))
        }
    }
}

fn keep_watch(mut lifeline: &UnixStream, group: Group, options: &Options) {
    stdio::release();
    let _ = lifeline.write_all(&getpid().as_raw().to_ne_bytes());
    let mut deadline = None;
    let mut message = [0];
    while lifeline.read_exact(&mut message).is_ok() {
        match message {
            [GRACE_BEGAN] => deadline = Some(Instant::now() + options.grace),
            _ => return,
        }
    }
    if deadline.is_some() || group.ask_to_stop(Signal::SIGTERM) {
        let ending = group.finish(deadline.unwrap_or_else(|| Instant::now() + options.grace), thread::sleep);
        ending.report(options, &Cause::TetherKilled);
    }
}
