//! What the tether says, and the exit codes that are its own.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use crate::stderr;

// The codes that `env` and `timeout` use, which servers rarely do.
const TETHER_FAILED: i32 = 125;
const CANNOT_RUN: i32 = 126;
const NOT_FOUND: i32 = 127;

#[derive(Debug)]
pub struct Failure {
    code: i32,
    message: String,
}

impl Failure {
    pub fn new(message: String) -> Self {
        Self { code: TETHER_FAILED, message }
    }

    /// For `map_err`: the system refused something that the tether needs.
    pub fn to<E: Into<io::Error>>(action: &str) -> impl FnOnce(E) -> Self {
        move |error| Self::new(format!("cannot {action}: {}", error.into()))
    }

    pub fn host_already_gone(pid: u32) -> Self {
        Self::new(format!("the host (pid {pid}) is already gone, so the server was not started"))
    }

    pub fn cannot_run(program: &OsStr, error: &io::Error) -> Self {
        let program = program.display();
        let (code, message) = match error.kind() {
            ErrorKind::NotFound => {
                (NOT_FOUND, format!("{program}: command not found. Install it, or give its full path."))
            }
            ErrorKind::InvalidInput => (
                CANNOT_RUN,
                format!("cannot run {program}: {error}. Name the program that it starts instead."),
            ),
            _ => (CANNOT_RUN, format!("cannot run {program}: {error}. Check that it is an executable file.")),
        };
        Self { code, message }
    }

    /// Says what went wrong, and returns the exit code.
    pub fn report(self) -> i32 {
        say(&self.message);
        self.code
    }
}

/// Why a server's processes were stopped.
pub enum Cause {
    ServerExited,
    HostGone(u32),
    #[cfg(unix)]
    Received(nix::sys::signal::Signal),
    #[cfg(unix)]
    TetherKilled,
}

/// `killed_after` is the grace, if it ran out.
pub fn say_stopped(program: &OsStr, cause: &Cause, killed_after: Option<Duration>) {
    let program = program.display();
    let what = match cause {
        Cause::ServerExited => format!("the helpers of {program}: it exited and left them running"),
        Cause::HostGone(pid) => format!("{program}: its host (pid {pid}) is gone"),
        #[cfg(unix)]
        Cause::Received(signal) => format!("{program}: the tether received {signal}"),
        #[cfg(unix)]
        Cause::TetherKilled => format!("{program}: the tether was killed"),
    };
    let how = killed_after.map(|grace| format!(" (SIGKILL after {} ms)", grace.as_millis()));
    say(&format!("stopped {what}{}", how.unwrap_or_default()));
}

/// Writes one line to stderr. The host may have closed it or stopped reading, and neither may hold us up.
fn say(message: &str) {
    if stderr::has_room() {
        let _ = io::stderr().write_all(format!("mcp-tether: {}\n", text::escaped(message)).as_bytes());
    }
}

/// Writes a line to stdout. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::to("write to stdout")(error)),
        _ => Ok(()),
    }
}
