//! From a question to its answer.

use std::collections::BTreeSet;

use analysis::{Query, Seed, Uses, Verdict, tests_of};
use text::{count, one_line};

use super::graph;
use super::listing::Listing;
use crate::answer::{Answer, Caveat, Origin};
use crate::code::{Errand, Tree, gaps_in_words};
use crate::identifiers;

const NEAREST_NAMES: usize = 3;
const NAMED_GAPS: usize = 3;

/// With the likely tests.
pub fn find(tree: &Tree, query: &Query, errand: &Errand) -> (Uses, Vec<String>) {
    let (mut uses, tests) = errand.ask(tree, |workspace| {
        let uses = analysis::uses(workspace, query);
        let tests = tests_of(workspace, &Seed::of_uses(&uses));
        (uses, tests)
    });
    if let Some(project) = &tree.project {
        graph::add_definitions(project, query, &mut uses);
    }
    (uses, tests)
}

pub fn answer(
    tree: &Tree,
    query: &Query,
    errand: &Errand,
    origin: Origin,
    unfinished_tools: &[String],
    max_characters: usize,
) -> Answer {
    let (uses, tests) = find(tree, query, errand);
    let name = query.name.as_str();
    let ignored = |given: &String| Caveat {
        warning: None,
        sentence: format!("{given:.200} does not define {name}. These do."),
    };
    let mut caveats: Vec<_> = uses.ignored.iter().map(ignored).collect();
    let gaps = gaps_in_words(&uses.coverage, NAMED_GAPS, one_line);
    caveats.extend(gaps.into_iter().map(|sentence| Caveat { warning: Some("not all checked"), sentence }));
    caveats.extend(Caveat::of_unfinished(unfinished_tools));
    let is_unheard_of = uses.defined.is_empty() && uses.sites.is_empty();
    let nearest = tree
        .project
        .as_ref()
        .filter(|_| is_unheard_of)
        .map(|project| project.read(|database| identifiers::nearest(database, name, NEAREST_NAMES)).ok());
    let listing =
        Listing { name, uses: &uses, tests: &tests, nearest: &nearest.flatten().unwrap_or_default() };
    let mut answer = Answer::new(String::new(), caveats, origin);
    answer.text += &listing.within(max_characters.saturating_sub(answer.text.chars().count()));

    let paths: BTreeSet<_> = uses.sites.iter().map(|site| &site.path).collect();
    let possible = match uses.sites.iter().filter(|site| site.verdict == Verdict::Possible).count() {
        0 => String::new(),
        possible => format!(", {possible} only possible"),
    };
    let (size, took) = (answer.text.len() as f64 / 1024.0, origin.began.elapsed().as_secs_f64());
    answer.details.summary = format!(
        "{size:.1} KB · {took:.1} s · {} in {}{possible}",
        count(uses.sites.len(), "use"),
        count(paths.len(), "file")
    );
    answer
}
