//! A folder whose code is read as one project.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use analysis::Unread;
use system::files;

use crate::listing::Listing;

#[derive(Clone)]
pub struct Tree {
    pub root: PathBuf,
    /// Files that a question names. They can be read although no search covers them, as a table of data is.
    pub named: Vec<String>,
    /// What is staged or committed, when the question is not about the files on disk.
    pub revision: Option<Arc<Revision>>,
    /// What was seen of the disk a moment ago, so that the question need not look at each file again.
    pub look: Option<Arc<Look>>,
}

pub struct Look {
    pub(crate) listing: Arc<Listing>,
    /// One for each of the listing's paths of code, where it is known.
    pub(crate) stamps: Vec<Option<u64>>,
}

impl Look {
    pub(crate) fn stamp(&self, path: &str) -> Option<u64> {
        self.stamps[self.listing.paths.code.binary_search_by(|it| it.as_str().cmp(path)).ok()?]
    }
}

/// The files of git's index or of a commit, laid over those on disk.
#[derive(Default)]
pub struct Revision {
    pub paths: BTreeSet<String>,
    /// The texts of the files that are not the same on disk.
    pub texts: HashMap<String, Result<Arc<str>, Unread>>,
}

impl Tree {
    pub fn at(root: &Path) -> Self {
        Self { root: root.into(), named: Vec::new(), revision: None, look: None }
    }

    pub fn has(&self, path: &str) -> bool {
        self.revision.as_ref().map_or_else(|| files::is_plain(&self.root, path), |it| it.paths.contains(path))
    }
}
