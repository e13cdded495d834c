//! Every test that can reach some files, the best first.

use std::path::Path;

use analysis::{Coverage, Reached, Seed, is_code, tests_of, tests_reaching};
use rustc_hash::{FxHashMap, FxHashSet};
use workspace::git::{Git, Range, diff};
use workspace::{ReadContext, Result, Tree};

use crate::assessment::{Terms, Tests, assess};
use crate::reach::reaching;

/// Ranking costs a search for each file. The tests of further files are only ranked by how near they are.
const MAX_RANKED_FILES: usize = 200;

pub struct TestsToRun {
    /// Each file with its tests.
    pub by_file: Vec<(String, Vec<String>)>,
    pub coverage: Coverage,
}

/// For each of the files, and each source file in the folders. The root's path is empty.
pub fn of_paths(root: &Path, named: &[String], context: &ReadContext) -> TestsToRun {
    let tree = Tree {
        named: named.iter().filter(|it| !root.join(it).is_dir()).cloned().collect(),
        ..Tree::at(root)
    };
    context.ask(&tree, |workspace| {
        let (paths, mut seen) =
            (named.iter().flat_map(|it| files_of(root, it, workspace.paths())), FxHashSet::default());
        let paths: Vec<_> = paths.map(String::as_str).filter(|&path| seen.insert(path)).collect();
        with_likely_first(tests_reaching(workspace, &paths), &paths, |number, path| {
            if number < MAX_RANKED_FILES && workspace.has_time() {
                tests_of(workspace, &[Seed::of_file(path)])
            } else {
                Vec::new()
            }
        })
    })
}

/// Every changed file counts, also one that only looks reformatted.
pub fn of_changes(
    root: &Path,
    range: &Range,
    context: &ReadContext,
    tether: &Path,
    on_progress: &(dyn Fn(String) + Sync),
) -> Result<TestsToRun> {
    on_progress("Looking for changes".into());
    let diff = diff(context, &Git::new(root, tether, context)?, root, range)?;
    if diff.paths.is_empty() {
        return Ok(TestsToRun { by_file: Vec::new(), coverage: Coverage::default() });
    }
    let terms = Terms { originals: &FxHashMap::default(), tests: Tests::ForEachFile, on_progress };
    let likely: FxHashMap<_, _> =
        assess(context, &diff.tree, &diff.changes, &terms).tests.into_iter().collect();
    on_progress("Following imports to the tests".into());
    let paths: Vec<_> = diff.paths.iter().map(String::as_str).collect();
    Ok(with_likely_first(reaching(context, &diff.tree, &paths), &paths, |_, path| {
        likely.get(path).cloned().unwrap_or_default()
    }))
}

fn with_likely_first(
    (reaching, coverage): (Vec<Reached>, Coverage),
    paths: &[&str],
    likely: impl Fn(usize, &str) -> Vec<String>,
) -> TestsToRun {
    let by_file =
        paths.iter().zip(reaching).enumerate().map(|(number, (&path, Reached { tests: mut others, .. }))| {
            let best = likely(number, path);
            others.retain(|test| !best.contains(test));
            (path.to_owned(), [best, others].concat())
        });
    TestsToRun { by_file: by_file.collect(), coverage }
}

fn files_of<'a>(root: &Path, named: &'a String, all: &'a [String]) -> Vec<&'a String> {
    let is_inside =
        |path: &&String| named.is_empty() || path.strip_prefix(named).is_some_and(|it| it.starts_with('/'));
    if root.join(named).is_dir() {
        all.iter().filter(is_inside).filter(|path| is_code(path)).collect()
    } else {
        vec![named]
    }
}
