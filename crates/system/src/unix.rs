use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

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

/// Some package managers strip the run bit.
pub fn make_executable(file: &Path) -> io::Result<()> {
    match fs::metadata(file)?.permissions().mode() {
        mode if mode & 0o111 == 0 => fs::set_permissions(file, fs::Permissions::from_mode(mode | 0o111)),
        _ => Ok(()),
    }
}

/// Unlike the modification time, no program can set this back.
pub fn change_time(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}
