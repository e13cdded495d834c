//! A folder whose code is read as one project. It needs no index.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use codegraph::coverage::Rules;
use codegraph::database::Database;
use codegraph::{Environment, Stamp};
use parking_lot::Mutex;
use text::display_path;

use super::listing::Listing;
use crate::error::{Error, Result};
use crate::files;
use crate::projects::Project;
use crate::scope::Search;

#[derive(Clone)]
pub struct Tree {
    pub root: PathBuf,
    /// Its index, if it has one that can be used.
    pub project: Option<Arc<Project>>,
    /// Source files that git tracks. They count although git's ignore rules match them.
    pub tracked: Vec<String>,
    /// Files that a question names. They count whatever the rules say.
    pub named: Vec<String>,
}

impl Tree {
    pub fn of(project: &Arc<Project>) -> Self {
        Self { project: Some(project.clone()), ..Self::at(&project.index.root) }
    }

    pub fn at(root: &Path) -> Self {
        Self { root: root.into(), project: None, tracked: Vec::new(), named: Vec::new() }
    }

    /// The nearest folder with an index or a repository, or else `folder` itself.
    pub fn around(folder: &Path, search: Search) -> Result<Self> {
        let is_narrow = |folder: &&Path| !search.environment.is_too_broad(folder);
        let tree_at = |root: &Path| match search.project_at(root) {
            Some(project) if project.state().is_usable() => Some(Self::of(&project)),
            project => (project.is_some() || root.join(".git").exists()).then(|| Self::at(root)),
        };
        let found = folder.ancestors().take_while(is_narrow).find_map(tree_at);
        found.or_else(|| is_narrow(&folder).then(|| Self::at(folder))).ok_or_else(|| {
            Error::Command(format!(
                "{} is too broad to read. Go to a project's folder.",
                display_path(folder)
            ))
        })
    }
}

/// What one look at a tree leaves for the next.
#[derive(Default)]
pub struct Lister {
    listing: Mutex<Arc<Listing>>,
    /// The files that the index has and the ignore rules would leave out: git tracks them.
    indexed: Mutex<Option<(Stamp, Arc<[String]>)>>,
}

impl Lister {
    /// The listing, and its paths with those that only git or the index knows of. These are not sorted.
    pub fn list(
        &self,
        tree: &Tree,
        environment: &Environment,
        must_stop: &dyn Fn() -> bool,
    ) -> (Arc<Listing>, Arc<[String]>) {
        let (root, rules) = (&tree.root, Rules::of_own_code(&tree.root, environment));
        let earlier = self.listing.lock().clone();
        let listing = Arc::new(Listing::of(root, &rules, &earlier, must_stop));
        if listing.is_cut_short {
            return (listing.clone(), listing.paths.clone());
        }
        *self.listing.lock() = listing.clone();
        let is_unlisted = |path: &&String| listing.paths.binary_search(path).is_err();
        let indexed =
            tree.project.as_ref().map(|project| self.indexed(project, &listing)).unwrap_or_default();
        let tracked = tree.tracked.iter().filter(is_unlisted).filter(|path| rules.takes_tracked_file(path));
        let mut more: Vec<_> = indexed.iter().chain(&tree.named).filter(is_unlisted).chain(tracked).collect();
        more.retain(|path| files::is_plain(root, path));
        more.sort_unstable();
        more.dedup();
        let paths = match more[..] {
            [] => listing.paths.clone(),
            _ => listing.paths.iter().chain(more).cloned().collect(),
        };
        (listing, paths)
    }

    fn indexed(&self, project: &Project, listing: &Listing) -> Arc<[String]> {
        let (stamp, known) = (project.index.stamp(), self.indexed.lock().clone());
        if let Some((_, known)) = known.as_ref().filter(|known| known.0 == stamp) {
            return known.clone();
        }
        let Ok(files) = project.read(Database::files) else {
            return known.map(|it| it.1).unwrap_or_default();
        };
        let paths = files.into_iter().map(|file| String::from(file.path));
        let found: Arc<[String]> = paths
            .filter(|path| listing.paths.binary_search(path).is_err() && analysis::may_hold_code(path))
            .collect();
        *self.indexed.lock() = Some((stamp, found.clone()));
        found
    }
}
