//! The files that differ between the two states of a range, with their texts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use analysis::{Gap, Unread, is_asset, is_code, may_hold_code};
use system::files::checkout_around;
use text::display_path;

use super::entries::Entries;
use super::process::{Git, Text};
use super::range::Range;
use super::working_files::{Mismatch, WorkingFiles};
use crate::changes::{Changes, is_same_text};
use crate::disk::read_file;
use crate::error::{Error, Result};
use crate::ignore::{Repository, is_secret};
use crate::listing::Listing;
use crate::reader::ReadContext;
use crate::tree::{Revision, Tree};

pub struct Diff {
    /// The later state.
    pub tree: Tree,
    /// The commit that was compared with. `None` in a repository that has none yet.
    pub base: Option<String>,
    /// Those of source files.
    pub changes: Changes,
    /// Every file that differs, data and settings too.
    pub paths: BTreeSet<String>,
    /// New source files that are on disk, and not among what is staged.
    pub unstaged: Vec<String>,
}

/// One repository of the tree, with the two states to compare.
struct Checkout<'a> {
    git: Git<'a>,
    /// Its folder, from the tree's root.
    prefix: &'a str,
    base: Option<String>,
    before: Entries,
    end: End,
    /// What git lists for the later state. For the files on disk, that is the index.
    after: Entries,
    on_disk: WorkingFiles<'a>,
}

#[derive(Clone, PartialEq)]
enum End {
    Disk,
    Index,
    Commit(String),
}

pub fn diff(context: &ReadContext, git: &Git, root: &Path, range: &Range) -> Result<Diff> {
    let listing = context.reader.lister(root).list(root, context.environment, &*context.is_cancelled);
    let mut prefixes: Vec<_> = listing.repositories.iter().map(String::as_str).collect();
    prefixes.extend(checkout_around(root).map(|_| ""));
    prefixes.sort_unstable();
    if prefixes.is_empty() {
        return Err(Error::NoRepository(format!(
            "{} is not in a git repository, so there is no earlier code to compare with. Run git init and commit.",
            display_path(root)
        )));
    }
    let (mut checkouts, mut changes) = (Vec::new(), Changes::default());
    for &prefix in &prefixes {
        let checkout = Checkout::open(context, git, (root, prefix), range, &checkouts, &mut changes)?;
        checkouts.extend(checkout);
    }

    let base = checkouts.first().and_then(|it| it.base.clone());
    let mut diff = Diff { tree: Tree::at(root), base, changes, paths: BTreeSet::new(), unstaged: Vec::new() };
    let mut revision = Revision::default();
    for checkout in &checkouts {
        let innermost = |path: &str| prefixes.iter().rfind(|prefix| path.starts_with(**prefix)).copied();
        let listed: Vec<_> =
            listing.paths.all().filter(|path| innermost(path) == Some(checkout.prefix)).collect();
        match checkout.end {
            End::Disk => checkout.compare_with_disk(&listed, &mut diff)?,
            _ => checkout.compare_objects(&listed, &mut diff, &mut revision)?,
        }
        checkout.name_empty_submodules(&mut diff);
    }
    if !matches!(range, Range::WorkingTree { .. }) {
        revision.paths.extend(outside_repositories(&listing, &prefixes).cloned());
        diff.tree.revision = Some(Arc::new(revision));
    }
    diff.changes.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(diff)
}

fn outside_repositories<'a>(listing: &'a Listing, prefixes: &[&str]) -> impl Iterator<Item = &'a String> {
    listing.paths.all().filter(|path| !prefixes.iter().any(|prefix| path.starts_with(prefix)))
}

