use std::io;
use std::os::windows::process::CommandExt;
use std::process::Command;

use shared_child::SharedChild;

pub fn detach(command: &mut Command) {
    command.creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
}

/// The tether's job object then takes the server along.
pub fn stop(child: &SharedChild) -> io::Result<()> {
    child.kill()
}
