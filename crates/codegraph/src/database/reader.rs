//! Opens the database for one use, and keeps the result only if the files did not change under it.
//!
//! SQLite's usual reader maps `codegraph.db-shm`, which kills the process if that file is cut short, and
//! leaves files behind. Ours takes no lock and maps nothing: it reads the write-ahead log for itself.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, OpenFlags};

use super::descriptors;
use super::error::{ReadError, ReadResult};
use crate::index::{DATABASE, Index, WRITE_AHEAD_LOG};

/// A checkpoint spoils a read, and is soon over.
const ATTEMPTS: usize = 4;
/// The log is read whole before the deadline can stop us. It is only this long in the middle of a huge sync.
const MAX_LOG_BYTES: u64 = 256 << 20;
/// No value that we read is nearly as long.
const MAX_VALUE_BYTES: i32 = 1 << 20;
/// SQLite's steps between two looks at the clock: some microseconds, unless a step is a hostile one.
const STEPS_PER_CHECK: i32 = 200;
const LOG_HEADER_BYTES: usize = 32;
const SQLITE_MAGIC: &[u8; 16] = b"SQLite format 3\0";
const WITHOUT_LOCKS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

pub struct Database(pub(super) Connection);

/// Frames are only ever added to the log, until it starts over under a new header.
#[derive(PartialEq)]
struct Generation {
    database: Option<(u64, SystemTime)>,
    log_header: Option<[u8; LOG_HEADER_BYTES]>,
}

impl Database {
    /// `read` sees one consistent state of the index. It may run more than once.
    pub fn read<T>(
        index: &Index,
        limit: Duration,
        mut read: impl FnMut(&Self) -> ReadResult<T>,
    ) -> ReadResult<T> {
        let deadline = Instant::now() + limit;
        let file = locate(index)?;
        for _ in 0..ATTEMPTS {
            let before = Generation::of(&file)?;
            let outcome = match Self::open(&file, &before, deadline).and_then(|database| read(&database)) {
                Err(ReadError::Damaged) if index.is_being_built() => Err(ReadError::Busy),
                outcome => outcome,
            };
            if Generation::of(&file)? == before {
                return outcome;
            }
        }
        Err(ReadError::Busy)
    }

    /// Copies one consistent state of the database into `folder`.
    pub fn copy(index: &Index, folder: &Path) -> ReadResult<()> {
        let file = locate(index)?;
        let before = Generation::of(&file)?;
        let copy_database =
            || io::copy(&mut descriptors::read(&file)?, &mut File::create(folder.join(DATABASE))?);
        let copy_log = || fs::copy(file.with_file_name(WRITE_AHEAD_LOG), folder.join(WRITE_AHEAD_LOG));
        let is_copied = copy_database().is_ok() && (before.log_header.is_none() || copy_log().is_ok());
        if is_copied && Generation::of(&file)? == before { Ok(()) } else { Err(ReadError::Busy) }
    }

    fn open(file: &Path, generation: &Generation, deadline: Instant) -> ReadResult<Self> {
        let path = percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        // Unless it is told that the file is immutable, SQLite would create a log.
        let uri = format!("file:{path}?vfs={WITHOUT_LOCKS}&immutable={}", generation.log_header.is_none());
        let flags =
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        descriptors::lend_to_sqlite();
        let connection = Connection::open_with_flags(uri, flags)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        connection.progress_handler(STEPS_PER_CHECK, Some(move || Instant::now() > deadline));
        // With the first of these, SQLite keeps its map of the log in memory of its own.
        let pragmas = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON; PRAGMA cache_size = 64";
        let database = Self(connection);
        match database
            .0
            .execute_batch(pragmas)
            .map_err(ReadError::from)
            .and_then(|()| database.check_tables())
        {
            Err(ReadError::Foreign)
                if start_of(descriptors::read(file)) == Some(*SQLITE_MAGIC)
                    && database.is_header_spoiled() =>
            {
                Err(ReadError::Damaged)
            }
            outcome => outcome.map(|()| database),
        }
    }

    fn is_header_spoiled(&self) -> bool {
        self.0.execute_batch("PRAGMA schema_version").is_err()
    }

    fn check_tables(&self) -> ReadResult<()> {
        let sql = "SELECT count(*), total(name IN ('nodes', 'schema_versions')) FROM sqlite_master";
        match self.0.query_row(sql, [], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, f64>(1)?)))? {
            (0, _) => Err(ReadError::Absent),
            (_, 0.0) => Err(ReadError::Foreign),
            _ => Ok(()),
        }
    }
}

/// The database's real place, which must be in the project.
fn locate(index: &Index) -> ReadResult<PathBuf> {
    if !index.has_database_file() {
        return Err(ReadError::Absent);
    }
    let file = dunce::canonicalize(index.folder.join(DATABASE)).map_err(|_| ReadError::Absent)?;
    if !file.starts_with(&index.root) || !file.ends_with(DATABASE) {
        return Err(ReadError::Unfamiliar("it is a link to outside the project".into()));
    }
    Ok(file)
}

impl Generation {
    fn of(file: &Path) -> ReadResult<Self> {
        let log = file.with_file_name(WRITE_AHEAD_LOG);
        let journal = file.with_extension("db-journal");
        let is_odd = |path: &Path| path.symlink_metadata().is_ok_and(|file| !file.is_file());
        // A link could lead anywhere, and opening anything but a plain file could block.
        if is_odd(&log) || is_odd(&journal) {
            return Err(ReadError::Unfamiliar("its log is no plain file".into()));
        } else if fs::metadata(&log).is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
            return Err(ReadError::Busy);
        }
        let database = fs::metadata(file).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        Ok(Self { database, log_header: start_of(File::open(&log)) })
    }
}

fn start_of<const BYTES: usize>(file: io::Result<impl Read>) -> Option<[u8; BYTES]> {
    let mut start = [0; BYTES];
    file.and_then(|mut file| file.read_exact(&mut start)).ok()?;
    Some(start)
}
