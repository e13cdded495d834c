//! Source that is broken, huge or deep, and time that runs out.

use proptest::prelude::*;

use super::memory::{Memory, cases};
use super::uses::ask;
use crate::breaks::{Change, judge};
use crate::coverage::Gap;
use crate::files::Pace;
use crate::likely_tests::tests_of;
use crate::project::{Cache, MAX_PARSED_BYTES, Workspace};
use crate::references::{Query, Role, Verdict, uses};
use crate::{languages, words};

const SHOP: &str =
    "-- a.py --\ndef total(): ...\n-- b.py --\nfrom a import total\n-- c.py --\nimport a\na.total()";

#[test]
fn however_early_time_runs_out_each_user_is_listed_or_said_to_be_unchecked() {
    for pace in [Pace::Hurry, Pace::Stop] {
        let mut partial = 0;
        for patience in 0..80 {
            let project = |text| {
                let mut project = Memory::of(text);
                project.patience = Some((patience, pace));
                project
            };
            let found = ask(project(SHOP), "total");
            let sure = found.sites.iter().filter(|it| it.verdict == Verdict::Sure).count();
            assert!(sure == 2 || !found.coverage.is_whole(), "{patience}");
            partial += usize::from(sure < 2);

            let (renamed, cache) = (SHOP.replacen("total", "sum", 1), Cache::default());
            let workspace = Workspace::new(project(&renamed).shared(), &cache);
            let judged = judge(
                &workspace,
                &[Change { path: "a.py", before: "def total(): ...\n" }],
                &|_, _| false,
                &|_| {},
            );
            assert!(
                judged.breaks.iter().flat_map(|it| &it.sites).count() == 2 || !judged.coverage.is_whole(),
                "{patience}"
            );
        }
        assert!((1..80).contains(&partial));
    }
}

#[test]
fn a_file_that_is_too_large_or_unreadable_is_named_and_hides_nothing() {
    let mut project = Memory::of(SHOP);
    project.files.insert("huge.py".into(), format!("{}total()", "#\n".repeat(MAX_PARSED_BYTES / 2)));
    project.files.insert("locked.py".into(), "UNREADABLE".into());
    let found = ask(project, "total");
    let verdicts: Vec<_> = found.sites.iter().map(|it| (it.path.as_str(), it.verdict)).collect();
    assert_eq!(verdicts, [("b.py", Verdict::Sure), ("c.py", Verdict::Sure), ("huge.py", Verdict::Possible)]);
    let gaps: Vec<_> =
        found.coverage.gaps.iter().map(|(gap, paths)| (*gap, paths.first().unwrap().as_str())).collect();
    assert_eq!(gaps, [(Gap::Unreadable, "locked.py"), (Gap::NotParsed, "huge.py")]);
}

#[test]
fn a_name_at_the_bottom_of_deep_nesting_is_still_found_in_every_language() {
    const DEPTH: usize = 3000;
    for language in languages::ALL {
        let path = format!("a.{}", language.extensions.split(' ').next().unwrap());
        for (open, close) in [("(", ")"), ("f(", ")"), ("[", "]"), ("{", "}"), ("", ".b()"), ("", " + 1")] {
            let text = format!("-- {path} --\nx = {}deepest{};", open.repeat(DEPTH), close.repeat(DEPTH));
            assert_eq!(ask(Memory::of(&text), "deepest").sites.len(), 1, "{path} {open}{close}");
        }
    }
}

#[test]
fn cycles_of_imports_bases_and_aliases_end() {
    let text = "-- a.ts --\nexport * from './b';\nimport { B } from './b';\nexport class A extends B { f() { return this.f().x; } }\n\
        type T = U | T[]; type U = T; declare const t: T; t.x;\nconst p = q, q = p; p.x;\n\
        -- b.ts --\nexport * from './a';\nimport { A, x } from './a';\nexport class B extends A {}\n-- c.ts --\nexport class C { x = 1 }";
    let found = ask(Memory::of(text), "C.x");
    assert!(!found.sites.is_empty() && found.sites.iter().all(|it| it.verdict == Verdict::Possible));
}

