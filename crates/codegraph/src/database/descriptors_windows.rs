//! On Windows a lock belongs to its handle, so closing a database harms nobody.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub fn read(database: &Path) -> io::Result<impl Read> {
    File::open(database)
}

pub fn lend_to_sqlite() {}

pub fn close_deleted() {}
