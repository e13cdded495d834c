//! From files before and after to what is broken, and which tests to run.

use std::sync::Arc;

use analysis::{
    Break, Change, ChangedSymbol, Coverage, Gap, Seed, Workspace, judge, looks_reformatted, tests_of,
    well_founded_tests_of,
};
use rustc_hash::{FxHashMap, FxHashSet};
use workspace::{Changes, ReadContext, Tree};

pub struct Terms<'a> {
    /// The texts that files had before the whole piece of work. A call that is not in them has been seen to.
    pub originals: &'a FxHashMap<String, Arc<str>>,
    pub tests: Tests<'a>,
    /// Gets a few words on what is being done.
    pub on_progress: &'a (dyn Fn(String) + Sync),
}

pub enum Tests<'a> {
    /// The best few for all the changed code that passes, if there is good evidence for them.
    Together(&'a dyn Fn(&Seed) -> bool),
    ForEachFile,
}

#[derive(Debug, Default)]
pub struct Assessment {
    pub breaks: Vec<Break>,
    pub changed: Vec<ChangedSymbol>,
    /// For each file, the best first. Those that were found together go under an empty path.
    pub tests: Vec<(String, Vec<String>)>,
    /// The code whose tests were looked for.
    pub tested: Vec<Seed>,
    pub coverage: Coverage,
}

/// A file may be among the changes more than once, with several earlier texts.
pub fn assess(context: &ReadContext, tree: &Tree, changes: &Changes, terms: &Terms) -> Assessment {
    if changes.files.is_empty() {
        return Assessment { coverage: changes.coverage.clone(), ..Assessment::default() };
    }
    let deleted: Vec<_> = changes.files.iter().filter(|it| it.after.is_none()).map(|it| &*it.path).collect();
    let earlier: Vec<_> =
        changes.files.iter().map(|it| Change { path: &it.path, before: &it.before }).collect();
    (terms.on_progress)("Reading the project".into());
    let mut assessment = context.ask_after_deleting(tree, &deleted, |workspace| {
        let on_file =
            |number| (terms.on_progress)(format!("Checking file {} of {}", number + 1, earlier.len()));
        let is_rewritten =
            |path: &str, call: &str| terms.originals.get(path).is_some_and(|it| !it.contains(call));
        let judgement = judge(workspace, &earlier, &is_rewritten, &on_file);
        let (breaks, changed, coverage) = (judgement.breaks, judgement.changed, judgement.coverage);
        let mut assessment =
            Assessment { breaks, changed, tested: judgement.edited, tests: Vec::new(), coverage };
        add_tests(&mut assessment, workspace, terms);
        assessment
    });
    // A formatter may rewrite more files than there is time to parse.
    if let Some(paths) = assessment.coverage.gaps.get_mut(&Gap::NotCompared) {
        for file in &changes.files {
            if paths.contains(&file.path)
                && file.after.as_ref().is_some_and(|it| looks_reformatted(&file.before, it))
            {
                paths.remove(&file.path);
            }
        }
    }
    assessment.coverage.gaps.retain(|_, paths| !paths.is_empty());
    assessment.coverage.merge(changes.coverage.clone());
    assessment
}

fn add_tests(assessment: &mut Assessment, workspace: &Workspace, terms: &Terms) {
    let Assessment { tested, tests, coverage, .. } = assessment;
    match terms.tests {
        Tests::Together(is_wanted) => {
            tested.retain(is_wanted);
            tests.extend(
                (!tested.is_empty()).then(|| (String::new(), well_founded_tests_of(workspace, tested))),
            );
        }
        Tests::ForEachFile => {
            let files: Vec<_> = tested.chunk_by(|a, b| a.path == b.path).collect();
            for (number, seeds) in files.iter().enumerate().take_while(|_| workspace.has_time()) {
                (terms.on_progress)(format!("Finding the tests of file {} of {}", number + 1, files.len()));
                tests.push((seeds[0].path.clone(), tests_of(workspace, seeds)));
            }
            coverage.is_cut_short |= !files.is_empty() && !workspace.has_time();
        }
    }
}

/// Each file's best test, then each one's second best, and so on.
pub fn best_first(tests: &[(String, Vec<String>)]) -> Vec<String> {
    let mut ranked: Vec<_> = tests.iter().flat_map(|(_, tests)| tests.iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut seen = FxHashSet::default();
    ranked.into_iter().map(|(_, test)| test).filter(|&test| seen.insert(test)).cloned().collect()
}