#[test]
fn a_type_that_doubles_with_each_line_is_given_up() {
    let lines: String = (0..60).map(|line| format!("v{} = (v{line}, v{line})\n", line + 1)).collect();
    let text = format!(
        "-- a.py --\nfrom lib import Wrap\nclass A:\n  def x(self): ...\nv0 = 1\n{lines}Wrap(v60).x()"
    );
    let verdicts: Vec<_> = ask(Memory::of(&text), "A.x").sites.iter().map(|it| it.verdict).collect();
    assert_eq!(verdicts, [Verdict::Possible]);
}

#[test]
fn a_new_syntax_error_withholds_claims_and_says_so() {
    let (project, cache) = (Memory::of(&SHOP.replacen("def total():", "def (:", 1)), Cache::default());
    let judged = judge(
        &Workspace::new(project.shared(), &cache),
        &[Change { path: "a.py", before: "def total(): ...\n" }],
        &|_, _| false,
        &|_| {},
    );
    assert!(judged.breaks.is_empty() && judged.coverage.gaps.contains_key(&Gap::HalfWritten));
}

/// Every file of the cases, with the case that it is in.
fn samples() -> Vec<(&'static str, String)> {
    let texts = [
        include_str!("../../../../__test__/cases/forms.txt"),
        include_str!("../../../../__test__/cases/imports.txt"),
        include_str!("../../../../__test__/cases/languages.txt"),
        include_str!("../../../../__test__/cases/shapes.txt"),
        include_str!("../../../../__test__/cases/uses.txt"),
    ];
    texts
        .into_iter()
        .flat_map(cases)
        .flat_map(|(_, case)| Memory::of(case).files.into_keys().map(move |path| (case, path)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..testing::seeded() })]
    #[test]
    fn cut_and_shuffled_source_gives_only_places_that_hold_the_name(
        pick: prop::sample::Index,
        moves in prop::collection::vec((any::<[prop::sample::Index; 3]>(), 0..3, "[(){}\"'`<>*/\\\\#\n é中]{0,2}"), 1..5),
    ) {
        for language in languages::ALL {
            let mut samples = samples();
            samples.retain(|(_, path)| languages::of(path).is_some_and(|it| std::ptr::eq(it, *language)));
            let (case, path) = pick.get(&samples);
            let mut project = Memory::of(case);
            let before = project.files[path].clone();
            let mut text: Vec<_> = before.chars().collect();
            for (places, action, noise) in &moves {
                let [from, length] = [places[0].index(text.len() + 1), places[1].index(40)];
                let piece: Vec<_> = text.drain(from..text.len().min(from + length)).collect();
                let to = places[2].index(text.len() + 1);
                text.splice(to..to, piece.repeat(*action as usize).into_iter().chain(noise.chars()));
            }
            project.files.insert(path.clone(), text.into_iter().collect());
            let files = project.files.clone();

            let cache = Cache::default();
            let workspace = Workspace::new(project.shared(), &cache);
            let judged = judge(&workspace, &[Change { path, before: &before }], &|_, _| false, &|_| {});
            prop_assert!(tests_of(&workspace, &judged.edited).len() <= 3);
            for site in judged.breaks.iter().flat_map(|it| &it.sites) {
                prop_assert!(site.line as usize <= files[&site.path].split('\n').count());
            }
            for name in words::words(&before).step_by(3).take(4) {
                let query = Query { name: name.into(), ..Query::default() };
                for site in uses(&workspace, &query).sites.iter().filter(|it| it.verdict == Verdict::Possible) {
                    let line = files[&site.path].split('\n').nth(site.line as usize - 1).unwrap();
                    prop_assert!(words::has_word(line, name) || site.role != Role::Text, "{name} {site:?}");
                }
            }
        }
    }
}
