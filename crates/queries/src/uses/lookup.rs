//! From a question to its answer.

use std::collections::BTreeSet;
use std::mem;
use std::path::Path;

use analysis::{Query, Seed, Uses, Verdict, Workspace, tests_of};
use system::files;
use text::answer::{Answer, Caveat, Origin};
use text::{count, one_line};
use workspace::{Error, ReadContext, Result};

use super::listing::{Listing, MAX_CHARACTERS, left_out};
use crate::codebase::Codebase;
use crate::gaps::gaps_in_words;

const NEAREST_NAMES: usize = 3;
const NAMED_GAPS: usize = 3;
const MAX_SYMBOL_CHARACTERS: usize = 200;

pub fn query_of(symbol: &str, path: Option<&str>) -> Result<Query> {
    let query = Query::of_symbol_or_file(symbol).filter(|_| symbol.chars().count() <= MAX_SYMBOL_CHARACTERS).ok_or_else(
        || {
            let start = text::one_line(&format!("{symbol:.60}"));
            Error::WrongCall(format!(
                "\"{start}\" is not a symbol's name. Give one name, such as total or Cart.total, or a file's path."
            ))
        },
    )?;
    Ok(Query { path: path.map(String::from).or(query.path), ..query })
}

/// With the likely tests.
pub fn find_all(tree: &Codebase, query: &Query, context: &ReadContext) -> (Uses, Vec<String>) {
    find(analysis::all_uses, tree, query, context)
}

fn find(
    search: fn(&Workspace, &Query) -> Uses,
    tree: &Codebase,
    query: &Query,
    context: &ReadContext,
) -> (Uses, Vec<String>) {
    let (mut uses, tests) = context.ask(&tree.tree(), |workspace| {
        let uses = search(workspace, query);
        let tests = tests_of(workspace, &Seed::of_uses(&uses));
        (uses, tests)
    });
    if let Some(index) = &tree.index {
        index.add_to(&mut uses, query);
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

fn nearest(tree: &Codebase, uses: &Uses, name: &str) -> Vec<String> {
    if uses.defined.is_empty() && uses.sites.is_empty() {
        tree.nearest_names(name, NEAREST_NAMES)
    } else {
        Vec::new()
    }
}

/// For the person, with paths that start from their `folder`.
pub fn every_place(tree: &Codebase, query: &Query, context: &ReadContext, folder: &Path) -> String {
    let (mut uses, mut tests) = find_all(tree, query, context);
    let unlikely = uses.unlikely.iter_mut().map(|it| &mut it.1);
    let sites = uses.sites.iter_mut().chain(unlikely).chain(&mut uses.remarks).map(|it| &mut it.path);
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
    tree: &Codebase,
    query: &Query,
    context: &ReadContext,
    origin: Origin,
    unfinished_tools: &[String],
) -> Answer {
    let (uses, tests) = find(analysis::uses, tree, query, context);
    let name = query.name.as_str();
    let mut caveats = caveats(&uses, name);
    caveats.extend(Caveat::of_unfinished(unfinished_tools));
    let listing = Listing { name, uses: &uses, tests: &tests, nearest: &nearest(tree, &uses, name) };
    let mut answer = Answer::new(String::new(), String::new(), caveats, origin);
    answer.text += &listing.within(MAX_CHARACTERS.saturating_sub(answer.text.chars().count()));

    let (size, took) = (answer.text.len() as f64 / 1024.0, origin.began.elapsed().as_secs_f64());
    answer.details.summary = format!("{size:.1} KB · {took:.1} s · {}", totals(&uses));
    answer
}
