//! What stands one step from a definition: its users, and its calls of others.

use super::names::Candidate;
use super::page::Page;
use crate::layout::FileId;
use crate::references::{Role, Search, Site, Verdict, sites};
use crate::resolve::Resolver;
use crate::span::Lines;
use crate::vocabulary::Key;
use crate::words::occurrences;

/// With more, a line that names them would say little, and would cost more than the definition.
const MAX_USERS: usize = 4;
const MAX_FILES_WITH_THE_NAME: usize = 4;
const MAX_PLACES_WITH_THE_NAME: usize = 12;
/// Of the files besides the largest, which may well be the definition's own.
const MAX_BYTES_WITH_THE_NAME: usize = 96 << 10;

/// The files that hold a name, if by their text it may have few users and they are quick to parse.
pub fn files_of_rare(r: &Resolver, name: &str) -> Option<Vec<FileId>> {
    let files = Some(r.files_with(Key::name(name))).filter(|it| it.len() <= MAX_FILES_WITH_THE_NAME)?;
    let texts: Vec<_> = files.iter().filter_map(|&file| r.workspace.read(file).ok()).collect();
    let places: usize = texts.iter().map(|text| occurrences(text, name).count()).sum();
    let bytes = texts.iter().map(String::len).sum::<usize>() - texts.iter().map(String::len).max()?;
    (places <= MAX_PLACES_WITH_THE_NAME && bytes <= MAX_BYTES_WITH_THE_NAME).then_some(files)
}

/// One site for each sure user, and the number of places that are only possible. Nothing unless there are few.
pub fn users(r: &Resolver, it: &Candidate) -> (Vec<Site>, usize) {
    let is_rare = files_of_rare(r, &it.defined.name).is_some();
    let Some(symbol) = it.symbol.filter(|_| is_rare && r.workspace.has_time()) else {
        return (Vec::new(), 0);
    };
    let targets = [symbol];
    let search = Search::everywhere(r, &it.defined.name, &targets);
    let is_own = |site: &Site| {
        site.path == it.defined.path && (it.defined.first_line..=it.defined.last_line).contains(&site.line)
    };
    let is_use = |site: &Site| {
        matches!(site.role, Role::Call | Role::Read | Role::Write | Role::Text) && !is_own(site)
    };
    let (mut sure, possible): (Vec<_>, Vec<_>) =
        sites(r, &search.hits).into_iter().filter(is_use).partition(|site| site.verdict == Verdict::Sure);
    sure.dedup_by(|a, b| a.path == b.path && a.within == b.within);
    if sure.len() > MAX_USERS || !search.coverage.is_whole() {
        (Vec::new(), 0)
    } else {
        (sure, possible.len())
    }
}

/// The lines of `caller` that may call one of `callees`, which share a name.
pub fn calls(r: &Resolver, page: &Page, caller: &Candidate, callees: &[Candidate]) -> Vec<u32> {
    let Some(name) = callees.first().map(|it| it.defined.name.as_str()) else { return Vec::new() };
    if caller.symbol.is_none() {
        let holds_it = |(_, line): &(u32, &str)| occurrences(line, name).next().is_some();
        return page.lines_with_code(&caller.defined).filter(holds_it).map(|it| it.0).collect();
    }
    let targets: Vec<_> = callees.iter().filter_map(|it| it.symbol).collect();
    let is_near = |file: &FileId| *file == caller.file || targets.iter().any(|it| it.file == *file);
    let only_near = |files: &mut Vec<FileId>| files.retain(is_near);
    let hits = Search::among(r, name, &targets, &only_near).hits;
    let lines = Lines::of(r.outline(caller.file).source());
    let calls = hits
        .iter()
        .filter(|hit| hit.file == caller.file && hit.role == Role::Call)
        .map(|hit| lines.number(hit.at));
    calls.filter(|line| (caller.defined.first_line..=caller.defined.last_line).contains(line)).collect()
}
