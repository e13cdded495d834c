//! Learning that the host has died.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use nix::errno::Errno;
use nix::unistd::{Pid, getppid};

use super::{kernel, sleep::sleep_until_readable};
use crate::cli::Options;
use crate::report::Failure;

pub struct Host {
    pid: Pid,
    is_parent: bool,
    watch: Watch,
}

enum Watch {
    /// Becomes readable when the host exits.
    Notice(OwnedFd),
    Poll(Duration),
}

impl Host {
    /// `None` if there is no host to watch. Fails if the host is already gone.
    pub fn watch(options: &Options) -> Result<Option<Self>, Failure> {
        let parent = getppid();
        let pid = options.parent.map_or(parent, |pid| Pid::from_raw(pid.cast_signed()));
        // A parent outside our pid namespace, as under `docker run`, has the id 0.
        let Some(interval) = options.poll.filter(|_| pid.as_raw() != 0) else { return Ok(None) };
        let gone = || Failure::host_already_gone(pid.as_raw().cast_unsigned());
        let watch = match kernel::exit_notice(pid) {
            Ok(notice) => Watch::Notice(notice),
            Err(Errno::ESRCH) => return Err(gone()),
            Err(_) => Watch::Poll(interval),
        };
        let host = Self { pid, is_parent: pid == parent, watch };
        // Checked after the notice was set up, so that the notice cannot be for a reused pid.
        if host.is_gone() { Err(gone()) } else { Ok(Some(host)) }
    }

    pub fn pid(&self) -> u32 {
        self.pid.as_raw().cast_unsigned()
    }

    pub fn notice(&self) -> Option<BorrowedFd<'_>> {
        match &self.watch {
            Watch::Notice(notice) => Some(notice.as_fd()),
            Watch::Poll(_) => None,
        }
    }

    pub fn interval(&self) -> Option<Duration> {
        match self.watch {
            Watch::Notice(_) => None,
            Watch::Poll(interval) => Some(interval),
        }
    }

    pub fn is_gone(&self) -> bool {
        if self.is_parent && getppid() != self.pid {
            return true;
        }
        match &self.watch {
            Watch::Notice(notice) => sleep_until_readable([notice.as_fd()], Some(Duration::ZERO)),
            Watch::Poll(_) => !self.is_parent && !kernel::is_running(self.pid),
        }
    }
}
