//! The cases of `__test__/cases`, whose README gives their format.

use std::collections::BTreeSet;

use super::memory::{Memory, cases, stated};
use crate::breaks::{Cause, Change, judge};
use crate::likely_tests::tests_of;
use crate::project::{Cache, Workspace};
use crate::references::Verdict;

fn mistakes_in(case: &str) -> Vec<String> {
    let mut project = Memory::of(case);
    let earlier = project.files.clone();
    for edit in stated(case, "edit") {
        let edit = format!("{edit} ").replace("\\n", "\n");
        let [path, old, new] = edit.splitn(3, " | ").collect::<Vec<_>>()[..] else { panic!("{edit}") };
        let text = project.files.entry(path.into()).or_default();
        assert!(text.contains(old), "{path} lacks {old}");
        *text = text.replacen(old, new.trim_end_matches(' '), 1);
    }
    let deleted: Vec<_> = stated(case, "delete").collect();
    project.files.retain(|path, _| !deleted.contains(&path.as_str()));
    let changed = earlier.iter().filter(|(path, text)| project.files.get(*path) != Some(text));
    let added: Vec<_> = project.files.keys().filter(|path| !earlier.contains_key(*path)).cloned().collect();
    let added = added.iter().map(|path| Change { path, before: "" });
    let changes: Vec<_> = changed.map(|(path, before)| Change { path, before }).chain(added).collect();

    let cache = Cache::default();
    let workspace = Workspace::after_deleting(project.shared(), &cache, &deleted);
    let judgement = judge(
        &workspace,
        &changes,
        &|path, call| changes.iter().any(|it| it.path == path && !it.before.contains(call)),
        &|_| {},
    );
    let sites = || judgement.breaks.iter().flat_map(|it| &it.sites);
    let files = |verdict| {
        sites().filter(|it| it.verdict <= verdict).map(|it| it.path.clone()).collect::<BTreeSet<_>>()
    };
    let successors = judgement
        .breaks
        .iter()
        .filter_map(|it| if let Cause::Renamed(to) = &it.cause { Some(to.clone()) } else { None });
    let possible: Vec<_> = stated(case, "possible").flat_map(str::split_whitespace).collect();
    let mut mistakes = Vec::new();
    let mut compare = |key, found: BTreeSet<String>| {
        for expected in stated(case, key) {
            if found != expected.split_whitespace().map(String::from).collect() {
                mistakes.push(format!("{key}: {found:?}, not {expected}"));
            }
        }
    };
    compare("broken", files(Verdict::Possible));
    compare("possible", &files(Verdict::Possible) - &files(Verdict::Sure));
    compare("renamed to", successors.collect());
    compare("tests", tests_of(&workspace, &judgement.edited).into_iter().collect());
    if possible.is_empty()
        && stated(case, "broken").count() > 0
        && files(Verdict::Possible) != files(Verdict::Sure)
    {
        mistakes.push(format!("only {:?} are sure", files(Verdict::Sure)));
    }
    if !judgement.coverage.is_whole() {
        mistakes.push(format!("{:?}", judgement.coverage));
    }
    mistakes
}

fn check(text: &str) {
    let mistakes = cases(text)
        .into_iter()
        .flat_map(|(name, case)| mistakes_in(case).into_iter().map(move |it| format!("{name}: {it}")));
    let mistakes: Vec<_> = mistakes.collect();
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
}

macro_rules! kinds {
    ($($kind:ident)*) => {$(
        #[test]
        fn $kind() {
            check(include_str!(concat!("../../../../__test__/cases/", stringify!($kind), ".txt")));
        }
    )*};
}

kinds!(forms imports languages large shapes tests);
