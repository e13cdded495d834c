use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Instant;

use analysis::{Files, Pace, Unread};
use codegraph::access;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::walk::hash;
use crate::freshness::CLOCK_STEP;

const MAX_SOURCE_BYTES: u64 = 16 << 20;
/// A larger file that is in no programming language is data.
const MAX_OTHER_BYTES: u64 = 256 << 10;

pub struct Disk {
    pub root: PathBuf,
    /// Plain files, with no link on the way.
    pub paths: Vec<String>,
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

impl Files for Disk {
    fn paths(&self) -> Vec<String> {
        self.paths.clone()
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        let file = self.root.join(path);
        let found = file.symlink_metadata().ok()?;
        let changed = access::change_time(&found);
        changed
            .elapsed()
            .is_ok_and(|age| age > CLOCK_STEP)
            .then(|| hash((file, changed, found.modified().ok(), found.len())))
    }

    fn read(&self, path: &str) -> Result<String, Unread> {
        let is_source = analysis::is_parsed(path) || analysis::is_source(path);
        let failure = |error: std::io::Error| {
            if is_source && error.kind() != ErrorKind::NotFound { Unread::Failed } else { Unread::NoText }
        };
        let file = self.root.join(path);
        // Opening anything but a plain file could block.
        match file.symlink_metadata().map_err(failure)? {
            found if !found.is_file() || (!is_source && found.len() > MAX_OTHER_BYTES) => {
                return Err(Unread::NoText);
            }
            found if found.len() > MAX_SOURCE_BYTES => return Err(Unread::TooLarge),
            _ => {}
        }
        let text = encoding_rs::UTF_8.decode(&fs::read(&file).map_err(failure)?).0.into_owned();
        if !is_source && text.contains('\0') { Err(Unread::NoText) } else { Ok(text) }
    }

    fn pace(&self) -> Pace {
        self.clock.pace()
    }
}
