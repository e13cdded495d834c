//! Ranks the test files that are likely to run some functions.

use std::collections::{HashMap, HashSet};

use codegraph::database::{Database, Node, ReadResult};
use syntax::{Language, Source, is_test};

use super::leads::is_node_of;
use super::meaning::Key;
use super::paths::{folder_of, folders_above, module_name, stem};
use super::site::{Certainty, Role, Site};
use super::sources::Sources;

const MOST_TESTS: usize = 3;
const HOPS: usize = 5;
/// The callers that are followed at each hop.
const WIDTH: usize = 40;

// What each sign adds to a test's score. A caller passes on a share of its callee's weight.
const USES_IT: f64 = 10.0;
const MAY_USE_IT: f64 = 2.0;
const HAS_ITS_FILES_NAME: f64 = 5.0;
const HAS_A_WORD_OF_ITS_NAME: f64 = 4.0;
const IMPORTS_ITS_FILE: f64 = 1.0;
const SHARE_BY_SURE_EDGE: f64 = 0.7;
const SHARE_BY_NAME: f64 = 0.35;
const LEAST_SCORE: f64 = 0.2;

/// For each test, its signs.
#[derive(Default)]
struct Scores(HashMap<String, Vec<f64>>);

impl Scores {
    fn add(&mut self, test: &str, score: f64) {
        self.0.entry(test.into()).or_default().push(score);
    }

    /// Each further sign counts half as much, so that many weak ones do not outweigh a strong one.
    fn ranked(self) -> Vec<String> {
        let total = |(test, mut signs): (String, Vec<f64>)| {
            signs.sort_by(f64::total_cmp);
            (signs.into_iter().fold(0.0, |weaker, sign| sign + weaker / 2.0), test)
        };
        let mut tests: Vec<_> =
            self.0.into_iter().map(total).filter(|(score, _)| *score >= LEAST_SCORE).collect();
        tests.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        tests.into_iter().map(|(_, test)| test).collect()
    }
}

pub fn may_hold_tests(path: &str) -> bool {
    is_test(path) || Language::of(path) == Some(Language::Rust)
}

/// The best first. `sites` are uses of the symbols, as found on disk.
pub fn likely_tests(sources: &Sources, keys: &[&Key], sites: &[Site]) -> Vec<String> {
    let mut scores = Scores::default();
    for site in sites.iter().filter(|site| site.is_in_test && !matches!(site.role, Role::Override(_))) {
        scores.add(&site.path, if site.certainty == Certainty::ByName { MAY_USE_IT } else { USES_IT });
    }
    let mut files: HashMap<String, f64> = keys.iter().map(|key| (key.path.clone(), 1.0)).collect();
    let mut names: Vec<_> = keys.iter().map(|key| (key.full_name(), key.path.clone(), 1.0)).collect();
    for (caller, weight) in sources.graph(|graph| callers(graph, sources, keys)).unwrap_or_default() {
        if is_test(&caller.file) {
            scores.add(&caller.file, USES_IT * weight);
        } else {
            let name = format!("{}.{}", caller.owner.unwrap_or_default(), caller.name);
            names.extend((!caller.is_file).then(|| (name, caller.file.clone(), weight)));
            let known = files.entry(caller.file).or_default();
            *known = known.max(weight);
        }
    }
    let mut by_subject: HashMap<String, Vec<&str>> = HashMap::new();
    for test in sources.below("").filter(|path| is_test(path)) {
        by_subject.entry(subject(test)).or_default().push(test);
    }
    let add_nearest = |scores: &mut Scores, subject: &str, path: &str, score: f64| {
        let namesakes = by_subject.get(subject).map_or(&[][..], Vec::as_slice);
        let nearest = namesakes.iter().map(|test| nearness(test, path)).max();
        for test in namesakes.iter().filter(|test| Some(nearness(test, path)) == nearest) {
            scores.add(test, score);
        }
    };
    for (name, path, weight) in &names {
        for phrase in phrases(name) {
            // A test with the name of a file near it is about that file.
            let near = by_subject.get(&phrase).into_iter().flatten().flat_map(|test| [*test, path.as_str()]);
            let mut files = near.flat_map(|near| {
                Language::of(path).into_iter().flat_map(move |it| sources.in_folder(folder_of(near), it))
            });
            if !files.any(|file| !is_test(file) && subject(file) == phrase) {
                add_nearest(&mut scores, &phrase, path, HAS_A_WORD_OF_ITS_NAME * weight);
            }
        }
    }
    for (path, weight) in &files {
        add_nearest(&mut scores, &subject(path), path, HAS_ITS_FILES_NAME * weight);
        if path.ends_with(".rs")
            && sources.text(path).is_some_and(|text| Source::inline_tests(&text).is_some())
        {
            scores.add(path, HAS_ITS_FILES_NAME * weight);
        }
    }
    for path in keys.iter().map(|key| &key.path).collect::<HashSet<_>>() {
        let importers = sources.graph(|graph| graph.importers_of(path)).unwrap_or_default();
        for test in importers.iter().filter(|path| is_test(path)).collect::<HashSet<_>>() {
            scores.add(test, IMPORTS_ITS_FILE);
        }
    }
    let is_runnable = |test: &String| {
        sources.has(test) && keys.iter().any(|key| Language::of(&key.path) == Language::of(test))
    };
    scores.ranked().into_iter().filter(is_runnable).take(MOST_TESTS).collect()
}

