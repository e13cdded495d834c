use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::cache::Cache;
use crate::coverage::{Coverage, Gap};
use crate::files::{Files, Pace, Unread};
use crate::language::Language;
use crate::languages;
use crate::layout::{FileId, Layout, Listing};
use crate::outline::{Builder, Outline};
use crate::threads::{in_parallel, in_turn};
use crate::vocabulary::{Key, Vocabulary};

/// Larger files are generated ones. A tree takes about 30 times its text while it is read.
pub const MAX_PARSED_BYTES: usize = 2 << 20;

/// One question's view of the project. Each file is read and parsed at most once, when it is first needed.
pub struct Workspace<'a> {
    files: Arc<dyn Files>,
    cache: &'a Cache,
    paths: Arc<[String]>,
    pub(crate) layout: Layout,
    /// With the deleted files put back.
    pub(crate) earlier_layout: Layout,
    slots: Vec<Slot>,
    vocabularies: OnceLock<Vec<Result<Arc<Vocabulary>, Option<Gap>>>>,
    holders: Mutex<FxHashMap<Key, Arc<[FileId]>>>,
    parsed_bytes: AtomicUsize,
}

#[derive(Default)]
struct Slot {
    language: OnceLock<Option<&'static Language>>,
    outline: OnceLock<Result<Arc<Outline>, Option<Gap>>>,
}

impl<'a> Workspace<'a> {
    pub fn new(files: Arc<dyn Files>, cache: &'a Cache) -> Self {
        Self::after_deleting(files, cache, &[])
    }

    pub fn after_deleting(files: Arc<dyn Files>, cache: &'a Cache, deleted: &[&str]) -> Self {
        let mut paths = files.paths();
        if !deleted.is_empty() || !paths.is_sorted_by(|a, b| a < b) {
            let all: BTreeSet<_> = paths.iter().map(String::as_str).chain(deleted.iter().copied()).collect();
            paths = all.into_iter().map(String::from).collect();
        }
        let earlier = Layout::new(Listing::new(files.clone(), paths.clone()));
        let mut hidden: Vec<_> = deleted.iter().filter_map(|path| earlier.find(path)).collect();
        hidden.sort_unstable();
        Self {
            slots: paths.iter().map(|_| Slot::default()).collect(),
            layout: earlier.without(&hidden),
            paths,
            earlier_layout: earlier,
            files,
            cache,
            vocabularies: OnceLock::new(),
            holders: Mutex::default(),
            parsed_bytes: AtomicUsize::new(0),
        }
    }

    /// Reads each file that the cache does not know, which every search needs.
    pub fn read_all(&self) {
        self.vocabularies();
    }

