//! In a language that is not parsed, a lost name is told from single lines, and its uses are found as text.

use std::collections::BTreeSet;

use super::report::{Break, Cause};
use crate::coverage::Coverage;
use crate::languages::other::glance;
use crate::layout::{FileId, extension};
use crate::references::{Search, sites};
use crate::resolve::Resolver;

fn names_in(text: &str) -> BTreeSet<&str> {
    glance(&text.lines().collect::<Vec<_>>()).into_iter().map(|it| it.name).collect()
}

pub fn lost_names(r: &Resolver, file: FileId, before: &str, coverage: &mut Coverage) -> Vec<Break> {
    let after = r.workspace.read(file).unwrap_or_default();
    let of_its_language =
        |files: &mut Vec<FileId>| files.retain(|&it| extension(r.path(it)) == extension(r.path(file)));
    let mut breaks = Vec::new();
    for name in names_in(before).difference(&names_in(&after)) {
        let search = Search::among(r, name, &[], &of_its_language);
        breaks.push(Break {
            name: (*name).into(),
            cause: Cause::Removed,
            origins: vec![r.path(file).into()],
            sites: sites(r, &search.hits),
            faint_files: Vec::new(),
        });
        coverage.merge(search.coverage);
        coverage.merge(r.workspace.unsearched());
    }
    breaks.retain(|it| !it.sites.is_empty());
    breaks
}
