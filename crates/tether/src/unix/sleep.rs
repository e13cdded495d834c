use std::os::fd::BorrowedFd;
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

/// Returns whether one of `fds` is readable. A signal ends the sleep early.
pub fn sleep_until_readable<'fd>(
    fds: impl IntoIterator<Item = BorrowedFd<'fd>>,
    limit: Option<Duration>,
) -> bool {
    let mut fds: Vec<_> = fds.into_iter().map(|fd| PollFd::new(fd, PollFlags::POLLIN)).collect();
    let timeout = limit.map_or(PollTimeout::NONE, |limit| limit.try_into().unwrap_or(PollTimeout::MAX));
    poll(&mut fds, timeout).is_ok_and(|ready| ready > 0)
}
