//! What only this platform can tell of a file.

use std::path::Path;
use std::time::SystemTime;

use nix::errno::Errno;
use nix::sys::statvfs::statvfs;
use nix::unistd::{AccessFlags, access, geteuid};

/// A server needs about this much for its locks and for SQLite's shared memory.
const ROOM_BYTES: u128 = 64 * 1024;

/// A file's birth time. Its inode's number is given to the next new file.
pub type Identity = SystemTime;

pub fn identity(file: &Path) -> Option<Identity> {
    file.metadata().ok()?.created().ok()
}

pub fn why_unwritable(path: &Path) -> Option<&'static str> {
    match access(path, AccessFlags::W_OK) {
        Err(Errno::EROFS) => return Some("its file system is read-only"),
        Err(Errno::EACCES | Errno::EPERM) => return Some("this user may not write there"),
        _ => {}
    }
    // Some network and virtual file systems report no size at all.
    let disk = statvfs(path).ok().filter(|disk| disk.blocks() > 0)?;
    let free = if geteuid().is_root() { disk.blocks_free() } else { disk.blocks_available() };
    (u128::from(free) * u128::from(disk.fragment_size()) < ROOM_BYTES).then_some("its disk is full")
}
