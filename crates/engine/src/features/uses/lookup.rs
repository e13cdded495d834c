//! From a question to its answer.

use std::collections::BTreeSet;
use std::mem;
use std::path::Path;

use analysis::{Query, Seed, Uses, Verdict, Workspace, tests_of};
use text::{count, one_line};

use super::graph;
use super::listing::{Listing, MAX_CHARACTERS, left_out};
use crate::answer::{Answer, Caveat, Origin};
use crate::code::{Errand, Tree, gaps_in_words};
use crate::{files, identifiers};

const NEAREST_NAMES: usize = 3;
const NAMED_GAPS: usize = 3;

/// With the likely tests.
pub fn find_all(tree: &Tree, query: &Query, errand: &Errand) -> (Uses, Vec<String>) {
    find(analysis::all_uses, tree, query, errand)
}

fn find(
    search: fn(&Workspace, &Query) -> Uses,
    tree: &Tree,
    query: &Query,
    errand: &Errand,
) -> (Uses, Vec<String>) {
    let (mut uses, tests) = errand.ask(tree, |workspace| {
        let uses = search(workspace, query);
        let tests = tests_of(workspace, &Seed::of_uses(&uses));
        (uses, tests)
    });
    if let Some(project) = &tree.project {
        graph::add_definitions(project, query, &mut uses);
    }
    (uses, tests)
}

fn caveats(uses: &Uses, name: &str) -> Vec<Caveat> {
    let ignored = |given: &String| Caveat {
        warning: None,
        sentence: format!("{given:.200} does not define {name}. These do."),
    };
    let gaps = gaps_in_words(&uses.coverage, NAMED_GAPS, one_line).into_iter();
    let gaps = gaps.map(|sentence| Caveat { warning: Some("not all checked"), sentence });
    uses.ignored.iter().map(ignored).chain(gaps).collect()
}

fn nearest(tree: &Tree, uses: &Uses, name: &str) -> Vec<String> {
    let project = tree.project.as_ref().filter(|_| uses.defined.is_empty() && uses.sites.is_empty());
    let read = project.map(|it| it.read(|database| identifiers::nearest(database, name, NEAREST_NAMES)));
    read.and_then(Result::ok).unwrap_or_default()
}

/// For the person, with paths that start from their `folder`.
pub fn every_place(tree: &Tree, query: &Query, errand: &Errand, folder: &Path) -> String {
    let (mut uses, mut tests) = find_all(tree, query, errand);
    let sites = uses.sites.iter_mut().map(|it| &mut it.path);
    for path in sites.chain(uses.defined.iter_mut().map(|it| &mut it.path)).chain(&mut tests) {
        *path = files::path_from(folder, &tree.root, path);
    }
    let (name, more_definitions) = (query.name.as_str(), mem::take(&mut uses.more_definitions));
    let listing = Listing { name, uses: &uses, tests: &tests, nearest: &nearest(tree, &uses, name) };
    // Of a long list a person sees the end, so what they must know stands there.
    let mut lines = vec![listing.whole()];
    lines.extend((!uses.sites.is_empty()).then(|| format!("In all: {}.", totals(&uses))));
    lines.extend((more_definitions > 0).then(|| left_out(more_definitions)));
    lines.extend(caveats(&uses, name).into_iter().map(|it| one_line(&it.sentence)));
    lines.join("\n")
}

fn totals(uses: &Uses) -> String {
    let paths: BTreeSet<_> = uses.sites.iter().map(|site| &site.path).collect();
    let possible = match uses.sites.iter().filter(|site| site.verdict == Verdict::Possible).count() {
        0 => String::new(),
        possible => format!(", {possible} only possible"),
    };
    format!("{} in {}{possible}", count(uses.sites.len(), "use"), count(paths.len(), "file"))
}

pub fn answer(
    tree: &Tree,
    query: &Query,
    errand: &Errand,
    origin: Origin,
    unfinished_tools: &[String],
) -> Answer {
    let (uses, tests) = find(analysis::uses, tree, query, errand);
    let name = query.name.as_str();
    let mut caveats = caveats(&uses, name);
    caveats.extend(Caveat::of_unfinished(unfinished_tools));
    let listing = Listing { name, uses: &uses, tests: &tests, nearest: &nearest(tree, &uses, name) };
    let mut answer = Answer::new(String::new(), caveats, origin);
    answer.text += &listing.within(MAX_CHARACTERS.saturating_sub(answer.text.chars().count()));

    let (size, took) = (answer.text.len() as f64 / 1024.0, origin.began.elapsed().as_secs_f64());
    answer.details.summary = format!("{size:.1} KB · {took:.1} s · {}", totals(&uses));
    answer
}
