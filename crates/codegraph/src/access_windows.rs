//! What only this platform can tell of a file.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

/// The standard library gives no time of change on Windows.
pub fn change_time(file: &Metadata) -> SystemTime {
    file.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}

/// On a folder, the read-only attribute means something else.
pub fn why_unwritable(path: &Path) -> Option<&'static str> {
    let file = path.metadata().ok()?;
    (file.is_file() && file.permissions().readonly()).then_some("it is marked read-only")
}
