//! What only this platform can tell of a file.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

/// A file's volume and number. Its birth time would not do: NTFS hands that of a deleted file on to a new
/// one of the same name, and Wine gives the time of the last write.
pub type Identity = (u64, u64);

pub fn identity(file: &Path) -> Option<Identity> {
    // With no right to read or write, the handle is in nobody's way.
    let file = winapi_util::file::information(File::options().access_mode(0).open(file).ok()?).ok()?;
    Some((file.volume_serial_number(), file.file_index()))
}

/// On a folder, the read-only attribute means something else.
pub fn why_unwritable(path: &Path) -> Option<&'static str> {
    let file = path.metadata().ok()?;
    (file.is_file() && file.permissions().readonly()).then_some("it is marked read-only")
}
