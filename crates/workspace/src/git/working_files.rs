//! Compares files on disk with git's objects.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use analysis::{in_parallel, is_code};
use bstr::ByteSlice;
use gix_index::entry::{Flags, Stat, stat};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sha1::{Digest, Sha1};
use sha2::Sha256;
use system::files;

/// A larger file is judged by its size and times alone.
const MAX_HASHED_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Mismatch {
    Gone,
    Differs,
}

/// The files on disk in one repository. All paths are from the tree's root.
pub struct WorkingFiles<'a> {
    root: &'a Path,
    /// git's index, which notes each file's size and times when it is staged.
    index: Option<gix_index::File>,
    /// The start of a path that the index lacks, and the start that it has instead.
    prefixes: (&'a str, String),
    /// The real place of each folder, so that its links are followed only once.
    folders: Mutex<FxHashMap<String, Option<PathBuf>>>,
}

impl<'a> WorkingFiles<'a> {
    /// `top` is the repository's top, and `prefix` leads from the root to the folder whose files are compared.
    pub fn new(root: &'a Path, prefix: &'a str, top: &Path, index: Option<gix_index::File>) -> Self {
        let below_top = files::relative(top, root).filter(|it| !it.is_empty()).map(|it| it + "/");
        Self { root, index, prefixes: (prefix, below_top.unwrap_or_default()), folders: Mutex::default() }
    }

    /// Those of git's `files`, each given with its object's id, that are not the same on disk.
    pub fn mismatches(&self, files: &BTreeMap<String, String>) -> BTreeMap<String, Mismatch> {
        let found = Mutex::new(BTreeMap::new());
        in_parallel(&files.iter().collect::<Vec<_>>(), |&(path, id)| {
            if let Some(mismatch) = self.mismatch(path, id) {
                found.lock().insert(path.clone(), mismatch);
            }
        });
        found.into_inner()
    }

    fn mismatch(&self, path: &str, id: &str) -> Option<Mismatch> {
        let found = self.place_of(path).and_then(|file| Some((file.symlink_metadata().ok()?, file)));
        let Some((metadata, file)) = found else { return Some(Mismatch::Gone) };
        let is_same = match metadata.len() {
            _ if !metadata.is_file() => false,
            size if size > MAX_HASHED_BYTES => self.is_untouched(path, id, &file),
            // Pictures and data are most of a repository's bytes. For code, no time is trusted.
            _ if !is_code(path) && self.is_untouched(path, id, &file) => true,
            _ => fs::read(file).is_ok_and(|bytes| is_object(&bytes, id)),
        };
        (!is_same).then_some(Mismatch::Differs)
    }

    /// In its folder's real place, if that is in the project. The file itself may be a link.
    fn place_of(&self, path: &str) -> Option<PathBuf> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let known = self.folders.lock().get(folder).cloned();
        let real = known.unwrap_or_else(|| files::inside(self.root, folder).ok());
        self.folders.lock().insert(folder.into(), real.clone());
        Some(real?.join(Path::new(name).file_name().filter(|plain| *plain == name)?))
    }

    fn entry(&self, path: &str) -> Option<&gix_index::Entry> {
        let path = [&self.prefixes.1, path.strip_prefix(self.prefixes.0)?].concat();
        self.index.as_ref()?.entry_by_path(path.as_str().into())
    }

    /// Whether the index has that object, and the file's size and times are as git noted them.
    fn is_untouched(&self, path: &str, id: &str, file: &Path) -> bool {
        let options =
            stat::Options { trust_ctime: false, check_stat: true, use_nsec: true, use_stdev: false };
        let now =
            gix_index::fs::Metadata::from_path_no_follow(file).ok().and_then(|it| Stat::from_fs(&it).ok());
        let (Some(index), Some(entry), Some(now)) = (&self.index, self.entry(path), now) else {
            return false;
        };
        entry.id == id && entry.stat.matches(&now, options) && !entry.stat.is_racy(index.timestamp(), options)
    }

    /// For a file that git stores through a filter, whose bytes on disk say nothing: whether it is sure to differ.
    pub fn is_surely_not(&self, path: &str, id: &str) -> bool {
        let size =
            self.place_of(path).and_then(|file| file.symlink_metadata().ok()).map(|it| it.len() as u32);
        // git writes a size of zero when it does not know it.
        self.entry(path).is_none_or(|it| it.id != id || (it.stat.size != 0 && Some(it.stat.size) != size))
    }

    /// After `git add --intent-to-add` a file is in the index, and still in no commit.
    pub fn is_only_announced(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|it| it.flags.contains(Flags::INTENT_TO_ADD))
    }
}

/// Line endings do not count, since git may change them when it stores a text.
fn is_object(bytes: &[u8], id: &str) -> bool {
    fn id_of<Hash: Digest>(bytes: &[u8]) -> String {
        let digest =
            Hash::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize();
        digest.iter().map(|byte| format!("{byte:02x}")).collect()
    }
    let id_of = if id.len() == 64 { id_of::<Sha256> } else { id_of::<Sha1> };
    let has_other_endings = || {
        let unix = bytes.replace("\r\n", "\n");
        id_of(&unix) == id || id_of(&unix.replace("\n", "\r\n")) == id
    };
    id_of(bytes) == id || has_other_endings()
}
