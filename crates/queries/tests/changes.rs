//! The cases of `__test__/cases`, whose README gives their format.

use std::collections::BTreeSet;

use analysis::{Cache, Change, Gap, Verdict, Workspace, judge, tests_of};
use queries::what_happened;

use self::memory::{Memory, cases, stated};

#[path = "../../analysis/src/tests/memory.rs"]
mod memory;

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
    let mut mistakes = Vec::new();
    for (key, verdict) in [("sure", Verdict::Sure), ("possible", Verdict::Possible)] {
        let places = judgement.breaks.iter().flat_map(|found| {
            let sites = found.sites.iter().filter(|it| it.verdict == verdict);
            sites.map(|it| format!("{}:{} {}", it.path, it.line, what_happened(found)))
        });
        let (said, expected): (BTreeSet<_>, BTreeSet<_>) =
            (places.collect(), stated(case, key).map(String::from).collect());
        mistakes.extend(said.difference(&expected).map(|it| format!("it says {key}: {it}")));
        mistakes.extend(expected.difference(&said).map(|it| format!("it does not say {key}: {it}")));
    }
    for expected in stated(case, "tests") {
        let found: BTreeSet<_> = tests_of(&workspace, &judgement.edited).into_iter().collect();
        if found != expected.split_whitespace().map(String::from).collect() {
            mistakes.push(format!("tests: {found:?}, not {expected}"));
        }
    }
    let coverage = &judgement.coverage;
    if coverage.is_cut_short
        || !coverage.unjudged.is_empty()
        || coverage.gaps.keys().any(|&gap| gap != Gap::Misread)
    {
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
            check(include_str!(concat!("../../../__test__/cases/", stringify!($kind), ".txt")));
        }
    )*};
}

kinds!(forms imports languages large mistakes shapes tests);
