//! A project as the questions see it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use analysis::{Defined, Query, Uses};
use system::Environment;
use text::display_path;
use workspace::{Error, Result, Tree};

/// What an index adds, mostly for the languages that we do not parse. It never narrows a search.
pub trait IndexHints: Send + Sync {
    /// Nothing, unless the index has read the file as it is now.
    fn definitions_in(&self, path: &str) -> Vec<Defined>;

    /// Marks the places that the index knows to be definitions or sure uses.
    fn add_to(&self, uses: &mut Uses, query: &Query);

    fn nearest_names(&self, name: &str, most: usize) -> Vec<String>;
}

#[derive(Clone)]
pub struct Codebase {
    pub root: PathBuf,
    pub index: Option<Arc<dyn IndexHints>>,
}

impl Codebase {
    pub fn at(root: &Path) -> Self {
        Self { root: root.into(), index: None }
    }

    /// The nearest folder with an index or a repository, or else `folder` itself.
    pub fn around(
        folder: &Path,
        environment: &Environment,
        find_index: &dyn Fn(&Path) -> Option<Self>,
    ) -> Result<Self> {
        let is_narrow = |folder: &&Path| !environment.is_too_broad(folder);
        let rooted_at =
            |root: &Path| find_index(root).or_else(|| root.join(".git").exists().then(|| Self::at(root)));
        let found = folder.ancestors().take_while(is_narrow).find_map(rooted_at);
        found.or_else(|| is_narrow(&folder).then(|| Self::at(folder))).ok_or_else(|| {
            Error::WrongCall(format!(
                "{} is too broad to read. Go to a project's folder.",
                display_path(folder)
            ))
        })
    }

    pub fn tree(&self) -> Tree {
        Tree::at(&self.root)
    }

    pub fn indexed(&self, path: &str) -> Vec<Defined> {
        self.index.as_ref().map(|index| index.definitions_in(path)).unwrap_or_default()
    }

    pub fn nearest_names(&self, name: &str, most: usize) -> Vec<String> {
        let alike = self.index.as_ref().map(|index| index.nearest_names(name, most + 1)).unwrap_or_default();
        // An index that is behind may still have the name itself.
        alike.into_iter().filter(|it| it != name).take(most).collect()
    }
}
