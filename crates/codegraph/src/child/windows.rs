use std::io;
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use shared_child::SharedChild;

/// The tether's guard ends the server after the tether, and holds stderr open until it has.
pub const CLEAN_UP: Duration = Duration::from_secs(10);

pub fn detach(command: &mut Command) {
    command.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
}

pub fn stop(child: &SharedChild) -> io::Result<()> {
    child.kill()
}
