//! The working tree, with its untracked files, against a commit.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};
use std::sync::Arc;

use analysis::{Gap, Unread, in_parallel, is_code};
use bstr::ByteSlice;
use codegraph::coverage::Rules;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use sha1::{Digest, Sha1};
use sha2::Sha256;
use text::{display_path, one_line};

use super::process::Git;
use crate::changes::set::Changes;
use crate::code::{Errand, MAX_OTHER_BYTES, Tree, read_file};
use crate::error::{Error, Result};
use crate::files::{self, checkout_around};

const MAX_CODE_BYTES: u64 = 64 << 20;

pub struct Diff {
    /// With the files that git tracks.
    pub tree: Tree,
    /// The commit that was compared with. `None` in a repository that has none yet.
    pub base: Option<String>,
    pub changes: Changes,
}

/// What git knows of one repository in the tree. All paths are from the tree's root.
#[derive(Default)]
struct Records {
    /// The base's files, each with its object's id.
    committed: BTreeMap<String, String>,
    /// The base's submodules, each with its commit.
    submodules: BTreeMap<String, String>,
    tracked: Vec<String>,
    /// What a sparse checkout leaves out.
    skipped: FxHashSet<String>,
}

/// Against `HEAD`, or against its merge base with `reference`.
pub async fn diff(errand: &Errand<'_>, git: &Git<'_>, tree: &Tree, reference: Option<&str>) -> Result<Diff> {
    let lister = errand.reader.lister(&tree.root);
    let must_stop = || errand.cancelled.is_cancelled();
    let (listing, _) = lister.list(tree, errand.environment, &must_stop);
    let mut folders = listing.repositories.clone();
    folders.extend(checkout_around(&tree.root).map(|_| String::new()));
    folders.sort();
    if folders.is_empty() {
        return Err(Error::NoProject(format!(
            "{} is not in a git repository, so there is no earlier code to compare with. Run git init and commit.",
            display_path(&tree.root)
        )));
    }
    let (mut repositories, mut changes) =
        (Vec::<(String, Option<String>, Records)>::new(), Changes::default());
    for folder in folders {
        let git = git.below(&folder);
        let pinned = repositories.iter().find_map(|it| it.2.submodules.get(folder.trim_end_matches('/')));
        let is_outermost = repositories.iter().all(|it| !folder.starts_with(&it.0));
        let base = match pinned {
            Some(commit) => git.commit_named(commit).await?,
            None => base_of(&git, reference.filter(|_| is_outermost)).await?,
        };
        let base = if pinned.is_some() && base.is_none() {
            changes.coverage.add(Gap::NoEarlierText, &folder);
            git.commit_named("HEAD").await?
        } else {
            base
        };
        let records = Records::read(&git, &folder, base.as_deref()).await?;
        repositories.push((folder, base, records));
    }

    let tracked =
        repositories.iter().flat_map(|it| &it.2.tracked).filter(|path| is_code(path)).cloned().collect();
    let tree = Tree { tracked, ..tree.clone() };
    let mut own = lister.list(&tree, errand.environment, &must_stop).1.to_vec();
    own.sort();
    for (folder, _, records) in &repositories {
        let differing = records.differing(&tree.root);
        let mut compared = Vec::new();
        {
            let rules = Rules::of_own_code(&tree.root, errand.environment);
            for (path, is_gone) in differing {
                let is_own =
                    if is_gone { rules.takes_tracked_file(path) } else { own.binary_search(path).is_ok() };
                match (is_own && is_code(path), is_gone && records.skipped.contains(path)) {
                    (true, false) => compared.push((path, is_gone)),
                    (true, true) => changes.coverage.add(Gap::NotCheckedOut, path),
                    (false, false) => changes.coverage.add(Gap::NotCode, path),
                    (false, true) => {}
                }
            }
        }
        let ids: Vec<_> = compared.iter().map(|(path, _)| records.committed[*path].clone()).collect();
        for ((path, is_gone), before) in compared.into_iter().zip(git.below(folder).texts(&ids).await?) {
            changes.add(
                path,
                before,
                if is_gone { Err(Unread::NoText) } else { read_file(&tree.root, path) },
            );
        }
        let is_empty =
            |path: &&String| fs::read_dir(tree.root.join(path)).is_ok_and(|mut it| it.next().is_none());
        records
            .submodules
            .keys()
            .filter(is_empty)
            .for_each(|path| changes.coverage.add(Gap::NotCheckedOut, path));
    }
    let is_new = |path: &&String| {
        repositories.iter().any(|it| path.starts_with(&it.0))
            && repositories.iter().all(|it| !it.2.committed.contains_key(*path))
    };
    for path in own.iter().filter(is_new) {
        match read_file(&tree.root, path) {
            text if is_code(path) => changes.add(path, Some(Arc::default()), text),
            Ok(_) => changes.coverage.add(Gap::NotCode, path),
            Err(_) => {}
        }
    }
    changes.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(Diff { base: repositories.swap_remove(0).1, tree, changes })
}

