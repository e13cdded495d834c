//! What the tether asks of the macOS kernel.

use std::os::fd::OwnedFd;

use nix::errno::Errno;
use nix::sys::event::{EvFlags, EventFilter, FilterFlag, KEvent, Kqueue};
use nix::sys::signal::kill;
use nix::unistd::Pid;

/// A descriptor that becomes readable when `pid` exits. Children do not inherit a kqueue.
pub fn exit_notice(pid: Pid) -> nix::Result<OwnedFd> {
    let queue = Kqueue::new()?;
    let pid = pid.as_raw() as usize;
    let exit = KEvent::new(pid, EventFilter::EVFILT_PROC, EvFlags::EV_ADD, FilterFlag::NOTE_EXIT, 0, 0);
    queue.kevent(&[exit], &mut [], None)?;
    Ok(queue.into())
}

pub fn is_running(pid: Pid) -> bool {
    kill(pid, None) != Err(Errno::ESRCH)
}

/// Nothing to do: orphans go to launchd, which reaps them.
pub fn adopt_orphans() {}
