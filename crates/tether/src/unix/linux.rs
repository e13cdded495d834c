//! What the tether asks of the Linux kernel.

use std::fs;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use nix::errno::Errno;
use nix::libc;
use nix::sys::{prctl, signal::kill};
use nix::unistd::Pid;

pub const IS_NOTICE_SURE: bool = true;

/// A descriptor that becomes readable when `pid` exits. Kernels before 5.3 and some sandboxes refuse.
pub fn exit_notice(pid: Pid) -> nix::Result<OwnedFd> {
    // SAFETY: pidfd_open takes no pointers. glibc has a wrapper only from 2.36 on.
    let fd = Errno::result(unsafe { libc::syscall(libc::SYS_pidfd_open, pid.as_raw(), 0) })?;
    // SAFETY: the descriptor is new, and close-on-exec.
    Ok(unsafe { OwnedFd::from_raw_fd(fd as RawFd) })
}

/// A pidfd becomes readable for no other reason.
pub fn tells_of_exit(_: &OwnedFd) -> bool {
    true
}

pub fn is_running(pid: Pid) -> bool {
    // A process that has died takes signals until it is reaped.
    let is_zombie = || {
        fs::read(format!("/proc/{pid}/status")).is_ok_and(|status| {
            status.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"State:\tZ"))
        })
    };
    kill(pid, None) != Err(Errno::ESRCH) && !is_zombie()
}

/// Makes us the reaper of orphaned helpers. A container's PID 1 may leave them as zombies, and a
/// group with a zombie in it never looks empty.
pub fn adopt_orphans() {
    let _ = prctl::set_child_subreaper(true);
}