    /// Sorted, with the deleted files.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    pub fn has_time(&self) -> bool {
        self.pace() == Pace::Go
    }

    pub(crate) fn pace(&self) -> Pace {
        self.files.pace()
    }

    pub(crate) fn path(&self, file: FileId) -> &str {
        self.layout.path(file)
    }

    pub(crate) fn language(&self, file: FileId) -> Option<&'static Language> {
        *self.slots[file.0 as usize].language.get_or_init(|| languages::of(self.path(file)))
    }

    pub(crate) fn read(&self, file: FileId) -> Result<String, Option<Gap>> {
        self.read_path(self.path(file))
    }

    /// Code that we do not parse counts too, such as the source of a compiled module.
    pub(crate) fn may_have_unlisted(&self, path: &str, extensions: &str) -> bool {
        let later = &self.paths[self.paths.partition_point(|it| it.as_str() < path)..];
        let is_other_form = |it: &String| it[path.len()..].starts_with('.') && !languages::is_parsed(it);
        later.iter().take_while(|it| it.starts_with(path)).any(is_other_form)
            || self.files.may_have_unlisted(path, extensions)
    }

    pub(crate) fn is_ignored(&self, path: &str) -> bool {
        self.files.is_ignored(path)
    }

    pub(crate) fn documents(&self) -> Vec<String> {
        self.files.documents()
    }

    pub(crate) fn read_path(&self, path: &str) -> Result<String, Option<Gap>> {
        self.files.read(path).map_err(|why| match why {
            Unread::NoText => None,
            Unread::TooLarge => Some(Gap::TooLarge),
            Unread::Failed => Some(Gap::Unreadable),
        })
    }

    /// The error is `None` for a file that has no code that we parse.
    pub(crate) fn outline(&self, file: FileId) -> Result<&Outline, Option<Gap>> {
        let made = self.slots[file.0 as usize].outline.get_or_init(|| {
            self.language(file).filter(|_| self.layout.exists(file)).ok_or(None)?;
            if self.pace() == Pace::Stop {
                return Err(Some(Gap::NotJudged));
            }
            self.parse(self.path(file), &self.read(file)?).map_err(Some)
        });
        made.as_deref().map_err(|gap| *gap)
    }

    pub(crate) fn parse(&self, path: &str, text: &str) -> Result<Arc<Outline>, Gap> {
        if text.len() > MAX_PARSED_BYTES {
            return Err(Gap::NotParsed);
        }
        self.parsed_bytes.fetch_add(text.len(), Ordering::Relaxed);
        let make = || outline_of(path, text, &|| self.pace() == Pace::Stop);
        self.cache.outline(languages::of(path).map_or("", |it| (it.dialect)(path)), text, make)
    }

    /// Cached outlines count too, so that a budget gives the same answer warm and cold.
    pub fn parsed_bytes(&self) -> usize {
        self.parsed_bytes.load(Ordering::Relaxed)
    }

    pub(crate) fn is_parsed(&self, file: FileId) -> bool {
        self.slots[file.0 as usize].outline.get().is_some()
    }

    /// Parses on several threads, until time is short.
    pub(crate) fn prepare(&self, files: &[FileId]) {
        let new: Vec<_> = files.iter().copied().filter(|&file| !self.is_parsed(file)).collect();
        in_parallel(&new, |&file| {
            if self.pace() == Pace::Go {
                let _ = self.outline(file);
            }
        });
    }

    /// Calls `take` for each file in turn, while other threads parse the next ones until time is short.
    pub(crate) fn each_prepared(&self, files: &[FileId], take: impl FnMut(&FileId)) {
        let is_ready = |file: &FileId| self.is_parsed(*file) || self.pace() != Pace::Go;
        in_turn(files, is_ready, |&file| _ = self.outline(file), take);
    }

    fn vocabularies(&self) -> &[Result<Arc<Vocabulary>, Option<Gap>>] {
        self.vocabularies.get_or_init(|| {
            let slots: Vec<_> =
                (0..self.slots.len() as u32).map(|id| (FileId(id), OnceLock::new())).collect();
            in_parallel(&slots, |(file, slot)| drop(slot.set(self.vocabulary(*file))));
            slots.into_iter().map(|(_, slot)| slot.into_inner().unwrap_or(Err(None))).collect()
        })
    }

    fn vocabulary(&self, file: FileId) -> Result<Arc<Vocabulary>, Option<Gap>> {
        let path = self.path(file);
        if !self.layout.exists(file) || (self.language(file).is_none() && !languages::may_hold_code(path)) {
            return Err(None);
        }
        if self.pace() == Pace::Stop {
            return Err(Some(Gap::NotSearched));
        }
        let stamp = self.files.stamp(path);
        if let Some(known) = stamp.and_then(|stamp| self.cache.vocabulary(path, stamp)) {
            return Ok(known);
        }
        let text = match self.read(file) {
            Err(None) => String::new(),
            read => read?,
        };
        let mut marks = Vec::new();
        if let Some(language) = self.language(file) {
            (language.marks)(&text, &mut |mark| marks.push(Key::mark(mark)));
        }
        let vocabulary = Arc::new(Vocabulary::new(&text, marks));
        if let Some(stamp) = stamp {
            self.cache.keep_vocabulary(path, stamp, &vocabulary);
        }
        Ok(vocabulary)
    }

    pub(crate) fn has(&self, file: FileId, key: Key) -> bool {
        self.vocabularies()[file.0 as usize].as_ref().is_ok_and(|vocabulary| vocabulary.has(key))
    }

    pub(crate) fn files_with(&self, key: Key) -> Arc<[FileId]> {
        let all = (0..self.vocabularies().len() as u32).map(FileId);
        self.holders
            .lock()
            .entry(key)
            .or_insert_with(|| all.filter(|&file| self.has(file, key)).collect())
            .clone()
    }

    /// The files that no search covers.
    pub(crate) fn unsearched(&self) -> Coverage {
        let mut coverage = self.files.unlisted();
        for (id, vocabulary) in (0..).zip(self.vocabularies()) {
            if let Err(Some(gap)) = vocabulary {
                coverage.add(*gap, self.path(FileId(id)));
            }
        }
        coverage
    }
}

pub fn outline_of(path: &str, text: &str, must_stop: &dyn Fn() -> bool) -> Result<Outline, Gap> {
    let language = languages::of(path).ok_or(Gap::OtherLanguage)?;
    let builder = Builder::new(text, (language.dialect)(path), must_stop);
    (language.read)(&builder);
    builder.finish()
}
