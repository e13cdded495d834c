//! The standard streams, which belong to the host and the server.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use nix::libc::{STDIN_FILENO, STDOUT_FILENO};
use nix::poll::{PollFd, PollFlags, poll};
use nix::unistd::{close, dup2_stdin, dup2_stdout};

/// A host that is reading empties a full pipe well within this. One that is not never will.
const STDERR_WAIT_MS: u8 = 100;

/// Lets go of stdin and stdout, so that the host notices when the server closes them.
pub fn release() {
    let null = File::options().read(true).write(true).open("/dev/null");
    if !null.is_ok_and(|null| dup2_stdin(&null).and(dup2_stdout(&null)).is_ok()) {
        let _ = (close(STDIN_FILENO), close(STDOUT_FILENO));
    }
}

pub fn stderr_has_room() -> bool {
    poll(&mut [PollFd::new(io::stderr().as_fd(), PollFlags::POLLOUT)], STDERR_WAIT_MS) != Ok(0)
}
