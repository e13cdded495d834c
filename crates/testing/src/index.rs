//! Writes an index with the tables and columns that we read. The end-to-end tests use codegraph's own.

use std::fs;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::Connection;
use sha2::{Digest, Sha256};

pub fn open(root: &Path) -> Connection {
    let connection = Connection::open(root.join(".codegraph/codegraph.db")).unwrap();
    connection.execute_batch("PRAGMA synchronous = OFF").unwrap();
    connection
}

pub fn create(root: &Path) {
    let schema = "PRAGMA journal_mode = WAL;
        CREATE TABLE files (path PRIMARY KEY, content_hash, size, modified_at, indexed_at, errors);
        CREATE TABLE nodes (id PRIMARY KEY, kind, name, qualified_name, file_path, start_line, end_line);
        CREATE TABLE project_metadata (key PRIMARY KEY, value);";
    open(root).execute_batch(schema).unwrap();
}

/// Records the file as it is on disk now.
pub fn add_file(root: &Path, path: &str) {
    let milliseconds = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap().as_millis() as i64;
    let bytes = fs::read(root.join(path)).unwrap();
    let hash: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let modified = milliseconds(root.join(path).metadata().unwrap().modified().unwrap());
    let row = (path, hash, bytes.len() as i64, modified, milliseconds(SystemTime::now()));
    open(root).execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, NULL)", row).unwrap();
}
