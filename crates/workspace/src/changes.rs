use std::sync::Arc;

use analysis::{Coverage, Gap, Unread};

#[derive(Clone, Debug, PartialEq)]
pub struct FileChange {
    /// From the tree's root.
    pub path: String,
    /// Empty for a new file.
    pub before: Arc<str>,
    /// `None` for a deleted file.
    pub after: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub files: Vec<FileChange>,
    /// The changed files that cannot be compared.
    pub coverage: Coverage,
}

impl Changes {
    /// `before` is `None` if it is not known. Other line endings alone are no change.
    pub fn add(&mut self, path: &str, before: Option<Arc<str>>, after: Result<String, Unread>) {
        match (before, after) {
            (_, Err(Unread::TooLarge)) => self.add_uncompared(Gap::TooLarge, path),
            (_, Err(Unread::Failed)) => self.coverage.add(Gap::Unreadable, path),
            (_, Ok(after)) if after.len() > analysis::MAX_PARSED_BYTES => {
                self.add_uncompared(Gap::NotParsed, path)
            }
            (None, _) => self.coverage.add(Gap::NoEarlierText, path),
            (Some(before), Ok(after)) if is_same_text(&before, &after) => {}
            (Some(before), after) => {
                self.files.push(FileChange { path: path.into(), before, after: after.ok().map(Arc::from) });
            }
        }
    }

    /// For an asset that has gone, or come back. Its text does not matter.
    pub(crate) fn add_asset(&mut self, path: &str, exists: bool) {
        self.files.push(FileChange {
            path: path.into(),
            before: Arc::default(),
            after: exists.then(Arc::default),
        });
    }

    /// For a changed file that a limit keeps from being compared.
    pub(crate) fn add_uncompared(&mut self, gap: Gap, path: &str) {
        if analysis::is_parsed(path) {
            self.coverage.add_unjudged(gap, path)
        } else {
            self.coverage.add(gap, path)
        }
    }

    /// Forgets that a file's earlier text was not known, so that it can be added with one.
    pub fn forget_missing_text(&mut self, path: &str) {
        self.coverage.gaps.entry(Gap::NoEarlierText).or_default().remove(path);
        self.coverage.gaps.retain(|_, paths| !paths.is_empty());
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.coverage.is_whole()
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.iter().map(|file| &file.path).chain(self.coverage.gaps.values().flatten())
    }
}

pub fn is_same_text(a: &str, b: &str) -> bool {
    a.lines().eq(b.lines())
}
