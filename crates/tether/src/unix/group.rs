//! Stopping the server's process group. The tether and its guard do it the same way.

use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use crate::cli::Options;
use crate::report::{Cause, say_stopped};

/// No kernel announces that a group has emptied, so it is checked this often, and only while stopping.
const EMPTY_CHECK: Duration = Duration::from_millis(10);

pub enum Ending {
    WithinGrace,
    Killed,
}

impl Ending {
    pub fn report(self, options: &Options, cause: &Cause) {
        say_stopped(&options.program, cause, matches!(self, Self::Killed).then_some(options.grace));
    }
}

/// The server's process group. Its id is also the id of the guard's session, and the kernel gives no
/// new process the id of a living session. So even an empty group is never somebody else's.
#[derive(Clone, Copy)]
pub struct Group(Pid);

impl Group {
    pub fn led_by(server: Pid) -> Self {
        Self(server)
    }

    /// Returns whether anyone was there to ask.
    pub fn ask_to_stop(self, signal: Signal) -> bool {
        let delivered = killpg(self.0, signal).is_ok();
        // A suspended process cannot act on the signal until it runs again.
        let _ = killpg(self.0, Signal::SIGCONT);
        delivered
    }

    /// Waits for the group to empty, and kills what is left at `deadline`. `pause` does the sleeping.
    pub fn finish(self, deadline: Instant, mut pause: impl FnMut(Duration)) -> Ending {
        while !self.is_empty() {
            if Instant::now() >= deadline {
                let _ = killpg(self.0, Signal::SIGKILL);
                return Ending::Killed;
            }
            pause(EMPTY_CHECK);
        }
        Ending::WithinGrace
    }

    pub fn is_empty(self) -> bool {
        // EPERM is as final as ESRCH: macOS gives it for a group of zombies, Linux for another user's.
        killpg(self.0, None).is_err()
    }
}
