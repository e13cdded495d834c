//! What Jest, Vitest, Mocha and their like run.

use globset::GlobSet;
use serde_json::Value;

use super::settings::literals;
use crate::language::{Bound, Reach};
use crate::languages::patterns::any_of;
use crate::layout::{Layout, Listing, extension, file_name, folder, inside, join, stem};
use crate::words::{has_word, is_among, occurrences};

pub const REACH: Reach = Reach {
    bound: Bound::Imports,
    is_settings,
    loading_part,
    is_for_types,
    own_place_words: "__dirname import.meta",
    loads_by_name,
    program_words: "child_process execa worker_threads Worker playwright cypress cy puppeteer webdriverio",
    modules_in_string: |string| if string.starts_with('.') { vec![string] } else { Vec::new() },
    ..Reach::WHOLE_FAMILY
};

const RUNNERS: [&str; 7] = ["jest", "vitest", "playwright", "mocha", "ava", "cypress", "jasmine"];
/// With one of these keys, the patterns start from another folder, or are not the only ones.
const KEYS_THAT_MOVE_PATTERNS: &str =
    "projects workspace root rootDir roots dir testDir extends preset testRegex includeSource";
const KEYS_THAT_SELECT_FILES: &str = "coverage include exclude build testMatch testPathIgnorePatterns collectCoverageFrom \
    coveragePathIgnorePatterns";

struct Settings {
    folder: String,
    included: Option<GlobSet>,
    excluded: GlobSet,
    /// They are all that decides what is run here, so a file that they leave out is no test.
    is_sure: bool,
}

struct Runners(Vec<Settings>);

fn is_runner_settings(path: &str) -> bool {
    let name = file_name(path);
    let is_named =
        RUNNERS.contains(&stem(path).split('-').next().unwrap_or_default()) || stem(path) == "vite";
    name == "package.json"
        || stem(path) == "mocharc"
        || (is_named
            && (name.contains(".config.") || name.contains(".workspace.") || extension(path) == "json"))
}

fn is_settings(path: &str) -> bool {
    is_runner_settings(path)
        || is_among("package-lock.json pnpm-lock.yaml yarn.lock bun.lock bunfig.toml", file_name(path))
        || (is_among("tsconfig jsconfig babel babelrc swcrc karma", stem(path)) && !path.contains(".test."))
}

/// A manifest also names the package's entry points, and a compiler's settings its inputs. No test loads those unasked.
fn loading_part(path: &str, text: &str) -> Option<String> {
    match (stem(path), extension(path)) {
        ("package", _) => Some(for_tests_in_manifest(text)),
        ("tsconfig" | "jsconfig" | "package-lock" | "pnpm-lock" | "yarn", _) => Some(String::new()),
        (_, "js" | "mjs" | "cjs" | "ts" | "mts" | "cts" | "json") => {
            Some(literals(path, text, |key| is_among(KEYS_THAT_SELECT_FILES, key))?.strings.join("\n"))
        }
        _ => None,
    }
}

fn is_for_types(before: &str) -> bool {
    let statement = before.rsplit([';', '"', '\'']).nth(1).unwrap_or_default();
    let start =
        ["import", "export"].iter().filter_map(|keyword| occurrences(statement, keyword).last()).max();
    statement.trim_end().ends_with("from")
        && start.is_some_and(|at| {
            let mut words = statement[at as usize..].split_whitespace().skip(1);
            words.next() == Some("type") && words.next() != Some("from")
        })
}

fn for_tests_in_manifest(text: &str) -> String {
    let manifest: Value = serde_json::from_str(text).unwrap_or_default();
    let scripts =
        manifest["scripts"].as_object().into_iter().flatten().filter(|(name, _)| name.contains("test"));
    RUNNERS
        .iter()
        .map(|runner| &manifest[runner])
        .chain(scripts.map(|it| it.1))
        .map(|part| format!("{part}\n"))
        .collect()
}