impl<'a> Checkout<'a> {
    /// `None` for a repository inside another, if the later state does not hold it.
    fn open(
        context: &ReadContext,
        git: &Git<'a>,
        (root, prefix): (&'a Path, &'a str),
        range: &Range,
        outer: &[Self],
        changes: &mut Changes,
    ) -> Result<Option<Self>> {
        let mut git = git.below(prefix);
        let top = checkout_around(&git.folder).unwrap_or(&git.folder).to_owned();
        let repository = Repository::at(&top, context.environment);
        let (base, end) = match outer.iter().rfind(|it| prefix.starts_with(it.prefix)) {
            Some(parent) => match parent.states_of_inner(&git, prefix, changes)? {
                Some(states) => states,
                None => return Ok(None),
            },
            None => match (range.commits(&git)?, range) {
                ((base, Some(head)), _) => (base, End::Commit(head)),
                ((base, None), Range::Staged { index_file, .. }) => {
                    git.index_file =
                        index_file.as_ref().and_then(|it| own_index(&top, repository.as_ref()?, it));
                    (base, End::Index)
                }
                ((base, None), _) => (base, End::Disk),
            },
        };
        let index = repository
            .and_then(|it| it.read_index(&git.index_file.clone().unwrap_or_else(|| it.index_file())));
        let on_disk = WorkingFiles::new(root, prefix, &top, index);
        let before = Entries::of_commit(&git, prefix, base.as_deref())?;
        let mut after = match &end {
            End::Commit(head) => Entries::of_commit(&git, prefix, Some(head))?,
            End::Disk | End::Index => Entries::of_index(&git, prefix)?,
        };
        after.files.retain(|path, _| end != End::Index || !on_disk.is_only_announced(path));
        Ok(Some(Self { git, prefix, base, before, end, after, on_disk }))
    }

    /// A submodule is compared at the commits that this repository has for it.
    fn states_of_inner(
        &self,
        git: &Git,
        prefix: &str,
        changes: &mut Changes,
    ) -> Result<Option<(Option<String>, End)>> {
        let mut commit_in = |entries: &Entries| {
            let Some(pinned) = entries.submodules.get(prefix.trim_end_matches('/')) else { return Ok(None) };
            let found = git.commit_named(pinned)?;
            if found.is_none() {
                changes.coverage.add(Gap::NoEarlierText, prefix);
            }
            Result::Ok(found)
        };
        let end =
            if self.end == End::Disk { Some(End::Disk) } else { commit_in(&self.after)?.map(End::Commit) };
        let Some(end) = end else { return Ok(None) };
        let base = match (commit_in(&self.before)?, &end) {
            (Some(base), _) => Some(base),
            (None, End::Commit(head)) => Some(head.clone()),
            (None, _) => git.commit_named("HEAD")?,
        };
        Ok(Some((base, end)))
    }

    /// `listed` are this repository's files on disk.
    fn compare_with_disk(&self, listed: &[&String], diff: &mut Diff) -> Result<()> {
        let mut mismatches = self.on_disk.mismatches(&self.before.files);
        let skipped =
            mismatches.extract_if(.., |path, it| *it == Mismatch::Gone && self.after.skipped.contains(path));
        for (path, _) in skipped.filter(|(path, _)| is_code(path)) {
            diff.changes.coverage.add(Gap::NotCheckedOut, &path);
        }
        let filtered = self.filtered(mismatches.keys())?;
        let is_listed: BTreeSet<_> = listed.iter().copied().collect();
        let mut compared = Vec::new();
        for (path, mismatch) in &mismatches {
            let is_gone = *mismatch == Mismatch::Gone;
            if filtered.contains(path) {
                diff.add_filtered(
                    path,
                    is_gone || self.on_disk.is_surely_not(path, &self.before.files[path]),
                );
            } else if is_code(path) && (is_gone || is_listed.contains(path)) {
                compared.push(path);
            } else {
                diff.add_other(path, is_gone);
            }
        }
        for (path, before) in compared.iter().zip(self.texts(&self.before, &compared)?) {
            let is_gone = mismatches[*path] == Mismatch::Gone;
            diff.add_source(
                path,
                before,
                if is_gone { Err(Unread::NoText) } else { read_file(&diff.tree.root, path) },
            );
        }
        for path in listed.iter().filter(|path| !self.before.files.contains_key(**path)) {
            if is_code(path) {
                diff.add_source(path, Ok(Arc::default()), read_file(&diff.tree.root, path));
            } else {
                diff.add_other(path, false);
            }
        }
        Ok(())
    }

