//! Tells from a file's times and size that it has not changed, so that it need not be read again.

use std::hash::{BuildHasher, Hash};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use rustc_hash::FxBuildHasher;
use system::files::CLOCK_STEP;
use system::platform;

/// What the file system says of a file or a folder.
#[derive(Clone, Copy)]
pub struct Stat {
    pub is_folder: bool,
    pub changed: SystemTime,
    /// A hash of its times and its size.
    pub fingerprint: u64,
    is_settled: bool,
}

impl Stat {
    pub fn of(place: &Path, now: SystemTime) -> io::Result<Self> {
        let found = place.symlink_metadata()?;
        let changed = platform::change_time(&found);
        Ok(Self {
            is_folder: found.is_dir(),
            changed,
            fingerprint: hash((changed, found.modified().ok(), found.len())),
            is_settled: now.duration_since(changed).is_ok_and(|age| age > CLOCK_STEP),
        })
    }

    /// The fingerprint, once the file is so old that any further write is sure to change it.
    pub fn stamp(&self) -> Option<u64> {
        self.is_settled.then_some(self.fingerprint)
    }
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
