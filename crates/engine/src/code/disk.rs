use std::hash::{BuildHasher, Hash};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};
use std::{fs, io};

use analysis::{Files, Pace, Unread, is_code};
use codegraph::access;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use tokio_util::sync::CancellationToken;

use crate::freshness::CLOCK_STEP;

const MAX_SOURCE_BYTES: u64 = 16 << 20;
/// A larger file that is in no programming language is data.
pub const MAX_OTHER_BYTES: u64 = 256 << 10;

pub struct Disk {
    pub root: PathBuf,
    /// Plain files, with no link on the way.
    pub paths: Arc<[String]>,
    pub documents: Arc<[String]>,
    pub clock: Clock,
}

pub struct Clock {
    /// When to hurry, and when to stop.
    pub deadlines: Mutex<(Instant, Instant)>,
    pub cancelled: CancellationToken,
}

impl Clock {
    pub fn pace(&self) -> Pace {
        let (now, (hurry, stop)) = (Instant::now(), *self.deadlines.lock());
        match () {
            () if now >= stop || self.cancelled.is_cancelled() => Pace::Stop,
            () if now >= hurry => Pace::Hurry,
            () => Pace::Go,
        }
    }
}

/// What the file system says of a file or a folder.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub is_folder: bool,
    pub changed: SystemTime,
    /// A hash of its times and its size.
    pub marks: u64,
    is_settled: bool,
}

impl Sighting {
    pub fn of(place: &Path, now: SystemTime) -> io::Result<Self> {
        let found = place.symlink_metadata()?;
        let changed = access::change_time(&found);
        Ok(Self {
            is_folder: found.is_dir(),
            changed,
            marks: hash((changed, found.modified().ok(), found.len())),
            is_settled: now.duration_since(changed).is_ok_and(|age| age > CLOCK_STEP),
        })
    }

    /// Its marks, once any further write is sure to change them.
    pub fn stamp(&self) -> Option<u64> {
        self.is_settled.then_some(self.marks)
    }
}

impl Files for Disk {
    fn paths(&self) -> Vec<String> {
        self.paths.to_vec()
    }

    fn documents(&self) -> Vec<String> {
        self.documents.to_vec()
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        let file = self.root.join(path);
        Some(hash((Sighting::of(&file, SystemTime::now()).ok()?.stamp()?, file.as_os_str())))
    }

    fn read(&self, path: &str) -> Result<String, Unread> {
        read_file(&self.root, path)
    }

    fn pace(&self) -> Pace {
        self.clock.pace()
    }
}

/// `path` has no link among its folders.
pub fn read_file(root: &Path, path: &str) -> Result<String, Unread> {
    let (file, is_code) = (root.join(path), is_code(path));
    let failure = |error: io::Error| {
        if is_code && error.kind() != ErrorKind::NotFound { Unread::Failed } else { Unread::NoText }
    };
    // Opening anything but a plain file could block.
    match file.symlink_metadata().map_err(failure)? {
        found if !found.is_file() || (!is_code && found.len() > MAX_OTHER_BYTES) => {
            return Err(Unread::NoText);
        }
        found if found.len() > MAX_SOURCE_BYTES => return Err(Unread::TooLarge),
        _ => {}
    }
    let text = encoding_rs::UTF_8.decode(&fs::read(&file).map_err(failure)?).0.into_owned();
    if !is_code && text.contains('\0') { Err(Unread::NoText) } else { Ok(text) }
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
