//! Our folder in pi's agent folder. All of it can be deleted at any time, and what is old goes by itself.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use mcp::Tool;
use serde::{Deserialize, Serialize};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// One for each codegraph and choice of tools in use.
const CATALOGS: Shelf = Shelf { folder: "", most: 16, days: 30 };
/// The model reads one right away, or in a session that is resumed soon.
const ANSWERS: Shelf = Shelf { folder: "answers", most: 32, days: 7 };

/// An empty file for each repository whose lack of an index has been mentioned.
const HINTS: Shelf = Shelf { folder: "hints", most: 500, days: 365 };

const SHELVES: [Shelf; 3] = [CATALOGS, ANSWERS, HINTS];

/// A kind of file, and how many are kept for how long after their last use.
struct Shelf {
    folder: &'static str,
    most: usize,
    days: u32,
}

/// What the codegraph with one fingerprint last said of itself.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    pub version: Option<String>,
    pub tools: Vec<Tool>,
}

#[derive(Clone, Debug)]
pub struct Cache(PathBuf);

impl Cache {
    pub fn in_agent_dir(agent_dir: &Path) -> Self {
        Self(agent_dir.join("cache").join("pi-codegraph-native"))
    }

    /// An empty one if there is none.
    pub fn catalog(&self, fingerprint: &str) -> Catalog {
        let bytes = fs::read(self.catalog_file(fingerprint)).unwrap_or_default();
        let stored: Catalog = serde_json::from_slice(&bytes).unwrap_or_default();
        Catalog { tools: crate::tools::declarable(stored.tools), ..stored }
    }

    pub fn store_catalog(&self, fingerprint: &str, catalog: &Catalog) -> io::Result<()> {
        let mut draft = draft_of(&self.catalog_file(fingerprint))?;
        draft.write_all(&serde_json::to_vec(catalog)?)?;
        draft.persist(self.catalog_file(fingerprint))?;
        Ok(())
    }

    pub fn mark_catalog_used(&self, fingerprint: &str) -> io::Result<()> {
        File::options().write(true).open(self.catalog_file(fingerprint))?.set_modified(SystemTime::now())
    }

    fn catalog_file(&self, fingerprint: &str) -> PathBuf {
        self.0.join(format!("{fingerprint}.json"))
    }

    pub fn save_answer(&self, text: &str) -> io::Result<PathBuf> {
        let folder = self.0.join(ANSWERS.folder);
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new().prefix("").suffix(".md").tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        self.remove_old_files();
        Ok(file.keep()?.1)
    }

    /// A file with no name, which goes when it is closed, however pi ends. The system's temporary folder may be memory.
    pub fn nameless_file(&self) -> io::Result<File> {
        fs::create_dir_all(&self.0)
            .and_then(|()| tempfile::tempfile_in(&self.0))
            .or_else(|_| tempfile::tempfile())
    }

    /// Gives the first folder that takes no file, and why.
    pub fn check_writable(&self) -> Result<(), (PathBuf, io::Error)> {
        SHELVES.iter().map(|shelf| self.0.join(shelf.folder)).try_for_each(|folder| {
            let written = draft_of(&folder.join("probe")).and_then(|mut draft| draft.write_all(b"probe"));
            written.map_err(|error| (folder, error))
        })
    }

    /// True only the first time that it is asked about `key`.
    pub fn take_hint_for(&self, key: &Path) -> bool {
        let folder = self.0.join(HINTS.folder);
        fs::create_dir_all(&folder).and_then(|()| File::create_new(folder.join(name_for(key)))).is_ok()
    }

    pub fn remove_old_files(&self) {
        for shelf in SHELVES {
            let entries = fs::read_dir(self.0.join(shelf.folder)).into_iter().flatten().flatten();
            let dated = |entry: fs::DirEntry| {
                let file = entry.metadata().ok().filter(fs::Metadata::is_file)?;
                Some((file.modified().ok()?, entry.path()))
            };
            let mut files: Vec<_> = entries.filter_map(dated).collect();
            files.sort_by_key(|(used, _)| Reverse(*used));
            for (rank, (used, path)) in files.into_iter().enumerate() {
                if rank >= shelf.most || used.elapsed().is_ok_and(|age| age > DAY * shelf.days) {
                    let _ = fs::remove_file(path);
                }
            }
        }
    }
}

/// A file beside `file`, to be given its name when it is whole.
fn draft_of(file: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    tempfile::NamedTempFile::new_in(folder)
}

fn name_for(root: &Path) -> String {
    format!("{:016x}", crate::hash::content_hash(root.as_os_str().as_encoded_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use testing::Scratch;

    #[test]
    fn only_the_newest_answers_are_kept() {
        let scratch = Scratch::new();
        let cache = Cache::in_agent_dir(&scratch.path);
        let first = cache.save_answer("first").unwrap();
        File::options().write(true).open(&first).unwrap().set_modified(SystemTime::now() - DAY).unwrap();
        let later: Vec<_> = (0..ANSWERS.most).map(|_| cache.save_answer("later").unwrap()).collect();
        assert!(!first.exists() && later.iter().all(|file| file.exists()));
    }
}
