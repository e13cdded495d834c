//! The note's text. Where all does not fit, line numbers go first, and names of files last.

use std::collections::BTreeSet;

use analysis::{Break, Cause};
use text::count;

pub const MAX_CHARACTERS: usize = 600;
pub const UNFINISHED: &str = "[The check of what this edit breaks did not finish.]";
/// With more lines than this, a file is given by its count.
const LINES_PER_FILE: usize = 3;
/// So that the uses always have room.
const MAX_CHARACTERS_OF_TESTS: usize = 240;

#[derive(Clone, Debug)]
pub struct Place {
    pub path: String,
    pub line: u32,
    pub is_call: bool,
}

#[derive(Clone, Debug)]
pub struct Broken {
    pub what: String,
    /// In the order of their paths and lines.
    pub sure: Vec<Place>,
    pub possible: Vec<Place>,
    pub faint_files: Vec<String>,
}

pub fn what_happened(Break { name, cause, .. }: &Break) -> String {
    let happened = match cause {
        Cause::Renamed(successor) => format!("was renamed to {successor:.60}"),
        Cause::Removed => "was removed".into(),
        Cause::Deleted => "is gone".into(),
        Cause::Unexported => "is no longer exported".into(),
        Cause::Private => "is now private".into(),
        Cause::Parameters => "now takes other parameters".into(),
        Cause::Required => "is now required".into(),
        Cause::Unmatched => "is a new case to match".into(),
        Cause::Property => "is now a property".into(),
        Cause::Method => "is now a method".into(),
        Cause::Async => "is now async".into(),
        Cause::NotAsync => "is no longer async".into(),
        Cause::Results => "now gives another number of results".into(),
        Cause::Unimplemented(interfaces) => {
            format!("no longer implements {:.60}", text::list_at_most(interfaces, 2))
        }
        Cause::MayNotImplement => "may no longer implement a library's interface".into(),
    };
    text::one_line(&format!("{name:.100} {happened}"))
}

/// `gaps` are sentences on what was not checked.
pub fn note(broken: &[Broken], gaps: &[String], tests: &[String]) -> Option<String> {
    let length = |text: &str| text.chars().count();
    let mut tests = (1..=tests.len()).rev().map(|most| format!("Likely tests: {}", tests[..most].join(", ")));
    let tests = tests.find(|line| length(line) <= MAX_CHARACTERS_OF_TESTS);
    let gaps = Some(gaps.join(" ")).filter(|line| !line.is_empty());
    let gaps = gaps.map(|line| {
        if length(&line) > MAX_CHARACTERS_OF_TESTS { "Some files were not checked.".into() } else { line }
    });
    let whole = |lines: Vec<String>, has_tests: bool| {
        let lines: Vec<_> =
            lines.into_iter().chain(gaps.clone()).chain(tests.clone().filter(|_| has_tests)).collect();
        format!("[{}]", lines.join("\n"))
    };
    let Some(first) = broken.iter().find(|it| !it.sure.is_empty()).or(broken.first()) else {
        return (gaps.is_some() || tests.is_some()).then(|| whole(Vec::new(), true));
    };
    let each = |it: &Broken| {
        sentences(&it.what, with_lines(&it.sure), with_lines(&it.possible), it.faint_files.len())
    };
    let detailed = whole(broken.iter().map(each).collect(), true);

    let mut seen = BTreeSet::new();
    let mut files = |paths: Vec<&'_ String>| {
        let mut paths: Vec<_> =
            paths.into_iter().filter(|&path| seen.insert(path.clone())).cloned().collect();
        paths.sort_by(|a, b| {
            a.rsplit_once('/').unwrap_or(("", a)).cmp(&b.rsplit_once('/').unwrap_or(("", b)))
        });
        paths
    };
    let sure = files(broken.iter().flat_map(|it| &it.sure).map(|it| &it.path).collect());
    let possible = files(broken.iter().flat_map(|it| &it.possible).map(|it| &it.path).collect());
    let faint = files(broken.iter().flat_map(|it| &it.faint_files).collect()).len();
    let what = match broken.len() {
        1 => first.what.clone(),
        all => format!("{}, and {} changed too", first.what, count(all - 1, "other name")),
    };
    let together = |most: usize, has_tests| {
        let lists =
            (by_folder(&sure, most.min(sure.len())), by_folder(&possible, most.saturating_sub(sure.len())));
        whole(vec![sentences(&what, lists.0, lists.1, faint)], has_tests)
    };
    let by_name =
        (0..=(sure.len() + possible.len()).min(MAX_CHARACTERS / 4)).rev().map(|most| together(most, true));
    std::iter::once(detailed)
        .chain(by_name)
        .find(|text| length(text) <= MAX_CHARACTERS)
        .or_else(|| Some(together(0, false)))
}

