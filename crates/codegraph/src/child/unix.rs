use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use shared_child::SharedChild;
use shared_child::unix::SharedChildExt;

/// The tether exits only when the server's group is gone.
pub const CLEAN_UP: Duration = Duration::ZERO;

/// Outside pi's group, the tether survives whatever kills that group, and cleans up after it.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

pub fn stop(child: &SharedChild) -> io::Result<()> {
    child.send_signal(nix::libc::SIGTERM)
}
