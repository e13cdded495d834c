//! The ignore patterns that are in force in one folder.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use gix_ignore::glob::pattern::Case;
use system::Environment;
use system::files::{checkout_around, relative};

use super::repository::{Repository, read_settings};
use crate::stamp::hash;

/// All paths that it takes are from the repository's top, or from the tree's root if there is no repository.
#[derive(Clone, Default)]
pub struct Rules {
    pub repository: Option<Arc<Repository>>,
    /// The folder that these rules are for: empty, or with a `/` at its end.
    folder: String,
    innermost: Option<Arc<PatternFile>>,
    /// A hash of all the patterns.
    pub fingerprint: u64,
}

struct PatternFile {
    patterns: gix_ignore::Search,
    /// How much of a path is that of the folder which the patterns start from.
    folder_length: usize,
    /// The file that decides when no pattern of this one matches.
    outer: Option<Arc<PatternFile>>,
}

impl Rules {
    /// For a tree's root, which may be anywhere in a repository.
    ///
    /// A repository that ignores the whole root, as one of a home folder's settings does, has nothing to say of it.
    pub fn of_root(root: &Path, environment: &Environment) -> Self {
        let in_repository = || {
            let top = checkout_around(root)?;
            let (mut place, mut rules) = (top.to_path_buf(), Self::of_repository(top, environment)?);
            for name in relative(top, root)?.split_terminator('/') {
                if rules.ignores_folder(name)
                    && !rules.repository.as_ref()?.tracked().has(&rules.path_of(name))
                {
                    return None;
                }
                place.push(name);
                rules = rules.inside(name).with_gitignore(&place);
            }
            Some(rules)
        };
        in_repository().unwrap_or_else(|| Self::default().with_gitignore(root))
    }

    /// For the top of a repository, if `folder` is one.
    pub fn of_repository(folder: &Path, environment: &Environment) -> Option<Self> {
        let repository = Repository::at(folder, environment)?;
        let files =
            repository.excludes_file.iter().cloned().chain([repository.common_dir.join("info/exclude")]);
        let files: Vec<_> = files.collect();
        let fingerprint = hash(repository.ignores_case);
        let rules = Self { repository: Some(Arc::new(repository)), fingerprint, ..Self::default() };
        Some(files.iter().fold(rules, |rules, file| rules.with_file(file)).with_gitignore(folder))
    }

    /// For a folder in this one, without its own `.gitignore`.
    pub fn inside(&self, name: &str) -> Self {
        Self { folder: format!("{}{name}/", self.folder), ..self.clone() }
    }

    /// `place` is where these rules' folder is.
    pub fn with_gitignore(self, place: &Path) -> Self {
        let file = place.join(".gitignore");
        // git does not follow a link to one.
        if file.is_symlink() { self } else { self.with_file(&file) }
    }

    fn with_file(self, file: &Path) -> Self {
        let (Some(bytes), mut patterns) = (read_settings(file), gix_ignore::Search::default()) else {
            return self;
        };
        // It can only fail on a root, and is given none.
        let _ = patterns.add_patterns_buffer(&bytes, file, None, Default::default());
        let innermost = PatternFile { patterns, folder_length: self.folder.len(), outer: self.innermost };
        Self {
            innermost: Some(Arc::new(innermost)),
            fingerprint: hash((self.fingerprint, &self.folder, bytes)),
            ..self
        }
    }

    /// The path of an entry of this folder, as the repository's index has it.
    pub fn path_of(&self, name: &str) -> String {
        [&self.folder, name].concat()
    }

    pub fn ignores_file(&self, name: &str) -> bool {
        self.ignores(name, false)
    }

    pub fn ignores_folder(&self, name: &str) -> bool {
        self.ignores(name, true)
    }

    fn ignores(&self, name: &str, is_folder: bool) -> bool {
        let case = if self.repository.as_ref().is_some_and(|it| it.ignores_case) {
            Case::Fold
        } else {
            Case::Sensitive
        };
        let path = self.path_of(name);
        let mut files = std::iter::successors(self.innermost.as_deref(), |file| file.outer.as_deref());
        let found = files.find_map(|file| {
            let path = path.as_bytes()[file.folder_length..].as_bstr();
            file.patterns.pattern_matching_relative_path(path, Some(is_folder), case)
        });
        found.is_some_and(|it| !it.pattern.is_negative())
    }
}
