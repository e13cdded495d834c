//! The tether on Unix: start the server, sleep until something ends, stop the server's group.

mod group;
mod guard;
mod host;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod kernel;
mod server;
mod signals;
mod stdio;

use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::Signal;

pub use self::stdio::stderr_has_room;
use self::{group::Ending, host::Host, server::Server, signals::Signals};
use crate::cli::Options;
use crate::report::{Failure, say};

enum Cause {
    ServerExited,
    HostGone(u32),
    Received(Signal),
}

/// Returns the server's exit code once its whole group is gone.
pub fn tether(options: &Options) -> Result<i32, Failure> {
    let signals = Signals::catch().map_err(Failure::to("catch signals"))?;
    let host = Host::watch(options)?;
    let (mut server, guard) = Server::start(options)?;
    let group = server.group();

    let cause = wait_for_cause(&signals, host.as_ref(), &mut server);
    let (signal, why) = match cause {
        Cause::ServerExited => (Signal::SIGTERM, "it exited and left helpers running".to_owned()),
        Cause::HostGone(pid) => (Signal::SIGTERM, format!("its host (pid {pid}) is gone")),
        Cause::Received(signal) => (signal, format!("the tether received {signal}")),
    };
    let anything_to_stop = group.ask_to_stop(signal);
    guard.announce_grace();
    let ending = group.finish(Instant::now() + options.grace, |pause| {
        sleep_until_readable([signals.as_fd()], Some(pause));
        while let Some(signal) = signals.next_to_forward() {
            group.ask_to_stop(signal);
        }
        server.reap();
    });
    let code = server.final_code();
    guard.dismiss();

    if anything_to_stop {
        say_stopped(options, &why, ending);
    }
    Ok(code)
}

fn wait_for_cause(signals: &Signals, host: Option<&Host>, server: &mut Server) -> Cause {
    loop {
        let notice = host.and_then(Host::notice);
        sleep_until_readable(notice.into_iter().chain([signals.as_fd()]), host.and_then(Host::interval));
        // Drained before reaping, so that a SIGCHLD that comes in between still wakes the next round.
        if let Some(signal) = signals.next_to_forward() {
            return Cause::Received(signal);
        }
        if let Some(host) = host.filter(|host| host.is_gone()) {
            return Cause::HostGone(host.pid());
        }
        if server.reap() {
            return Cause::ServerExited;
        }
    }
}

fn say_stopped(options: &Options, why: &str, ending: Ending) {
    let how = match ending {
        Ending::WithinGrace => String::new(),
        Ending::Killed => format!(" (SIGKILL after {} ms)", options.grace.as_millis()),
    };
    say(&format!("stopped {}: {why}{how}", options.program.display()));
}

/// Returns whether one of `fds` is readable. A signal ends the sleep early.
fn sleep_until_readable<'fd>(
    fds: impl IntoIterator<Item = BorrowedFd<'fd>>,
    limit: Option<Duration>,
) -> bool {
    let mut fds: Vec<_> = fds.into_iter().map(|fd| PollFd::new(fd, PollFlags::POLLIN)).collect();
    let timeout = limit.map_or(PollTimeout::NONE, |limit| limit.try_into().unwrap_or(PollTimeout::MAX));
    poll(&mut fds, timeout).is_ok_and(|ready| ready > 0)
}
