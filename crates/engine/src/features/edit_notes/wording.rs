//! The note's text. Where all does not fit, line numbers go first, and names of files last.

use super::changes::{Break, Change};

pub const MAX_CHARACTERS: usize = 600;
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
    pub places: Vec<Place>,
}

pub fn what_happened(lost: &Break) -> String {
    let name = lost.target.key.full_name();
    text::one_line(&match &lost.change {
        Change::Renamed(successor) => format!("{name} was renamed to {successor}"),
        Change::Removed => format!("{name} was removed"),
        Change::Unexported => format!("{name} is no longer exported"),
        Change::Parameters { .. } => format!("{name} now takes other parameters"),
    })
}

pub fn no_longer_implements(lost: &Break, interfaces: &[String]) -> String {
    let class = lost.target.key.owner.as_deref().unwrap_or_default();
    text::one_line(&format!("{class} no longer implements {}", text::list_at_most(interfaces, 2)))
}

/// What a list of uses may lack.
#[derive(Clone, Copy, Debug)]
pub struct Doubts {
    pub is_cut_short: bool,
    pub matches_by_name: usize,
}

pub fn note(broken: &[Broken], doubts: Doubts, tests: &[String]) -> Option<String> {
    let length = |text: &str| text.chars().count();
    let mut tests = (1..=tests.len()).rev().map(|most| format!("Likely tests: {}", tests[..most].join(", ")));
    let tests = tests.find(|line| length(line) <= MAX_CHARACTERS_OF_TESTS);
    if broken.is_empty() {
        return tests.map(|line| format!("[{line}]"));
    }
    let mut ending = String::new();
    if doubts.matches_by_name > 0 {
        ending += &format!(" Unsure of {} by name alone.", text::count(doubts.matches_by_name, "more use"));
    }
    if doubts.is_cut_short {
        ending += " The search ran out of time, so there may be more.";
    }
    let whole = |uses: Vec<String>| {
        let tests = tests.as_ref().map_or(String::new(), |line| format!("\n{line}"));
        format!("[{}.{ending}{tests}]", uses.join(".\n"))
    };
    let each = |list: &dyn Fn(&[Place]) -> String| {
        whole(broken.iter().map(|it| format!("{}. Not yet edited: {}", it.what, list(&it.places))).collect())
    };
    let mut paths: Vec<&str> =
        broken.iter().flat_map(|it| &it.places).map(|place| place.path.as_str()).collect();
    paths.sort_by_key(|path| path.rsplit_once('/').unwrap_or(("", path)));
    paths.dedup();
    let what = match broken.len() {
        1 => broken[0].what.clone(),
        all => format!("{}, and {} changed too", broken[0].what, text::count(all - 1, "other name")),
    };
    let together = |most: usize| whole(vec![format!("{what}. Not yet edited: {}", by_folder(&paths, most))]);
    let detailed = [each(&with_lines)].into_iter();
    let by_name = (0..=paths.len().min(MAX_CHARACTERS / 4)).rev().map(together);
    detailed.chain(by_name).find(|text| length(text) <= MAX_CHARACTERS)
}

fn with_lines(places: &[Place]) -> String {
    let file = |places: &[Place]| {
        let mut lines: Vec<_> = places.iter().map(|place| format!(":{}", place.line)).collect();
        lines.dedup();
        let noun = if places.iter().all(|place| place.is_call) { "call" } else { "use" };
        if lines.len() > LINES_PER_FILE {
            format!("{} ({})", places[0].path, text::count(places.len(), noun))
        } else {
            format!("{}{}", places[0].path, lines.join(", "))
        }
    };
    places.chunk_by(|a, b| a.path == b.path).map(file).collect::<Vec<_>>().join("; ")
}

/// As `src/{a.ts, b.ts}; c.ts and 3 more files`.
fn by_folder(paths: &[&str], most: usize) -> String {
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
        all if most == 0 => text::count(all, "file"),
        rest => format!("{named} and {}", text::count(rest, "more file")),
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
            tests in prop::collection::vec("[a-z/]{1,150}\\.py", 0..4), symbols in 1usize..4, is_cut_short: bool, matches_by_name in 0usize..3,
        ) {
            let places = paths.iter().map(|path| Place { path: path.clone(), line: 7, is_call: true }).collect();
            let text = note(&vec![Broken { what: "f was removed".into(), places }; symbols], Doubts { is_cut_short, matches_by_name }, &tests).unwrap();
            let counted = text.split_once(" more file").map_or(0, |(start, _)| start.rsplit(' ').next().unwrap().parse().unwrap());
            prop_assert!(text.chars().count() <= MAX_CHARACTERS);
            prop_assert_eq!(text.matches(".ts").count() / text.matches("Not yet").count() + counted, paths.len());
            prop_assert_eq!(text.contains("out of time"), is_cut_short);
        }
    }
}