fn loads_by_name(text: &str) -> bool {
    let is_computed = |name: &str| {
        occurrences(text, name).any(|at| {
            let argument = text[at as usize + name.len()..].strip_prefix('(').map(str::trim_start);
            argument.is_some_and(|it| !it.starts_with(['"', '\'', ')']))
        })
    };
    ["import", "require"].into_iter().any(is_computed)
        || text.contains("import.meta.glob")
        || text.contains("require.context")
}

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
    let Some(literals) = literals(path, text, |_| false) else {
        let unknown = Settings {
            folder: folder(path).into(),
            included: None,
            excluded: GlobSet::empty(),
            is_sure: false,
        };
        return Some(unknown);
    };
    let (mut included, mut excluded, mut is_computed) = (Vec::new(), Vec::new(), false);
    let mut is_sure = !literals.has_spread && !text.contains("mergeConfig");
    for property in &literals.properties {
        let (outer_key, key) = (property.outer_key.as_str(), property.key.as_str());
        let strings = property.strings.iter().map(String::as_str);
        let is_for_runner = file_name(path) != "package.json" || RUNNERS.contains(&outer_key);
        is_sure &= !(is_for_runner && is_among(KEYS_THAT_MOVE_PATTERNS, key));
        match (outer_key, key) {
            (_, "testMatch" | "spec") | ("test", "include") | ("ava", "files") => {
                is_computed |= property.is_computed;
                for pattern in strings {
                    match pattern.strip_prefix('!') {
                        Some(pattern) => excluded.push(as_glob(pattern)),
                        None => included.extend([as_glob(pattern), format!("{}/*", as_glob(pattern))]),
                    }
                }
            }
            ("test", "exclude") => excluded.extend(strings.map(as_glob)),
            (_, "testPathIgnorePatterns") => {
                let start = |it: &str| if it.starts_with("<rootDir>") { "" } else { "**/" };
                excluded.extend(
                    strings.map(|it| format!("{}{}/**", start(it), as_glob(it).trim_end_matches('/'))),
                );
            }
            _ => {}
        }
    }
    let included = (!included.is_empty() && !is_computed).then(|| any_of(included));
    let is_own_file = file_name(path) != "package.json" && stem(path) != "vite";
    (included.is_some() || !excluded.is_empty() || is_own_file).then(|| Settings {
        folder: folder(path).into(),
        included,
        excluded: any_of(excluded),
        is_sure,
    })
}

/// Whether a folder's manifest has tests run by other means than the settings at `path`.
fn has_other_runner(listing: &Listing, path: &str, text: &str) -> bool {
    let manifest = listing.read(&join(folder(path), "package.json")).unwrap_or_default();
    let scripts = for_tests_in_manifest(&manifest);
    let own = match stem(path) {
        "package" => {
            RUNNERS.into_iter().find(|it| text.contains(&format!("\"{it}\": {{"))).unwrap_or_default()
        }
        "vite" => "vitest",
        name => name.trim_end_matches("rc"),
    };
    // Playwright is seldom a project's only runner, and the other may need no settings.
    own == "playwright"
        || RUNNERS.iter().any(|it| *it != own && has_word(&manifest, it))
        || ["--test", "--config", "--project", "--dir", "--root", " -c "]
            .iter()
            .any(|it| scripts.contains(it))
}

fn runners(listing: &Listing) -> Runners {
    let read = |path: &str| {
        let text = listing.read(path).filter(|text| text.len() < 1 << 16)?;
        let mut settings = settings_in(path, &text)?;
        settings.is_sure &= !has_other_runner(listing, path, &text);
        // A runner may be pointed at compiled copies, which are not among the project's files.
        let own = || {
            listing.under(&settings.folder).filter_map(|file| inside(&settings.folder, listing.path(file)))
        };
        settings.included = settings.included.take().filter(|it| own().any(|path| it.is_match(path)));
        Some(settings)
    };
    Runners(listing.all_paths().filter(|path| is_runner_settings(path)).filter_map(read).collect())
}

pub fn is_test(layout: &Layout, path: &str) -> bool {
    let runners = layout.derived(runners);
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
    let runs = |settings: &Settings| {
        let relative = inside(&settings.folder, path).unwrap_or(path);
        let is_included = |patterns: &GlobSet| patterns.is_match(relative) && (is_named || declares_tests());
        let is_taken = !settings.excluded.is_match(relative)
            && settings.included.as_ref().map_or_else(by_default, is_included);
        is_taken || (!settings.is_sure && by_default())
    };
    // Any of the runners whose folder holds the file may run it.
    let mut above = runners.0.iter().filter(|it| inside(&it.folder, path).is_some()).peekable();
    let is_type_test = path.contains(".d.") || path.contains("-d.");
    !is_type_test && if above.peek().is_none() { by_default() } else { above.any(runs) }
}

/// A manual mock runs in the tests that mock the module beside its folder.
pub fn mocked_module(path: &str) -> Option<String> {
    path.contains("__mocks__/").then(|| path.replace("__mocks__/", ""))
}
