//! Learning that the host has died.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use nix::errno::Errno;
use nix::unistd::{Pid, getppid};

use super::kernel;
use super::sleep::{Woken, sleep_until_readable};
use crate::cli::Options;
use crate::report::Failure;

pub struct Host {
    pid: Pid,
    is_parent: bool,
    /// Becomes readable when the host exits. Without it, we look at each interval.
    notice: Option<OwnedFd>,
    interval: Duration,
}

impl Host {
    /// `None` if there is no host to watch. Fails if the host is already gone.
    pub fn watch(options: &Options) -> Result<Option<Self>, Failure> {
        let parent = getppid();
        let pid = options.parent.map_or(parent, |pid| Pid::from_raw(pid.cast_signed()));
        // A parent outside our pid namespace, as under `docker run`, has the id 0.
        let Some(interval) = options.poll.filter(|_| pid.as_raw() != 0) else { return Ok(None) };
        let gone = || Failure::host_already_gone(pid.as_raw().cast_unsigned());
        let notice = match kernel::exit_notice(pid) {
            Err(Errno::ESRCH) => return Err(gone()),
            notice => notice.ok(),
        };
        let mut host = Self { pid, is_parent: pid == parent, notice, interval };
        // Checked after the notice was set up, so that the notice cannot be for a reused pid.
        if host.is_gone() { Err(gone()) } else { Ok(Some(host)) }
    }

    pub fn pid(&self) -> u32 {
        self.pid.as_raw().cast_unsigned()
    }

    pub fn notice(&self) -> Option<BorrowedFd<'_>> {
        self.notice.as_ref().map(AsFd::as_fd)
    }

    pub fn interval(&self) -> Option<Duration> {
        (self.notice.is_none() || !kernel::IS_NOTICE_SURE).then_some(self.interval)
    }

    pub fn is_gone(&mut self) -> bool {
        if self.is_parent && getppid() != self.pid {
            return true;
        }
        if let Some(notice) = &self.notice {
            match sleep_until_readable([notice.as_fd()], Some(Duration::ZERO)) {
                Woken::Readable if kernel::tells_of_exit(notice) => return true,
                Woken::Otherwise => {}
                Woken::Readable | Woken::Failed => self.notice = None,
            }
        }
        self.interval().is_some() && !self.is_parent && !kernel::is_running(self.pid)
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_notice_that_fails_is_no_death_and_gives_way_to_polling() {
        let mut process = Command::new("sleep").arg("60").spawn().unwrap();
        // `poll` reports an error for a pipe that has lost its reader.
        let notice = Some(std::io::pipe().unwrap().1.into());
        let pid = Pid::from_raw(process.id().cast_signed());
        let mut host = Host { pid, is_parent: false, notice, interval: Duration::from_secs(1) };
        let while_alive = (host.is_gone(), host.interval());
        process.kill().and_then(|()| process.wait()).unwrap();
        assert_eq!(while_alive, (false, Some(host.interval)));
        assert!(host.is_gone());
    }
}
