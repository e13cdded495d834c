//! The tether on Unix: start the server, sleep until something ends, stop the server's group.

mod group;
mod guard;
mod host;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod kernel;
mod server;
mod signals;
mod sleep;
mod stdio;

use std::os::fd::AsFd;
use std::time::Instant;

use nix::sys::signal::Signal;

use self::{host::Host, server::Server, signals::Signals, sleep::sleep_until_readable};
use crate::cli::Options;
use crate::report::{Cause, Failure};

/// Returns the server's exit code once its whole group is gone.
pub fn tether(options: &Options) -> Result<i32, Failure> {
    let signals = Signals::catch().map_err(Failure::to("catch signals"))?;
    let mut host = Host::watch(options)?;
    let (mut server, guard) = Server::start(options)?;
    let group = server.group();

    let cause = wait_for_cause(&signals, host.as_mut(), &mut server);
    let signal = if let Cause::Received(signal) = cause { signal } else { Signal::SIGTERM };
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
        ending.report(options, &cause);
    }
    Ok(code)
}

fn wait_for_cause(signals: &Signals, mut host: Option<&mut Host>, server: &mut Server) -> Cause {
    loop {
        let (notice, interval) =
            host.as_deref().map(|host| (host.notice(), host.interval())).unwrap_or_default();
        sleep_until_readable(notice.into_iter().chain([signals.as_fd()]), interval);
        // Drained before reaping, so that a SIGCHLD that comes in between still wakes the next round.
        if let Some(signal) = signals.next_to_forward() {
            return Cause::Received(signal);
        }
        if let Some(host) = &mut host
            && host.is_gone()
        {
            return Cause::HostGone(host.pid());
        }
        if server.reap() {
            return Cause::ServerExited;
        }
    }
}
