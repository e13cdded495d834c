//! The files as `analysis` reads them.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::{Instant, SystemTime};
use std::{fs, io};

use analysis::{Coverage, Files, Gap, Pace, Unread, is_code, is_document, is_written_by_hand};
use parking_lot::Mutex;
use system::{Environment, files};

use crate::stamp::{Stat, hash};
use crate::tree::Tree;
use crate::unlisted;

pub const MAX_SOURCE_BYTES: u64 = 16 << 20;
/// A larger file that is neither code, a template, a notebook nor a document is data.
const MAX_OTHER_BYTES: u64 = 256 << 10;

pub struct Disk {
    pub tree: Tree,
    /// Plain files, with no link on the way.
    pub paths: Arc<[String]>,
    /// Prose and data, which no search for a name reads.
    pub others: Arc<[String]>,
    pub unlisted: Coverage,
    pub clock: Clock,
    pub environment: Environment,
}

pub struct Clock {
    /// When to hurry, and when to stop.
    pub deadlines: Mutex<(Instant, Instant)>,
    pub is_cancelled: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Clock {
    pub fn pace(&self) -> Pace {
        let (now, (hurry, stop)) = (Instant::now(), *self.deadlines.lock());
        match () {
            () if now >= stop || (self.is_cancelled)() => Pace::Stop,
            () if now >= hurry => Pace::Hurry,
            () => Pace::Go,
        }
    }
}

impl Files for Disk {
    fn paths(&self) -> Arc<[String]> {
        self.paths.clone()
    }

    fn documents(&self) -> Vec<String> {
        self.others.iter().filter(|path| is_document(path)).cloned().collect()
    }

    fn unlisted(&self) -> Coverage {
        self.unlisted.clone()
    }

    fn may_have_unlisted(&self, path: &str, extensions: &str) -> bool {
        self.unlisted.gaps.contains_key(&Gap::NotCheckedOut)
            || unlisted::may_be_at(&self.tree.root, &self.environment, path, extensions)
    }

    fn is_ignored(&self, path: &str) -> bool {
        crate::ignore::is_withheld(&self.tree.root, &self.environment, path)
    }

    fn names_on_disk(&self, folder: &str) -> Option<Vec<String>> {
        match files::inside(&self.tree.root, folder).and_then(fs::read_dir) {
            Ok(entries) => {
                Some(entries.flatten().map(|it| it.file_name().to_string_lossy().into()).collect())
            }
            Err(error) => (error.kind() == ErrorKind::NotFound).then(Vec::new),
        }
    }

    fn read_manifest(&self, path: &str) -> Option<String> {
        match self.tree.revision.as_ref().and_then(|it| it.texts.get(path)) {
            Some(text) => text.as_ref().ok().map(|it| it.to_string()),
            None => files::read_text(&self.tree.root, path),
        }
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        let Tree { root, revision, look, .. } = &self.tree;
        revision.as_ref().is_none_or(|it| !it.texts.contains_key(path)).then_some(())?;
        let afresh = || Stat::of(&root.join(path), SystemTime::now()).ok()?.stamp();
        Some(hash((look.as_ref().and_then(|it| it.stamp(path)).or_else(afresh)?, root.as_os_str(), path)))
    }

    fn read(&self, path: &str) -> Result<String, Unread> {
        match self.tree.revision.as_ref().and_then(|it| it.texts.get(path)) {
            Some(Ok(text))
                if is_code(path) || (!is_data(path, text.len() as u64) && !text.contains('\0')) =>
            {
                Ok(text.to_string())
            }
            Some(Err(why)) if is_code(path) => Err(*why),
            Some(_) => Err(Unread::NoText),
            None => read_file(&self.tree.root, path),
        }
    }

    fn pace(&self) -> Pace {
        self.clock.pace()
    }
}

fn is_data(path: &str, bytes: u64) -> bool {
    bytes > MAX_OTHER_BYTES && !is_code(path) && !is_written_by_hand(path)
}

/// `path` has no link among its folders.
pub fn read_file(root: &Path, path: &str) -> Result<String, Unread> {
    let (file, is_code) = (root.join(path), is_code(path));
    let failure = |error: io::Error| {
        if is_code && error.kind() != ErrorKind::NotFound { Unread::Failed } else { Unread::NoText }
    };
    // Opening anything but a plain file could block.
    match file.symlink_metadata().map_err(failure)? {
        found if !found.is_file() || is_data(path, found.len()) => {
            return Err(Unread::NoText);
        }
        found if found.len() > MAX_SOURCE_BYTES => return Err(Unread::TooLarge),
        _ => {}
    }
    let text = encoding_rs::UTF_8.decode(&fs::read(&file).map_err(failure)?).0.into_owned();
    if !is_code && text.contains('\0') { Err(Unread::NoText) } else { Ok(text) }
}
