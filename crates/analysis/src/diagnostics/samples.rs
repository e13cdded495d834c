//! Code that is there to be read or to be analysed, and is not meant to run: a linter's examples, a manual's snippets.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::find::diagnostics;
use super::proof::Prover;
use super::selection::Selection;
use crate::languages::other::is_named_as_test;
use crate::layout::{FileId, folder, nearness};
use crate::references::Verdict;
use crate::resolve::Resolver;
use crate::span::Span;
use crate::words::is_among;

const FOLDERS: &str = "test tests testing __tests__ doc docs example examples sample samples";
/// So many of the nearest files are looked at.
const MAX_NEIGHBOURS: usize = 24;
/// One broken file may be a mistake that nobody has noticed.
const LEAST_BROKEN: usize = 2;

/// Whether a file that no runner takes for a test is in a folder where other such files are broken, and stay so.
pub fn is_among_broken_samples(r: &Resolver, file: FileId) -> bool {
    let path = r.path(file);
    let Some(depth) = folder(path).split('/').position(|it| is_among(FOLDERS, it)) else { return false };
    let home = path.split('/').take(depth + 1).collect::<Vec<_>>().join("/");
    let is_sample =
        |it: FileId| r.language(it).family == r.language(file).family && !is_named_as_test(r.path(it));
    let mut neighbours: Vec<_> = r.layout().under(&home).filter(|&it| is_sample(it)).collect();
    neighbours.sort_by_key(|&it| (Reverse(nearness(r.path(it), path)), it));
    let broken = neighbours.into_iter().take(MAX_NEIGHBOURS).filter(|&it| is_broken(r, it));
    is_sample(file) && broken.take(LEAST_BROKEN).count() == LEAST_BROKEN
}

fn is_broken(r: &Resolver, file: FileId) -> bool {
    let (prover, whole) = (Prover::of(r, file), Span::new(0, r.outline(file).source().len()));
    let selection = Selection { spans: &[whole], names: &BTreeSet::new() };
    let found = diagnostics(r, file, &selection, &prover.inspection.unbound);
    found.iter().any(|it| prover.prove(it).is_some_and(|it| it.0 == Verdict::Sure))
}
