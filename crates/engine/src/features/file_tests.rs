//! The tests that are likely to run a whole file.

use std::time::{Duration, Instant};

use codegraph::Environment;
use codegraph::database::ReadResult;
use syntax::is_test;

use crate::projects::Project;
use crate::usage::{Key, Reach, Resolver, Sources, Symbol, Target, likely_tests, may_hold_tests, search};

const TIME_LIMIT: Duration = Duration::from_secs(3);
const REACH: Reach = Reach(24 << 20);
/// A file's first functions stand for the rest.
const MOST_FUNCTIONS: usize = 40;

/// For each path, the best first.
pub fn find(project: &Project, paths: &[String], environment: &Environment) -> ReadResult<Vec<Vec<String>>> {
    Sources::read(project, environment, Instant::now() + TIME_LIMIT, |sources| {
        paths.iter().map(|path| of_file(sources, path)).collect()
    })
}

fn of_file(sources: &Sources, path: &str) -> Vec<String> {
    if is_test(path) {
        return vec![path.into()];
    }
    let Some(file) = sources.file(path) else { return Vec::new() };
    let named =
        file.source.definitions.iter().filter(|it| !it.is_local && (it.is_callable() || it.owner.is_none()));
    let targets: Vec<_> = named.take(MOST_FUNCTIONS).map(|it| Target::of(Symbol::new(&file, it))).collect();
    let resolver = Resolver::new(sources, vec![path.into()], Vec::new());
    let sites = search(&resolver, &targets, None, REACH, may_hold_tests).sites;
    likely_tests(sources, &targets.iter().map(|target| &target.key).collect::<Vec<&Key>>(), &sites)
}
