//! What Jest, Vitest, Mocha and their like run.

use std::sync::LazyLock;

use globset::GlobSet;

use super::reader::{TYPESCRIPT, key_of};
use crate::languages::patterns::any_of;
use crate::layout::{Layout, Listing, extension, file_name, folder, folders_above, inside, stem};
use crate::span::Span;
use crate::tree::{Fragment, Node, Tree};
use crate::words::{is_among, occurrences};

struct Settings {
    folder: String,
    included: Option<GlobSet>,
    excluded: GlobSet,
}

struct Runners(Vec<Settings>);

/// `?(a|b)` and its relatives, as `{a,b,}`.
fn as_glob(pattern: &str) -> String {
    let mut glob =
        pattern.trim_start_matches("<rootDir>").trim_start_matches("./").trim_start_matches('/').to_owned();
    while let Some((start, end)) =
        glob.find('(').and_then(|start| Some((start, start + glob[start..].find(')')?)))
    {
        let sign = glob[..start].chars().next_back().filter(|it| "?+@*".contains(*it));
        let or_nothing = if matches!(sign, Some('?' | '*')) { "," } else { "" };
        let choices = format!("{{{}{or_nothing}}}", glob[start + 1..end].replace('|', ","));
        glob.replace_range(start - usize::from(sign.is_some())..=end, &choices);
    }
    glob
}

/// The settings are read, never run: a list that is computed leaves the runner's default in force.
fn settings_in(path: &str, text: &str) -> Option<Settings> {
    let (before, after) = if matches!(extension(path), "json" | "jsonc") { ("(", ")") } else { ("", "") };
    let fragment = Fragment { before, span: Span::new(0, text.len()), text, after };
    let tree = Tree::parse(LazyLock::force(&TYPESCRIPT), text, &fragment, &|| false)?;
    let key = |pair: Node| key_of(pair.field("key")).of(text);
    let (mut included, mut excluded, mut is_computed) = (Vec::new(), Vec::new(), false);
    for pair in tree.root().descendants().filter(|it| it.is("pair")) {
        let value = pair.field("value");
        let items: Vec<_> = if value.is("array") { value.children().collect() } else { vec![value] };
        let strings = items.iter().filter(|it| it.is("string")).map(|&it| key_of(it).of(text));
        match (key(pair.parent().parent()), key(pair)) {
            (_, "testMatch" | "spec") | ("test", "include") | ("ava", "files") => {
                is_computed |= !items.iter().all(|it| it.is("string"));
                for pattern in strings {
                    match pattern.strip_prefix('!') {
                        Some(pattern) => excluded.push(as_glob(pattern)),
                        None => included.extend([as_glob(pattern), format!("{}/*", as_glob(pattern))]),
                    }
                }
            }
            ("test", "exclude") => excluded.extend(strings.map(as_glob)),
            (_, "testPathIgnorePatterns") => {
                excluded.extend(strings.map(|it| format!("**/{}/**", as_glob(it).trim_end_matches('/'))));
            }
            _ => {}
        }
    }
    let included = (!included.is_empty() && !is_computed).then(|| any_of(included));
    (included.is_some() || !excluded.is_empty()).then(|| Settings {
        folder: folder(path).into(),
        included,
        excluded: any_of(excluded),
    })
}

fn runners(listing: &Listing) -> Runners {
    let is_settings = |path: &&str| {
        let name = file_name(path);
        name == "package.json"
            || stem(path) == "mocharc"
            || (is_among("jest vitest vite playwright", stem(path)) && name.contains(".config."))
    };
    let read = |path| {
        let text = listing.read(path).filter(|text| {
            ["test", "spec", "ava"].iter().any(|it| text.contains(it)) && text.len() < 1 << 16
        })?;
        let mut settings = settings_in(path, &text)?;
        // A runner may be pointed at compiled copies, which are not among the project's files.
        let own = || {
            listing.under(&settings.folder).filter_map(|file| inside(&settings.folder, listing.path(file)))
        };
        settings.included = settings.included.take().filter(|it| own().any(|path| it.is_match(path)));
        Some(settings)
    };
    Runners(listing.all_paths().filter(is_settings).filter_map(read).collect())
}

pub fn is_test(layout: &Layout, path: &str) -> bool {
    let runners = layout.derived(runners);
    let nearest = folders_above(path).find(|above| runners.0.iter().any(|it| it.folder == *above));
    let mut settings = runners.0.iter().filter(|it| Some(it.folder.as_str()) == nearest).peekable();
    let relative = inside(nearest.unwrap_or_default(), path).unwrap_or(path);
    let is_named = file_name(path)
        .split(['.', '_', '-'])
        .rev()
        .nth(1)
        .is_some_and(|it| is_among("test spec cy e2e", it));
    let declares_tests = || {
        let text = layout.read(path).unwrap_or_default();
        let is_called = |name: &str| {
            occurrences(&text, name).any(|at| {
                text[at as usize + name.len()..].starts_with(['(', '.'])
                    && !text[..at as usize].ends_with('.')
            })
        };
        // A plain script among the tests is one, unless it is there for others to import.
        ["describe", "it", "test", "suite"].into_iter().any(is_called)
            || text.contains("ester.run(")
            || (is_among("test tests", file_name(folder(path)))
                && !text.contains("export")
                && !path.contains("setup"))
    };
    let is_among_tests = || folder(path).split('/').any(|it| is_among("test tests __tests__ spec", it));
    let by_default = || {
        (is_named && file_name(path).matches('.').count() > 1)
            || ((is_named || is_among_tests()) && declares_tests())
    };
    let runs = |it: &Settings| {
        !it.excluded.is_match(relative)
            && it
                .included
                .as_ref()
                .map_or_else(by_default, |it| it.is_match(relative) && (is_named || declares_tests()))
    };
    let is_type_test = path.contains(".d.") || path.contains("-d.");
    !is_type_test && if settings.peek().is_none() { by_default() } else { settings.any(runs) }
}

/// A manual mock runs in the tests that mock the module beside its folder.
pub fn mocked_module(path: &str) -> Option<String> {
    path.contains("__mocks__/").then(|| path.replace("__mocks__/", ""))
}
