//! Which files there are, for the languages to follow imports by.

use std::any::{Any, TypeId};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::files::Files;

/// A position among the project's sorted paths.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct FileId(pub u32);

#[derive(Clone)]
pub struct Listing {
    files: Arc<dyn Files>,
    paths: Arc<[String]>,
    /// Sorted. They have ids, but do not exist in this listing.
    hidden: Arc<[FileId]>,
}

impl Listing {
    pub fn new(files: Arc<dyn Files>, paths: Arc<[String]>) -> Self {
        Self { files, paths, hidden: Arc::default() }
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.paths[file.0 as usize]
    }

    pub fn exists(&self, file: FileId) -> bool {
        self.hidden.binary_search(&file).is_err()
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        let position = self.paths.binary_search_by(|it| it.as_str().cmp(path)).ok()?;
        Some(FileId(position as u32)).filter(|&file| self.exists(file))
    }

    /// At any depth.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = FileId> + use<'_> {
        let prefix = join(folder, "");
        let start = self.paths.partition_point(|path| *path < prefix);
        let count = self.paths[start..].partition_point(|path| path.starts_with(&prefix));
        (start as u32..(start + count) as u32).map(FileId).filter(|&file| self.exists(file))
    }

    pub fn in_folder<'a>(&'a self, name: &'a str) -> impl Iterator<Item = FileId> + 'a {
        self.under(name).filter(move |&file| folder(self.path(file)) == name)
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.under(path).next().is_some()
    }

    pub fn all_paths(&self) -> impl Iterator<Item = &str> {
        self.under("").map(|file| self.path(file))
    }

    /// The paths of the files with a name, in any folder.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.all_paths().filter(move |path| path.ends_with(name) && file_name(path) == name)
    }

    pub fn read(&self, path: &str) -> Option<String> {
        self.find(path).and_then(|_| self.files.read(path).ok())
    }

    pub fn names_on_disk(&self, folder: &str) -> Option<Vec<String>> {
        self.files.names_on_disk(folder)
    }

    pub fn read_manifest(&self, path: &str) -> Option<String> {
        self.files.read_manifest(path)
    }
}

pub struct Layout {
    pub listing: Listing,
    derived: Arc<Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>>,
}

impl Layout {
    pub fn new(listing: Listing) -> Self {
        Self { listing, derived: Arc::default() }
    }

    /// With just these files hidden, which are sorted.
    pub fn without(&self, hidden: &[FileId]) -> Self {
        let derived = if *self.hidden == *hidden { self.derived.clone() } else { Arc::default() };
        Self { listing: Listing { hidden: hidden.into(), ..self.listing.clone() }, derived }
    }

    /// What a language works out once from the project's manifests.
    pub fn derived<T: Any + Send + Sync>(&self, derive: impl FnOnce(&Listing) -> T) -> Arc<T> {
        let known = self.derived.lock().get(&TypeId::of::<T>()).cloned();
        known.and_then(|it| it.downcast().ok()).unwrap_or_else(|| {
            let made = Arc::new(derive(&self.listing));
            self.derived.lock().insert(TypeId::of::<T>(), made.clone());
            made
        })
    }
}

impl std::ops::Deref for Layout {
    type Target = Listing;

    fn deref(&self) -> &Listing {
        &self.listing
    }
}

/// Quicker than a search for a character, on texts as short as paths.
fn last(byte: u8, path: &str) -> Option<usize> {
    path.bytes().rposition(|it| it == byte)
}

pub fn folder(path: &str) -> &str {
    last(b'/', path).map_or("", |at| &path[..at])
}

pub fn file_name(path: &str) -> &str {
    last(b'/', path).map_or(path, |at| &path[at + 1..])
}

/// The name up to its first dot.
pub fn stem(path: &str) -> &str {
    file_name(path).trim_start_matches('.').split('.').next().unwrap_or_default()
}

pub fn extension(path: &str) -> &str {
    let name = file_name(path);
    last(b'.', name).map_or("", |at| &name[at + 1..])
}

/// The folders that hold a path, from the nearest to the project's root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// With `.` and `..` worked out. `None` if it leaves the project.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// `path` from `folder`, if it is inside.
pub fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// How many leading folders two paths share.
pub fn nearness(one: &str, other: &str) -> usize {
    folder(one).split('/').zip(folder(other).split('/')).take_while(|(a, b)| a == b).count()
}