/// Who calls the symbols, and who calls those, each with a weight of up to 1.
fn callers(graph: &Database, sources: &Sources, keys: &[&Key]) -> ReadResult<Vec<(Node, f64)>> {
    let mut layer = Vec::new();
    for key in keys {
        let nodes = graph.nodes_named(&key.name)?.into_iter();
        layer.extend(nodes.filter(|node| is_node_of(node, key)).map(|node| (node, 1.0)));
    }
    let mut met: HashSet<String> = layer.iter().map(|(node, _)| node.id.clone()).collect();
    let mut all = Vec::new();
    for _ in (0..HOPS).take_while(|_| sources.has_time()) {
        let mut next = Vec::new();
        for (callee, weight) in &layer {
            let share = |is_sure| if is_sure { SHARE_BY_SURE_EDGE } else { SHARE_BY_NAME };
            next.extend(
                graph.edges_to(&callee.id)?.into_iter().map(|edge| (edge.from, weight * share(edge.is_sure))),
            );
            if Language::of(&callee.file).is_some_and(|language| !language.has_builtin_method(&callee.name)) {
                let users = graph.unplaced_uses(&callee.name).unwrap_or_default();
                next.extend(users.into_iter().map(|user| (user, weight * SHARE_BY_NAME)));
            }
        }
        next.sort_by(|a, b| b.1.total_cmp(&a.1));
        next.retain(|(node, _)| met.insert(node.id.clone()));
        layer = next
            .iter()
            .filter(|(node, _)| !node.is_file && !is_test(&node.file))
            .take(WIDTH)
            .cloned()
            .collect();
        all.append(&mut next);
    }
    Ok(all)
}

/// What a file is about, the same for `src/cart_item.py` and `CartItemTest.java`.
fn subject(path: &str) -> String {
    // A `lib.rs` or a `tests.rs` is about its folder, and a `src` about the package around it.
    let names = [module_name(path)].into_iter().chain(folders_above(path).map(stem));
    let name = names.into_iter().find(|name| !matches!(*name, "tests" | "src")).unwrap_or_default();
    let name = name.to_lowercase().replace(['_', '-'], "");
    let name = name.trim_start_matches("test").trim_end_matches('s');
    name.trim_end_matches("test").trim_end_matches("spec").trim_end_matches('s').into()
}

/// Each word of a name and each two in a row, spelled as [`subject`] would.
fn phrases(name: &str) -> HashSet<String> {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let words: Vec<_> =
        spaced.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.windows(1).chain(words.windows(2)).map(|part| part.concat().trim_end_matches('s').into()).collect()
}

/// How many folders' names two paths share.
fn nearness(test: &str, path: &str) -> usize {
    folder_of(test).split('/').filter(|name| folder_of(path).split('/').any(|other| other == *name)).count()
}
