use std::sync::Arc;

use crate::coverage::Coverage;

/// The project, as the analysis sees it. Paths are relative, with `/` between their parts.
pub trait Files: Send + Sync {
    fn paths(&self) -> Arc<[String]>;

    /// Prose, which only a search for text reads.
    fn documents(&self) -> Vec<String>;

    /// What belongs to the project, or may, and is missing from these lists.
    fn unlisted(&self) -> Coverage {
        Coverage::default()
    }

    /// Whether a file or a folder that is not listed, or that a build would make, may be at a path, with or without
    /// an extension after it. A build would give one of `extensions`. A path that ends in `/` asks about any file of that folder.
    fn may_have_unlisted(&self, _path: &str, _extensions: &str) -> bool {
        false
    }

    /// Whether git would pass over a file at a path.
    fn is_ignored(&self, _path: &str) -> bool {
        false
    }

    /// What a folder holds, listed or not. `None` if that cannot be told, as behind a link that leaves the project.
    fn names_on_disk(&self, folder: &str) -> Option<Vec<String>>;

    /// Of a manifest or a lock file, which may be data that is too large to be searched.
    fn read_manifest(&self, path: &str) -> Option<String> {
        self.read(path).ok()
    }

    /// Something that changes whenever the file does. `None` if that cannot be promised.
    fn stamp(&self, path: &str) -> Option<u64>;

    fn read(&self, path: &str) -> Result<String, Unread>;

    /// Asked often. It never goes back.
    fn pace(&self) -> Pace;
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Pace {
    Go,
    /// Time is nearly up: what remains is only searched as text.
    Hurry,
    Stop,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Unread {
    /// Gone, or not text: it holds no code.
    NoText,
    TooLarge,
    Failed,
}
