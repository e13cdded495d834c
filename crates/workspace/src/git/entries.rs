//! The files of a commit or of the index, as git lists them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use super::process::Git;
use crate::error::Result;
use crate::listing::is_private_folder;

/// All paths are from the tree's root.
#[derive(Clone, Default)]
pub struct Entries {
    /// Each with its object's id.
    pub files: BTreeMap<String, String>,
    /// Each with its commit.
    pub submodules: BTreeMap<String, String>,
    /// The files that a sparse checkout leaves off the disk.
    pub skipped: BTreeSet<String>,
}

impl Entries {
    /// `prefix` leads from the tree's root to git's folder.
    pub fn of_commit(git: &Git, prefix: &str, commit: Option<&str>) -> Result<Self> {
        let Some(commit) = commit else { return Ok(Self::default()) };
        Ok(Self::parse(prefix, &git.run(&["ls-tree", "-r", "-z", commit])?.unwrap_or_default()))
    }

    pub fn of_index(git: &Git, prefix: &str) -> Result<Self> {
        Ok(Self::parse(prefix, &git.run(&["ls-files", "-z", "-t", "--stage"])?.unwrap_or_default()))
    }

    fn parse(prefix: &str, listing: &str) -> Self {
        let mut entries = Self::default();
        for (facts, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            if !Path::new(path).components().all(|it| matches!(it, Component::Normal(_)))
                || path.split('/').any(is_private_folder)
            {
                continue;
            }
            let (state, mode, id) = match facts.split(' ').collect::<Vec<_>>()[..] {
                [mode, _kind, id] => ("", mode, id),
                [state, mode, id, _stage] => (state, mode, id),
                _ => continue,
            };
            let path = [prefix, path].concat();
            entries.skipped.extend((state == "S").then(|| path.clone()));
            match mode.get(..3) {
                Some("100") => entries.files.insert(path, id.into()),
                Some("160") => entries.submodules.insert(path, id.into()),
                _ => None,
            };
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn any_name_is_read_whole_and_none_leads_out(name in "[a-z \t\n\"中]{1,8}[a-z]", way in "|\\.\\./|/|a/\\.\\./\\.\\./|\\.git/") {
            let path = format!("{way}{name}");
            let committed = Entries::parse("in/", &format!("100644 blob 1f\t{path}\x00120000 blob 2f\tlink\0"));
            let staged = Entries::parse("in/", &format!("S 100644 1f 0\t{path}\0"));
            let expected: Vec<_> = way.is_empty().then(|| format!("in/{name}")).into_iter().collect();
            prop_assert_eq!(&committed.files, &staged.files);
            prop_assert_eq!(&committed.files.into_keys().collect::<Vec<_>>(), &expected);
            prop_assert_eq!(staged.skipped.into_iter().collect::<Vec<_>>(), expected);
        }
    }
}
