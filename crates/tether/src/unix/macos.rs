//! What the tether asks of the macOS kernel.

use std::os::fd::{AsRawFd, OwnedFd};
use std::{mem, ptr};

use nix::errno::Errno;
use nix::libc;
use nix::sys::event::{EvFlags, EventFilter, FilterFlag, KEvent, Kqueue};
use nix::sys::signal::kill;
use nix::unistd::Pid;

/// Apple's manuals do not promise that `poll` works on a kqueue, so the host is polled as well.
pub const IS_NOTICE_SURE: bool = false;

/// A descriptor that becomes readable when `pid` exits. Children do not inherit a kqueue.
pub fn exit_notice(pid: Pid) -> nix::Result<OwnedFd> {
    let queue = Kqueue::new()?;
    let pid = pid.as_raw() as usize;
    let exit = KEvent::new(pid, EventFilter::EVFILT_PROC, EvFlags::EV_ADD, FilterFlag::NOTE_EXIT, 0, 0);
    queue.kevent(&[exit], &mut [], None)?;
    Ok(queue.into())
}

/// Takes the event from a queue that `poll` calls readable.
pub fn tells_of_exit(notice: &OwnedFd) -> bool {
    // SAFETY: zeros are a valid event and a timeout of none, and the list has room for the one event.
    unsafe {
        let (mut event, at_once) = mem::zeroed::<(libc::kevent, libc::timespec)>();
        libc::kevent(notice.as_raw_fd(), ptr::null(), 0, &mut event, 1, &at_once) == 1
            && event.flags & libc::EV_ERROR == 0
            && event.fflags & libc::NOTE_EXIT != 0
    }
}

pub fn is_running(pid: Pid) -> bool {
    kill(pid, None) != Err(Errno::ESRCH)
}

/// Nothing to do: orphans go to launchd, which reaps them.
pub fn adopt_orphans() {}
