use std::path::Path;

use analysis::{Cause, Reached, Verdict, is_asset, is_code, is_never_run};
use workspace::git::{Diff, Git, Range, diff};
use workspace::{FileChange, ReadContext, Result, Tree, read_file};

use crate::assessment::{Assessment, Terms, Tests, assess};
use crate::reach::reaching;

const NEAREST_TESTS: usize = 3;

pub struct Outcome {
    pub range: Range,
    /// The commit that was compared with. `None` in a repository that has none yet.
    pub base: Option<String>,
    /// The source files that differ.
    pub files: Vec<String>,
    pub assessment: Assessment,
}

pub fn run(
    root: &Path,
    range: &Range,
    context: &ReadContext,
    tether: &Path,
    on_progress: &(dyn Fn(String) + Sync),
) -> Result<Outcome> {
    on_progress("Looking for changes".into());
    let Diff { tree, base, mut changes, unstaged, paths } =
        diff(context, &Git::new(root, tether, context)?, root, range)?;
    let mut files: Vec<_> = changes.files.iter().map(|file| file.path.clone()).collect();
    let originals = &changes.files.iter().map(|file| (file.path.clone(), file.before.clone())).collect();
    // To the commit, a file that was never added is as good as deleted.
    let as_deleted = |path: &String| {
        Some(FileChange { path: path.clone(), before: read_file(root, path).ok()?.into(), after: None })
    };
    changes.files.extend(unstaged.iter().filter(|_| !files.is_empty()).filter_map(as_deleted));
    let mut assessment =
        assess(context, &tree, &changes, &Terms { originals, tests: Tests::ForEachFile, on_progress });
    keep_uses_of_unstaged(&mut assessment, &unstaged, &files);
    files.retain(|path| !is_asset(path) || assessment.breaks.iter().any(|it| it.origins.contains(path)));
    if assessment.tests.iter().all(|(_, tests)| tests.is_empty()) {
        let is_edited = |path: &&String| assessment.tested.iter().any(|seed| seed.path == **path);
        let paths =
            paths.iter().filter(|path| if is_code(path) { is_edited(path) } else { !is_never_run(path) });
        assessment.tests = nearest_importers(context, &tree, &paths.map(String::as_str).collect::<Vec<_>>());
    }
    Ok(Outcome { range: range.clone(), base, files, assessment })
}

/// No call leads to data, or to a handler that a framework runs. Imports and names in strings may.
fn nearest_importers(context: &ReadContext, tree: &Tree, paths: &[&str]) -> Vec<(String, Vec<String>)> {
    let reached = if paths.is_empty() { Vec::new() } else { reaching(context, tree, paths).0 };
    let nearest =
        |(path, it): (&&str, Reached)| (path.to_string(), it.tests[..it.traced.min(NEAREST_TESTS)].to_vec());
    paths.iter().zip(reached).map(nearest).collect()
}

/// Of all that was found about the `unstaged` files, only their uses in the `changed` ones are this commit's.
fn keep_uses_of_unstaged(assessment: &mut Assessment, unstaged: &[String], changed: &[String]) {
    let Assessment { breaks, changed: symbols, tests, coverage, .. } = assessment;
    let is_unstaged = |path: &String| unstaged.contains(path);
    for found in breaks.iter_mut().filter(|found| found.origins.iter().all(is_unstaged)) {
        found.sites.retain(|site| changed.contains(&site.path));
        found.faint_files.clear();
        (found.name, found.cause) = (found.origins.join(", "), Cause::Unstaged);
    }
    breaks.retain(|found| !found.sites.is_empty() || !found.faint_files.is_empty());
    symbols.retain(|symbol| !is_unstaged(&symbol.path));
    tests.retain(|(path, _)| !is_unstaged(path));
    coverage.syntax_errors.retain(|path, _| !is_unstaged(path));
    coverage.unjudged.retain(|path| !is_unstaged(path));
    coverage.gaps.values_mut().for_each(|paths| paths.retain(|path| !is_unstaged(path)));
    coverage.gaps.retain(|_, paths| !paths.is_empty());
}

impl Outcome {
    pub fn places(&self, verdict: Verdict) -> usize {
        self.assessment.breaks.iter().flat_map(|it| &it.sites).filter(|site| site.verdict == verdict).count()
    }
}
