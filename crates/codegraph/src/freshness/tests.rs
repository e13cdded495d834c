//! The comparison, on folders and indexes of the test's own.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;
use system::Environment;
use testing::Scratch;

use super::*;
use crate::index::Index;

fn differences(freshness: &Freshness) -> Vec<(String, Change)> {
    let seen = freshness.observe_within(Duration::from_secs(60), &Environment::default()).unwrap();
    seen.differences.into_iter().map(|difference| (difference.path, difference.change)).collect()
}

fn freshness(root: &Path) -> Freshness {
    Freshness::new(Index::at(root, &Environment::default()))
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_project_is_looked_at() {
    let scratch = Scratch::new();
    let root = scratch.project("p");
    let secret = scratch.write("outside/secret.ts", "");
    scratch.write("outside/other.ts", "");
    std::os::unix::fs::symlink(scratch.path.join("outside"), root.join("link")).unwrap();
    let hostile = ["../outside/secret.ts", secret.to_str().unwrap(), "link/secret.ts"];
    for path in hostile {
        testing::index::add_file(&root, path);
    }
    let expected =
        hostile.map(String::from).into_iter().zip([Change::Removed, Change::Removed, Change::Outside]);
    assert_eq!(differences(&freshness(&root)), expected.collect::<Vec<_>>());
}

#[test]
fn a_look_that_is_cut_short_says_so_and_calls_no_file_removed() {
    let scratch = Scratch::new();
    let seen =
        freshness(&scratch.project("p")).observe_within(Duration::ZERO, &Environment::default()).unwrap();
    assert!(!seen.is_complete && seen.differences.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..testing::seeded() })]
    #[test]
    fn after_any_edits_the_differences_are_exactly_the_files_that_differ(
        steps in prop::collection::vec(("(a/|a/b/|c/)?[xy]\\.ts", prop::option::of("[01]"), any::<bool>()), 1..12),
    ) {
        let scratch = Scratch::new();
        let root = scratch.project("p");
        let freshness = freshness(&root);
        let (mut on_disk, mut indexed) = (BTreeMap::new(), BTreeMap::new());
        for (path, text, is_synced) in steps {
            match &text {
                Some(text) => drop(scratch.write(root.join(&path), text)),
                None => drop(fs::remove_file(root.join(&path))),
            }
            on_disk.insert(path.clone(), text.clone());
            if is_synced && text.is_some() {
                testing::index::add_file(&root, &path);
                indexed.insert(path, text);
            }
            let change = |(path, text): (&String, &Option<String>)| match (text, indexed.get(path)) {
                (Some(_), None) => Some((path.clone(), Change::Added)),
                (None, Some(_)) => Some((path.clone(), Change::Removed)),
                (_, Some(known)) if known != text => Some((path.clone(), Change::Modified)),
                _ => None,
            };
            prop_assert_eq!(differences(&freshness), on_disk.iter().filter_map(change).collect::<Vec<_>>());
        }
    }
}
