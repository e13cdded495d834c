//! The tests that are likely to run a whole file.

use analysis::{Seed, tests_of};

use crate::code::Errand;
use crate::projects::Project;

/// For each path, the best first. `None` where time ran out before any was found.
pub fn find(project: &Project, paths: &[String], errand: &Errand) -> Vec<Option<Vec<String>>> {
    errand.ask(project, |workspace| {
        let of_file = |path: &String| {
            Some(tests_of(workspace, &[Seed::of_file(path)]))
                .filter(|tests| !tests.is_empty() || workspace.has_time())
        };
        paths.iter().map(of_file).collect()
    })
}
