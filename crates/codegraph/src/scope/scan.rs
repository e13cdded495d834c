//! The search for indexed projects below a folder.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use system::Environment;

use crate::coverage::is_dependency_or_output;

/// Reaches `host/owner/repo` and `packages/group/name`.
const MAX_DEPTH: usize = 3;

/// Nearest first, so that running out of time loses only the deepest.
pub fn below<T>(
    top: &Path,
    environment: &Environment,
    budget: Duration,
    project_at: impl Fn(&Path) -> Option<T>,
) -> Vec<T> {
    let started = Instant::now();
    let max_depth = if environment.is_too_broad(top) { 1 } else { MAX_DEPTH };
    let mut found = Vec::new();
    let mut queue = VecDeque::from([(top.to_path_buf(), 1)]);
    while let Some((folder, depth)) = queue.pop_front().filter(|_| started.elapsed() < budget) {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.take_while(|_| started.elapsed() < budget) {
            if is_skipped(&entry.file_name().to_string_lossy())
                || !entry.file_type().is_ok_and(|kind| kind.is_dir())
            {
                continue;
            }
            if let Some(project) = project_at(&entry.path()) {
                found.push((entry.path(), project));
            } else if depth < max_depth {
                queue.push_back((entry.path(), depth + 1));
            }
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.into_iter().map(|(_, project)| project).collect()
}

fn is_skipped(name: &str) -> bool {
    name.starts_with('.') || name == "site-packages" || is_dependency_or_output(name)
}
