use std::os::fd::BorrowedFd;
use std::thread;
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

/// Keeps a `poll` that always fails from becoming a busy loop.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(50);

#[derive(Debug, PartialEq)]
pub enum Woken {
    Readable,
    /// By the limit or a signal.
    Otherwise,
    /// `poll` cannot watch one of the descriptors.
    Failed,
}

pub fn sleep_until_readable<'fd>(
    fds: impl IntoIterator<Item = BorrowedFd<'fd>>,
    limit: Option<Duration>,
) -> Woken {
    let mut fds: Vec<_> = fds.into_iter().map(|fd| PollFd::new(fd, PollFlags::POLLIN)).collect();
    let timeout = limit.map_or(PollTimeout::NONE, |limit| limit.try_into().unwrap_or(PollTimeout::MAX));
    let is_readable = |fd: &PollFd| {
        let events = fd.revents().unwrap_or(PollFlags::POLLERR);
        events.contains(PollFlags::POLLIN) && !events.intersects(PollFlags::POLLERR | PollFlags::POLLNVAL)
    };
    match poll(&mut fds, timeout) {
        Ok(0) | Err(Errno::EINTR) => Woken::Otherwise,
        Ok(_) if fds.iter().any(is_readable) => Woken::Readable,
        _ => {
            thread::sleep(limit.unwrap_or(Duration::MAX).min(PAUSE_AFTER_FAILURE));
            Woken::Failed
        }
    }
}
