//! What only this platform can tell of a file.

use std::fs::{self, Metadata};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use nix::errno::Errno;
use nix::sys::stat::{fstat, stat};
use nix::sys::statvfs::statvfs;
use nix::unistd::{AccessFlags, access, geteuid};

/// A server needs about this much for its locks and for SQLite's shared memory.
const ROOM_BYTES: u128 = 64 * 1024;

/// A file's birth time. Its inode's number is given to the next new file.
pub type Identity = SystemTime;

pub fn identity(file: &Path) -> Option<Identity> {
    file.metadata().ok()?.created().ok()
}

/// Unlike the modification time, no program can set this back.
pub fn change_time(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

/// Whether this process has `companion` open. Closing any descriptor of a file drops all of a process's locks on
/// that file, whoever took them.
pub fn would_lose_locks_beside(companion: &Path) -> bool {
    let (Ok(wanted), Ok(open)) = (stat(companion), fs::read_dir("/dev/fd")) else { return false };
    let mut numbers = open.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // SAFETY: the number is only looked up. If it has been closed meanwhile, that fails or tells of another file.
    let look_up = |number| fstat(unsafe { BorrowedFd::borrow_raw(number) });
    numbers.any(|number| {
        look_up(number).is_ok_and(|it| (it.st_dev, it.st_ino) == (wanted.st_dev, wanted.st_ino))
    })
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
