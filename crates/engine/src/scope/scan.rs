//! The search for indexed projects below a folder.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use codegraph::{Environment, Index, is_skipped};

/// Reaches `host/owner/repo` and `packages/group/name`.
const MAX_DEPTH: usize = 3;

/// Nearest first, so that running out of time loses only the deepest.
pub fn below(top: &Path, environment: &Environment, budget: Duration) -> Vec<Index> {
    let started = Instant::now();
    let max_depth = if environment.is_too_broad(top) { 1 } else { MAX_DEPTH };
    let mut found = Vec::new();
    let mut queue = VecDeque::from([(top.to_path_buf(), 1)]);
    while let Some((folder, depth)) = queue.pop_front().filter(|_| started.elapsed() < budget) {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.take_while(|_| started.elapsed() < budget) {
            if is_skipped(&entry.file_name()) || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                continue;
            }
            let index = Index::at(&entry.path(), environment);
            if index.exists() {
                found.push(index);
            } else if depth < max_depth {
                queue.push_back((entry.path(), depth + 1));
            }
        }
    }
    found.sort_by(|a, b| a.root.cmp(&b.root));
    found
}