/// Nothing outside a repository.
pub async fn tracked_sources(git: &Git<'_>) -> Result<Vec<String>> {
    let mut tracked = match checkout_around(&git.folder) {
        Some(_) => Records::read(git, "", None).await?.tracked,
        None => Vec::new(),
    };
    tracked.retain(|path| is_code(path));
    Ok(tracked)
}

async fn base_of(git: &Git<'_>, reference: Option<&str>) -> Result<Option<String>> {
    let head = git.commit_named("HEAD").await?;
    let Some(reference) = reference else { return Ok(head) };
    let name = format!("{:.100}", one_line(reference));
    let found =
        if reference.starts_with('-') { None } else { git.commit_named(reference).await.ok().flatten() };
    let other = found.ok_or_else(|| {
        Error::Command(format!(
            "git knows no commit {name}. Name a branch, a tag or a commit, and fetch it first."
        ))
    })?;
    let base = git.run(&["merge-base", head.as_deref().unwrap_or(&other), &other]).await?;
    base.map(|id| Some(id.trim().into())).ok_or_else(|| {
        Error::Unfinished(format!(
            "HEAD and {name} have no commit in common here. In a shallow clone, run git fetch --unshallow."
        ))
    })
}

impl Records {
    async fn read(git: &Git<'_>, prefix: &str, base: Option<&str>) -> Result<Self> {
        let list_base = async {
            match base {
                Some(base) => git.run(&["ls-tree", "-r", "-z", base]).await,
                None => Ok(None),
            }
        };
        let (committed, tracked) = tokio::try_join!(list_base, git.run(&["ls-files", "-z", "-t"]))?;
        Ok(Self::parse(prefix, &committed.unwrap_or_default(), &tracked.unwrap_or_default()))
    }

    fn parse(prefix: &str, committed: &str, tracked: &str) -> Self {
        let is_inside =
            |path: &str| Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        let mut records = Self::default();
        let entries = committed.split('\0').filter_map(|entry| entry.split_once('\t'));
        for (facts, path) in entries.filter(|(_, path)| is_inside(path)) {
            let (mode, id) = (facts.get(..3), facts.rsplit(' ').next().unwrap_or_default());
            match mode {
                Some("100") => records.committed.insert([prefix, path].concat(), id.into()),
                Some("160") => records.submodules.insert([prefix, path].concat(), id.into()),
                _ => None,
            };
        }
        let entries = tracked.split('\0').filter_map(|entry| entry.split_once(' '));
        for (state, path) in entries.filter(|(_, path)| is_inside(path)) {
            records.skipped.extend((state == "S").then(|| [prefix, path].concat()));
            records.tracked.push([prefix, path].concat());
        }
        records
    }

    /// The base's files that are not as they were, each with whether it is gone. Prose and data are passed over.
    fn differing(&self, root: &Path) -> Vec<(&String, bool)> {
        let wanted: Vec<_> =
            self.committed.iter().filter(|(path, _)| analysis::may_hold_code(path)).collect();
        let (reader, found) = (files::Reader::new(root), Mutex::new(Vec::new()));
        in_parallel(&wanted, |&(path, id)| {
            let most = if is_code(path) { MAX_CODE_BYTES } else { MAX_OTHER_BYTES };
            let file = reader.place_of(path);
            match file.as_ref().and_then(|file| Some((file, file.symlink_metadata().ok()?))) {
                None => found.lock().push((path, true)),
                Some((_, seen)) if seen.is_file() && seen.len() > most => {}
                Some((file, seen)) if seen.is_file() && fs::read(file).is_ok_and(|it| is_object(&it, id)) => {
                }
                Some(_) => found.lock().push((path, false)),
            }
        });
        let mut found = found.into_inner();
        found.sort();
        found
    }
}

/// Also with the line endings that git gives a text when it stores it.
fn is_object(bytes: &[u8], id: &str) -> bool {
    fn id_of<Hash: Digest>(bytes: &[u8]) -> String {
        let digest =
            Hash::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize();
        digest.iter().map(|byte| format!("{byte:02x}")).collect()
    }
    let id_of = if id.len() == 64 { id_of::<Sha256> } else { id_of::<Sha1> };
    id_of(bytes) == id || (bytes.contains(&b'\r') && id_of(&bytes.replace("\r\n", "\n")) == id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn any_name_is_read_whole_and_none_leads_out(name in "[a-z \t\n\"中]{1,8}[a-z]", way in "|\\.\\./|/|a/\\.\\./\\.\\./") {
            let path = format!("{way}{name}");
            let records = Records::parse("in/", &format!("100644 blob 1f\t{path}\x00120000 blob 2f\tlink\0"), &format!("S {path}\0"));
            let expected: Vec<_> = way.is_empty().then(|| format!("in/{name}")).into_iter().collect();
            prop_assert_eq!(&records.committed.into_keys().collect::<Vec<_>>(), &expected);
            prop_assert_eq!(&records.skipped.into_iter().collect::<Vec<_>>(), &expected);
            prop_assert_eq!(records.tracked, expected);
        }
    }
}
