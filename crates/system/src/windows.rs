use std::fs::{self, Metadata};
use std::io;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use shared_child::SharedChild;

/// The tether's guard ends the server after the tether, and holds stderr open until it has.
pub const CLEAN_UP: Duration = Duration::from_secs(10);

pub fn detach(command: &mut Command) {
    command.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
}

pub fn stop(child: &SharedChild) -> io::Result<()> {
    child.kill()
}

/// Windows has no run bit, so this only fails if the file is missing.
pub fn make_executable(file: &Path) -> io::Result<()> {
    fs::metadata(file).map(drop)
}

/// The standard library gives no time of change on Windows.
pub fn change_time(file: &Metadata) -> SystemTime {
    file.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}
