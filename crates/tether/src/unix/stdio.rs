//! The standard streams, which belong to the host and the server.

use std::fs::File;

use nix::libc::{STDIN_FILENO, STDOUT_FILENO};
use nix::unistd::{close, dup2_stdin, dup2_stdout};

/// Lets go of stdin and stdout, so that the host notices when the server closes them.
pub fn release() {
    let null = File::options().read(true).write(true).open("/dev/null");
    if !null.is_ok_and(|null| dup2_stdin(&null).and(dup2_stdout(&null)).is_ok()) {
        let _ = (close(STDIN_FILENO), close(STDOUT_FILENO));
    }
}
