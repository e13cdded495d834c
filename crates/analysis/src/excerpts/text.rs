//! The lines that hold a text as it is. It is never split into words.

use parking_lot::Mutex;

use super::found::Matches;
use crate::coverage::{Coverage, Gap};
use crate::languages::is_code;
use crate::languages::other::is_among_tests;
use crate::project::Workspace;
use crate::references::{Role, Site, Verdict, line_around};
use crate::span::Lines;
use crate::threads::in_parallel;
use crate::vocabulary::Key;
use crate::words::{occurrences, words};

/// So that one file does not take all the room.
const LINES_OF_A_FILE: usize = 12;

/// Source comes first, then tests. Docs and data are only counted, unless no code has it.
/// Where the text stands whole, it is not sought inside longer words.
pub fn matches(
    workspace: &Workspace,
    text: &str,
    most: usize,
    only_whole: bool,
    coverage: &mut Coverage,
) -> Matches {
    let mut files = holders(workspace, text, true, coverage);
    if files.is_empty() && !only_whole {
        files = holders(workspace, text, false, coverage);
    }
    files.sort_by_cached_key(|sites| {
        (!is_code(&sites[0].path), is_among_tests(&sites[0].path), sites[0].path.clone())
    });
    let (mut found, each) = (Matches::default(), LINES_OF_A_FILE.max(most / files.len().max(1)));
    let is_in_code = files.first().is_some_and(|sites| is_code(&sites[0].path));
    for mut sites in files {
        let path = sites[0].path.clone();
        let room = if is_in_code && !is_code(&path) { 0 } else { each.min(most - found.sites.len()) };
        let rest = sites.split_off(room.min(sites.len()));
        found.others.extend((!rest.is_empty()).then_some((path, rest.len())));
        found.sites.extend(sites);
    }
    found
}

/// As `path:line`.
pub fn first_place_of(workspace: &Workspace, word: &str) -> Option<String> {
    let found = matches(workspace, word, 1, true, &mut Coverage::default());
    found.sites.first().map(|site| format!("{}:{}", site.path, site.line))
}

fn holders(workspace: &Workspace, text: &str, is_whole: bool, coverage: &mut Coverage) -> Vec<Vec<Site>> {
    let mut sure_words: Vec<_> = words(text).collect();
    if !is_whole {
        sure_words = sure_words.get(1..sure_words.len().saturating_sub(1)).unwrap_or_default().into();
    }
    let files = workspace
        .layout
        .under("")
        .filter(|&file| sure_words.iter().all(|it| workspace.has(file, Key::word(it))));
    let mut paths: Vec<_> =
        files.map(|file| workspace.path(file).to_string()).chain(workspace.documents()).collect();
    paths.sort_unstable();
    paths.dedup();
    let (found, missed) = (Mutex::new(Vec::new()), Mutex::new(Coverage::default()));
    in_parallel(&paths, |path| match workspace.has_time().then(|| workspace.read_path(path)) {
        Some(Ok(content)) => {
            found.lock().extend(Some(sites_in(path, &content, text, is_whole)).filter(|it| !it.is_empty()))
        }
        Some(Err(gap)) => gap.into_iter().for_each(|gap| missed.lock().add(gap, path)),
        None => missed.lock().add(Gap::NotSearched, path),
    });
    coverage.merge(missed.into_inner());
    found.into_inner()
}

fn sites_in(path: &str, content: &str, text: &str, is_whole: bool) -> Vec<Site> {
    let anywhere = memchr::memmem::find_iter(content.as_bytes(), text).map(|at| at as u32);
    let offsets: Vec<_> = if is_whole { occurrences(content, text).collect() } else { anywhere.collect() };
    if offsets.is_empty() {
        return Vec::new();
    }
    let lines = Lines::of(content);
    let mut places: Vec<_> = offsets.into_iter().map(|at| (lines.number(at), at)).collect();
    places.dedup_by_key(|(line, _)| *line);
    let site = |(line, at)| Site {
        path: path.into(),
        line,
        column: lines.column(at),
        text: line_around(content, lines.span(line), at),
        within: None,
        verdict: Verdict::Possible,
        role: Role::Text,
        target: 0,
        receiver: None,
        is_weak: false,
    };
    places.into_iter().map(site).collect()
}
