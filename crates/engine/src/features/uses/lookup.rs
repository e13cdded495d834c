//! Finds the definitions that a question means, and their uses.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use codegraph::Environment;
use codegraph::database::Node;
use syntax::{Kind, Language};
use text::{count, one_line};

use super::declaration::Question;
use super::listing::{Defined, Listing, MAX_CHARACTERS};
use crate::answer::{Answer, Caveat, Origin};
use crate::error::{Error, Result};
use crate::identifiers;
use crate::projects::Project;
use crate::usage::{Key, Reach, Resolver, Role, Sources, Symbol, Target, has_word, likely_tests, search};

const TIME_LIMIT: Duration = Duration::from_secs(3);
/// About 5 ms of reading.
const REACH: Reach = Reach(8 << 20);
/// No answer has room for more.
const MOST_NAMESAKES: usize = 12;
const NEAREST_NAMES: usize = 3;

pub fn answer(
    project: &Project,
    question: &Question,
    environment: &Environment,
    origin: Origin,
    unfinished_tools: &[String],
) -> Result<Answer> {
    let look_up = |sources: &Sources| look_up(sources, question, origin, unfinished_tools);
    Sources::read(project, environment, Instant::now() + TIME_LIMIT, look_up).map_err(|reason| {
        Error::Tool(format!("The index cannot be read: {reason}. Search the files instead."))
    })
}

fn look_up(sources: &Sources, question: &Question, origin: Origin, unfinished_tools: &[String]) -> Answer {
    let name = question.name.as_str();
    let (mut all, mut caveats) = (definitions(sources, name), Vec::new());
    let is_owned = |(target, _): &(Target, Defined)| target.key.owner == question.owner;
    let is_there = |(target, _): &(Target, Defined)| {
        question.path.as_ref().is_some_and(|path| is_in(&target.key.path, path))
    };
    for (given, is_meant) in
        [(&question.path, &is_there as &dyn Fn(&_) -> bool), (&question.owner, &is_owned)]
    {
        match given {
            Some(_) if all.iter().any(is_meant) => all.retain(is_meant),
            Some(given) if !all.is_empty() => {
                let given: String = given.chars().take(200).collect();
                caveats.push(Caveat {
                    warning: None,
                    sentence: format!("{given} does not define {name}. These do."),
                });
            }
            _ => {}
        }
    }
    let unlisted_namesakes = all.len().saturating_sub(MOST_NAMESAKES);
    let (targets, defined): (Vec<_>, Vec<_>) = all.into_iter().take(MOST_NAMESAKES).unzip();

    let resolver =
        Resolver::new(sources, targets.iter().map(|target| target.key.path.clone()).collect(), Vec::new());
    let mut findings = search(&resolver, &targets, Some(name), REACH, |_| true);
    let is_definition = |path: &str, line| defined.iter().any(|it| it.path == path && it.line == line);
    findings.sites.retain(|site| {
        matches!(site.role, Role::Override(_))
            || site.target.is_some()
            || !is_definition(&site.path, site.line)
    });
    if !findings.is_complete {
        let sentence = "The search ran out of time, so there may be more uses.".into();
        caveats.push(Caveat { warning: Some("cut short"), sentence });
    }
    if let [tool, ..] = unfinished_tools {
        let sentence = format!("{tool} was still running, so its changes may be missing.");
        caveats.push(Caveat { warning: Some("may be out of date"), sentence });
    }
    let keys: Vec<_> = targets.iter().map(|target| &target.key).collect();
    let mut tests = likely_tests(sources, &keys, &findings.sites);
    if keys.is_empty() {
        tests = findings.sites.iter().filter(|site| site.is_in_test).map(|site| site.path.clone()).collect();
        tests.dedup();
        tests.truncate(3);
    }
    let is_unheard_of = targets.is_empty() && findings.sites.is_empty();
    let nearest = is_unheard_of
        .then(|| sources.graph(|database| identifiers::nearest(database, name, NEAREST_NAMES)).ok());
    let listing = Listing {
        name,
        defined: &defined,
        unlisted_namesakes,
        findings: &findings,
        tests: &tests,
        nearest: &nearest.flatten().unwrap_or_default(),
    };
    let mut answer = Answer::new(String::new(), caveats, origin);
    answer.text += &listing.within(MAX_CHARACTERS.saturating_sub(answer.text.chars().count()));
    let paths: BTreeSet<_> = findings.sites.iter().map(|site| &site.path).collect();
    let (size, took) = (answer.text.len() as f64 / 1024.0, origin.began.elapsed().as_secs_f64());
    answer.details.summary = format!(
        "{size:.1} KB · {took:.1} s · {} in {}",
        count(findings.sites.len(), "use"),
        count(paths.len(), "file")
    );
    answer
}

fn is_in(path: &str, given: &str) -> bool {
    let given = given.replace('\\', "/");
    let given = given.trim_start_matches(['@', '.', '/']).trim_end_matches('/');
    format!("/{path}/").contains(&format!("/{given}/")) || given.ends_with(&format!("/{path}"))
}

/// Those outside tests first.
fn definitions(sources: &Sources, name: &str) -> Vec<(Target, Defined)> {
    let nodes = sources.graph(|graph| graph.nodes_named(name)).unwrap_or_default();
    let paths: BTreeSet<&str> =
        nodes.iter().map(|node| node.file.as_str()).chain(sources.changed()).collect();
    let read = |path| defined_in(sources, path, name, &nodes);
    let mut found: Vec<_> = paths.into_iter().take_while(|_| sources.has_time()).flat_map(read).collect();
    if found.is_empty() || !sources.is_graph_whole() {
        found = sources.below("").take_while(|_| sources.has_time()).flat_map(read).collect();
    }
    found.sort_by_key(|(target, _)| syntax::is_test(&target.key.path));
    found.dedup_by(|a, b| a.0.key == b.0.key);
    found
}

fn defined_in(sources: &Sources, path: &str, name: &str, nodes: &[Node]) -> Vec<(Target, Defined)> {
    let Some(text) = sources.text(path).filter(|text| has_word(text, name)) else { return Vec::new() };
    let entry = |target: Target, line, text: &str| {
        let text = one_line(&text.trim().chars().take(160).collect::<String>());
        let defined = Defined { name: target.key.full_name(), path: path.into(), line, text };
        (target, defined)
    };
    if Language::of(path).is_none() {
        let confirmed = |node: &Node| {
            let from_its_line = text.lines().zip(1..).skip((node.line as usize).saturating_sub(1));
            // Its attributes may come first.
            let (text, line) = from_its_line.take(5).find(|(text, _)| has_word(text, name))?;
            let key = Key { path: path.into(), owner: node.owner.clone(), name: name.into() };
            Some(entry(Target { key, symbol: None }, line, text))
        };
        return nodes.iter().filter(|node| node.file == path).filter_map(confirmed).collect();
    }
    let Some(file) = sources.file_with_text(path, text) else { return Vec::new() };
    let tokens = &file.source.tokens;
    let is_meant = |it: &&syntax::Definition| {
        it.name == name && !it.is_local && (it.kind != Kind::Constructor || it.owner.as_deref() != Some(name))
    };
    let definitions = file.source.definitions.iter().filter(is_meant);
    definitions
        .map(|it| {
            entry(Target::of(Symbol::new(&file, it)), tokens.line(it.at), tokens.line_around(it.at, 120))
        })
        .collect()
}
