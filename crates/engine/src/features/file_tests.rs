//! The tests that are likely to run whole files.

use analysis::{Coverage, Seed, is_code, tests_of};
use rustc_hash::FxHashSet;

use crate::code::{Errand, Tree};

/// For each of the files, and each source file in the folders, the best first. The root's path is empty.
pub fn find(tree: &Tree, named: &[String], errand: &Errand) -> (Vec<(String, Vec<String>)>, Coverage) {
    errand.ask(tree, |workspace| {
        let (mut found, mut coverage) = (Vec::new(), Coverage::default());
        let (paths, mut seen) =
            (named.iter().flat_map(|it| files_of(tree, it, workspace.paths())), FxHashSet::default());
        for path in paths.filter(|&path| seen.insert(path)) {
            if !workspace.has_time() {
                coverage.add(analysis::Gap::NotSearched, path);
            } else {
                found.push((path.clone(), tests_of(workspace, &[Seed::of_file(path)])));
            }
        }
        coverage.is_cut_short = !workspace.has_time();
        (found, coverage)
    })
}

fn files_of<'a>(tree: &Tree, named: &'a String, all: &'a [String]) -> Vec<&'a String> {
    let is_inside =
        |path: &&String| named.is_empty() || path.strip_prefix(named).is_some_and(|it| it.starts_with('/'));
    if tree.root.join(named).is_dir() {
        all.iter().filter(is_inside).filter(|path| is_code(path)).collect()
    } else {
        vec![named]
    }
}
