//! Keeps one descriptor of each database open for as long as its file exists.
//!
//! Closing any descriptor of a file drops every POSIX lock that the process has on it, whoever took them, and
//! another extension may open the database at any moment. So our SQLite borrows the descriptor, and closes nothing.

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::{Arc, Once};

use nix::errno::Errno;
use nix::libc;
use parking_lot::Mutex;
use rusqlite::ffi;

use crate::index::DATABASE;

/// Locks belong to the whole process, so these do too.
static KEPT: Mutex<Vec<Arc<File>>> = Mutex::new(Vec::new());
/// One entry for each connection that is open.
static LENT: Mutex<Vec<Arc<File>>> = Mutex::new(Vec::new());

fn borrow(database: &Path) -> io::Result<Arc<File>> {
    let wanted = database.metadata()?;
    let is_it = |file: &&Arc<File>| {
        file.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (wanted.dev(), wanted.ino()))
    };
    let kept = KEPT.lock().clone();
    if let Some(file) = kept.iter().find(is_it) {
        return Ok(file.clone());
    }
    let file = Arc::new(File::open(database)?);
    KEPT.lock().push(file.clone());
    Ok(file)
}

/// Gives back the room on disk of databases that were deleted or replaced. No lock on those matters any more.
pub fn close_deleted() {
    let mut deleted = KEPT.lock().clone();
    deleted.retain(|file| file.metadata().is_ok_and(|it| it.nlink() == 0));
    KEPT.lock().retain(|file| !deleted.iter().any(|it| Arc::ptr_eq(it, file)));
}

pub fn read(database: &Path) -> io::Result<impl Read> {
    Ok(Reader { file: borrow(database)?, offset: 0 })
}

/// It has an offset of its own, since the descriptor is shared.
struct Reader {
    file: Arc<File>,
    offset: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.offset).inspect(|&length| self.offset += length as u64)
    }
}

/// Replaces `open` and `close` in the SQLite that is linked into us. Other extensions have their own copy.
pub fn lend_to_sqlite() {
    type Open = unsafe extern "C" fn(*const c_char, c_int, c_int) -> c_int;
    type Close = unsafe extern "C" fn(c_int) -> c_int;
    type Any = unsafe extern "C" fn();
    static REPLACED: Once = Once::new();
    // SAFETY: SQLite casts each pointer back to the type that it has here. All its Unix file systems share one
    // table of system calls, and the default one is never freed.
    REPLACED.call_once(|| unsafe {
        let system = ffi::sqlite3_vfs_find(std::ptr::null());
        if let Some(replace) = system.as_ref().and_then(|it| it.xSetSystemCall) {
            replace(system, c"close".as_ptr(), Some(std::mem::transmute::<Close, Any>(close)));
            replace(system, c"open".as_ptr(), Some(std::mem::transmute::<Open, Any>(open)));
        }
    });
}

unsafe extern "C" fn open(name: *const c_char, flags: c_int, mode: c_int) -> c_int {
    // SAFETY: SQLite passes a path that ends in a zero.
    let path = Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(name) }.to_bytes()));
    if flags & libc::O_ACCMODE != libc::O_RDONLY || !path.ends_with(DATABASE) {
        // SAFETY: these are the arguments that SQLite would have passed itself.
        return unsafe { libc::open(name, flags, mode) };
    }
    match borrow(path) {
        Ok(file) => {
            LENT.lock().push(file.clone());
            file.as_raw_fd()
        }
        Err(error) => {
            Errno::set_raw(error.raw_os_error().unwrap_or(libc::EIO));
            -1
        }
    }
}

unsafe extern "C" fn close(descriptor: c_int) -> c_int {
    let mut lent = LENT.lock();
    if let Some(at) = lent.iter().position(|file| file.as_raw_fd() == descriptor) {
        lent.swap_remove(at);
        return 0;
    }
    drop(lent);
    // SAFETY: SQLite owns every descriptor that it has not borrowed.
    unsafe { libc::close(descriptor) }
}