fn sentences(what: &str, sure: String, possible: String, faint_files: usize) -> String {
    let part = |label, list: String| if list.is_empty() { list } else { format!(" {label}: {list}.") };
    let faint = if faint_files == 0 { String::new() } else { count(faint_files, "other file") };
    format!(
        "{what}.{}{}{}",
        part("Not yet edited", sure),
        part("Possibly", possible),
        part("Less likely", faint)
    )
}

fn with_lines(places: &[Place]) -> String {
    let file = |places: &[Place]| {
        let mut lines: Vec<_> = places.iter().map(|place| format!(":{}", place.line)).collect();
        lines.dedup();
        let noun = if places.iter().all(|place| place.is_call) { "call" } else { "use" };
        if lines.len() > LINES_PER_FILE {
            format!("{} ({})", places[0].path, count(places.len(), noun))
        } else {
            format!("{}{}", places[0].path, lines.join(", "))
        }
    };
    places.chunk_by(|a, b| a.path == b.path).map(file).collect::<Vec<_>>().join("; ")
}

/// As `src/{a.ts, b.ts}; c.ts and 3 more files`.
fn by_folder(paths: &[String], most: usize) -> String {
    let parts: Vec<_> = paths[..most]
        .iter()
        .map(|path| path.split_at(path.rfind('/').map_or(0, |slash| slash + 1)))
        .collect();
    let folder = |files: &[(&str, &str)]| {
        let names: Vec<_> = files.iter().map(|(_, name)| *name).collect();
        match files {
            [(folder, name)] => format!("{folder}{name}"),
            [("", _), ..] => names.join("; "),
            _ => format!("{}{{{}}}", files[0].0, names.join(", ")),
        }
    };
    let named = parts.chunk_by(|a, b| a.0 == b.0).map(folder).collect::<Vec<_>>().join("; ");
    match paths.len() - most {
        0 => named,
        all if most == 0 => count(all, "file"),
        rest => format!("{named} and {}", count(rest, "more file")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_note_is_short_and_names_or_counts_every_file(
            paths in prop::collection::btree_set("([a-c中]{1,12}/){0,3}[a-z]{1,20}\\.ts", 1..60),
            tests in prop::collection::vec("[a-z/]{1,150}\\.py", 0..4), symbols in 1usize..4, is_cut_short: bool, sure_share in 0usize..60,
        ) {
            let mut sure: Vec<_> = paths.iter().map(|path| Place { path: path.clone(), line: 7, is_call: true }).collect();
            let possible = sure.split_off(sure_share.min(sure.len()));
            let gaps = if is_cut_short { vec!["Time ran out.".into()] } else { Vec::new() };
            let broken = Broken { what: "f was removed".into(), sure, possible, faint_files: Vec::new() };
            let text = note(&vec![broken; symbols], &gaps, &tests).unwrap();
            let words: Vec<_> = text.split(' ').collect();
            let is_count = |words: &&[&str]| words[1] == "more" || words[1].starts_with("file");
            let counted: usize = words.windows(2).filter(is_count).filter_map(|words| words[0].parse::<usize>().ok()).sum();
            prop_assert!(text.chars().count() <= MAX_CHARACTERS);
            prop_assert_eq!(text.matches(".ts").count() / text.matches("f was removed").count() + counted, paths.len());
            prop_assert_eq!(text.contains("Time ran out"), is_cut_short);
        }
    }
}