    /// For a later state that is git's own. It adds that state's files to `revision`.
    fn compare_objects(&self, listed: &[&String], diff: &mut Diff, revision: &mut Revision) -> Result<()> {
        let (before, after) = (&self.before.files, &self.after.files);
        let changed: BTreeSet<_> =
            before.keys().chain(after.keys()).filter(|it| before.get(*it) != after.get(*it)).collect();
        let searched: BTreeMap<_, _> =
            after.clone().into_iter().filter(|(path, _)| may_hold_code(path)).collect();
        let mismatches = self.on_disk.mismatches(&searched);
        let filtered = self.filtered(mismatches.keys().chain(changed.iter().copied()))?;
        // What git stores of a filtered file is no code, so the file on disk stands in for it.
        let not_on_disk: Vec<_> = mismatches.keys().filter(|path| !filtered.contains(*path)).collect();
        revision
            .texts
            .extend(not_on_disk.iter().map(|&it| it.clone()).zip(self.texts(&self.after, &not_on_disk)?));
        revision
            .paths
            .extend(after.keys().filter(|path| !is_secret(path.rsplit('/').next().unwrap_or(path))).cloned());

        let mut compared = Vec::new();
        for path in changed {
            match () {
                () if filtered.contains(path) => diff.add_filtered(path, true),
                () if is_code(path) => compared.push(path),
                () => diff.add_other(path, !after.contains_key(path)),
            }
        }
        for (path, earlier) in compared.iter().zip(self.texts(&self.before, &compared)?) {
            let later = match revision.texts.get(*path) {
                _ if !after.contains_key(*path) => Err(Unread::NoText),
                Some(text) => text.as_deref().map(String::from).map_err(|why| *why),
                None => read_file(&diff.tree.root, path),
            };
            diff.add_source(path, earlier, later);
        }
        if self.end == End::Index {
            let is_unstaged = |path: &&&String| {
                is_code(path) && !before.contains_key(**path) && !after.contains_key(**path)
            };
            diff.unstaged.extend(listed.iter().filter(is_unstaged).map(|&path| path.clone()));
        }
        Ok(())
    }

    /// The text of a path that `entries` lack is empty.
    fn texts(&self, entries: &Entries, paths: &[&String]) -> Result<Vec<Text>> {
        let ids: Vec<_> = paths.iter().filter_map(|path| entries.files.get(*path)).cloned().collect();
        let mut texts = self.git.texts(&ids)?.into_iter();
        let text = |path: &&String| {
            entries.files.get(*path).and_then(|_| texts.next()).unwrap_or(Ok(Arc::default()))
        };
        Ok(paths.iter().map(text).collect())
    }

    /// Those of the paths that git stores through a filter, such as LFS.
    fn filtered<'p>(&self, paths: impl Iterator<Item = &'p String>) -> Result<BTreeSet<String>> {
        let own: Vec<_> = paths.filter_map(|path| path.strip_prefix(self.prefix)).collect();
        Ok(self.git.with_filter(&own)?.iter().map(|path| [self.prefix, path].concat()).collect())
    }

    fn name_empty_submodules(&self, diff: &mut Diff) {
        for path in self.before.submodules.keys() {
            if fs::read_dir(diff.tree.root.join(path)).is_ok_and(|mut it| it.next().is_none()) {
                diff.changes.coverage.add(Gap::NotCheckedOut, path);
            }
        }
    }
}

/// git gives a hook the path from the top. A hook may also go on to another repository, whose index this is not.
fn own_index(top: &Path, repository: &Repository, named: &Path) -> Option<PathBuf> {
    let file = dunce::canonicalize(top.join(named)).ok()?;
    let folder = file.parent()?;
    (folder == repository.git_dir || !folder.join("HEAD").exists()).then_some(file)
}

impl Diff {
    /// For a source file whose bytes differ.
    fn add_source(&mut self, path: &str, before: Text, after: std::result::Result<String, Unread>) {
        self.paths.insert(path.into());
        match (before, after) {
            // Each byte that is not UTF-8 is read as the same mark, so the texts do not show what has changed.
            (Ok(before), Ok(after))
                if after.contains(char::REPLACEMENT_CHARACTER) && is_same_text(&before, &after) =>
            {
                self.changes.add_uncompared(Gap::NotUtf8, path);
            }
            (before, after) => self.changes.add(path, before.ok(), after),
        }
    }

    fn add_other(&mut self, path: &str, is_gone: bool) {
        self.paths.insert(path.into());
        if is_gone && is_asset(path) {
            self.changes.add_asset(path, false);
        }
        if may_hold_code(path) {
            self.changes.coverage.add(Gap::NotCode, path);
        }
    }

    fn add_filtered(&mut self, path: &str, has_changed: bool) {
        self.paths.extend(has_changed.then(|| path.into()));
        if has_changed && may_hold_code(path) {
            self.changes.add_uncompared(Gap::Filtered, path);
        } else if is_code(path) {
            self.changes.coverage.add(Gap::Filtered, path);
        }
    }
}
