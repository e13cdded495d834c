//! A project's files as they are on disk, for the length of one question.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use codegraph::Environment;
use codegraph::database::{Database, ReadError, ReadResult};
use memchr::memmem;
use rustc_hash::FxHashMap;
use syntax::{Language, Source};

use super::paths::folder_of;
use crate::files::Reader;
use crate::freshness::{Change, Observation};
use crate::projects::Project;

/// Tokens take about five times the room of their text.
const KEPT_TEXT_BYTES: usize = 2 << 20;

pub struct File {
    pub path: String,
    pub source: Source,
}

impl File {
    pub fn new(path: &str, text: String) -> Option<Rc<Self>> {
        Some(Rc::new(Self { path: path.into(), source: Source::new(Language::of(path)?, text) }))
    }
}

pub struct Sources<'a> {
    project: &'a Project,
    database: Option<&'a Database>,
    reader: Reader<'a>,
    pub seen: &'a Observation,
    deadline: Instant,
    kept: RefCell<FxHashMap<String, Option<Rc<File>>>>,
    kept_bytes: Cell<usize>,
}

impl Sources<'_> {
    /// `work` runs again if the database changes under it, and at last without the database.
    pub fn read<T>(
        project: &Project,
        environment: &Environment,
        deadline: Instant,
        mut work: impl FnMut(&Sources) -> T,
    ) -> ReadResult<T> {
        let for_the_look = deadline.saturating_duration_since(Instant::now()) * 2 / 3;
        let seen = project.freshness.observe_within(for_the_look, environment)?;
        let mut run = |database: Option<&Database>| {
            let reader = Reader::new(&project.index.root);
            work(&Sources {
                project,
                database,
                reader,
                seen: &seen,
                deadline,
                kept: RefCell::default(),
                kept_bytes: Cell::new(0),
            })
        };
        Ok(project.read(|database| Ok(run(Some(database)))).unwrap_or_else(|_| run(None)))
    }

    pub fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    pub fn graph<T>(&self, read: impl FnOnce(&Database) -> ReadResult<T>) -> ReadResult<T> {
        read(self.database.ok_or(ReadError::Busy)?)
    }

    /// A sync drops edges before it adds them again.
    pub fn is_graph_whole(&self) -> bool {
        self.database.is_some() && !self.seen.is_halfway && self.project.index.stamp() == self.seen.stamp
    }

    fn change_of(&self, path: &str) -> Option<Change> {
        let differences = &self.seen.differences;
        let at = differences.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(differences[at].change)
    }

    /// Whether the graph's line numbers hold for it.
    pub fn is_as_indexed(&self, path: &str) -> bool {
        self.change_of(path).is_none()
    }

    pub fn has(&self, path: &str) -> bool {
        match self.change_of(path) {
            Some(change) => matches!(change, Change::Added | Change::Modified),
            None => self.seen.files.all.binary_search_by(|file| (*file.path).cmp(path)).is_ok(),
        }
    }

    /// Those that the index lacks, or has in another version.
    pub fn changed(&self) -> impl Iterator<Item = &str> {
        self.seen.differences.iter().map(|file| file.path.as_str()).filter(|path| self.has(path))
    }

    /// The files in a folder and in those below it.
    pub fn below<'b>(&'b self, folder: &'b str) -> impl Iterator<Item = &'b str> {
        let indexed = &self.seen.files.all;
        let from_folder = indexed[indexed.partition_point(|file| *file.path < *folder)..].iter();
        let unchanged = from_folder.map(|file| &*file.path).take_while(move |path| path.starts_with(folder));
        let changed = self.changed().filter(move |path| path.starts_with(folder));
        unchanged.filter(|path| self.is_as_indexed(path)).chain(changed)
    }

    pub fn in_folder<'b>(&'b self, folder: &'b str, language: Language) -> impl Iterator<Item = &'b str> {
        self.below(folder)
            .filter(move |path| folder_of(path) == folder && Language::of(path) == Some(language))
    }

    pub fn text(&self, path: &str) -> Option<String> {
        self.reader.read_text(path)
    }

    pub fn file(&self, path: &str) -> Option<Rc<File>> {
        let kept = self.kept.borrow().get(path).cloned();
        kept.unwrap_or_else(|| self.file_with_text(path, self.text(path)?))
    }

    /// For a text that was just read.
    pub fn file_with_text(&self, path: &str, text: String) -> Option<Rc<File>> {
        if let Some(file) = self.kept.borrow().get(path) {
            return file.clone();
        }
        let file = File::new(path, text)?;
        self.keep(&file);
        Some(file)
    }

    pub fn keep(&self, file: &Rc<File>) {
        if self.kept_bytes.get() > KEPT_TEXT_BYTES {
            self.kept.take();
            self.kept_bytes.set(0);
        }
        self.kept_bytes.update(|bytes| bytes + file.source.tokens.text.len());
        self.kept.borrow_mut().insert(file.path.clone(), Some(file.clone()));
    }
}

pub fn has_word(text: &str, word: &str) -> bool {
    let is_in_word = |at: usize| {
        text.as_bytes()
            .get(at)
            .is_some_and(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
    };
    memmem::find_iter(text.as_bytes(), word)
        .any(|at| !is_in_word(at.wrapping_sub(1)) && !is_in_word(at + word.len()))
}
