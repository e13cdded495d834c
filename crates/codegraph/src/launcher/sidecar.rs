use std::path::Path;
use std::{fs, io};

use text::display_path;

use crate::error::{Error, Result};

/// Some package managers strip the run bit.
pub fn prepare_sidecar(tether: &Path) -> Result<()> {
    make_executable(tether)
        .map_err(|error| Error::Sidecar { path: display_path(tether), reason: error.to_string() })
}

#[cfg(unix)]
fn make_executable(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    match fs::metadata(file)?.permissions().mode() {
        mode if mode & 0o111 == 0 => fs::set_permissions(file, fs::Permissions::from_mode(mode | 0o111)),
        _ => Ok(()),
    }
}

#[cfg(windows)]
fn make_executable(file: &Path) -> io::Result<()> {
    fs::metadata(file).map(drop)
}
