//! What can be told of a file without a grammar.

mod commands;
mod glance;

pub use commands::runs_tests;
pub use glance::{Glimpse, glance};

use crate::layout::{extension, file_name, folder, stem};
use crate::words::is_among;

const PROSE_AND_DATA: &str = "md markdown rst txt adoc po pot mo lock sum map svg csv tsv log snap patch diff png jpg \
    jpeg gif ico webp avif pdf woff woff2 ttf otf eot zip gz tgz xz bz2 jar class o a so dll exe wasm mp3 mp4 webm db \
    sqlite pyc css scss less geojson";
/// They use code by name, though in no language that we parse.
const TEMPLATES: &str = "html htm jinja jinja2 j2 twig erb hbs ejs njk liquid razor cshtml xaml jsp tmpl mdx";
const SOURCE: &str =
    "rb php swift scala dart lua ex exs erl hs ml clj r jl m mm pl pm zig nim fs groovy pas sol astro cu";

pub fn is_prose_or_data(path: &str) -> bool {
    let name = file_name(path);
    is_among(PROSE_AND_DATA, &extension(path).to_ascii_lowercase())
        || name.contains("-lock.")
        || is_among("LICENSE COPYING NOTICE AUTHORS README CHANGELOG CHANGES NEWS PKG-INFO", name)
}

/// Prose and styles: no code is in them, but a text that is looked for may be.
pub fn is_document(path: &str) -> bool {
    is_among("md markdown rst txt adoc", &extension(path).to_ascii_lowercase()) || is_style(path)
}

pub fn is_style(path: &str) -> bool {
    is_among("css scss less", extension(path))
}

/// No code, and yet scripts import it. All that is checked of it is that it is there.
pub fn is_asset(path: &str) -> bool {
    is_style(path) || is_among("json sass svg png jpg jpeg gif webp avif wasm", extension(path))
}

/// A document about earlier releases, which keeps the names that things had then.
pub fn is_history(path: &str) -> bool {
    let is_of_history = |name: &str| {
        is_among(
            "changelog changes history news releases release-notes whatsnew .changeset",
            &name.to_ascii_lowercase(),
        )
    };
    is_of_history(stem(path)) || folder(path).split('/').any(is_of_history)
}

/// People write it, so it is text however large it is. Another large file that is not code is data.
pub fn is_written_by_hand(path: &str) -> bool {
    is_document(path) || is_template(path) || extension(path) == "ipynb"
}

/// Prose, and the files of git, editors and CI. No test depends on one, unless some code names it.
pub fn is_never_run(path: &str) -> bool {
    let name = file_name(path);
    let is_prose = is_among("md markdown rst adoc", &extension(path).to_ascii_lowercase())
        || is_among("LICENSE COPYING NOTICE AUTHORS README CHANGELOG CHANGES NEWS CODEOWNERS", stem(path))
        || is_among(".gitignore .gitattributes .editorconfig .mailmap .gitlab-ci.yml", name);
    let is_for_tools = folder(path).split('/').any(|it| is_among(".github .vscode .idea .changeset", it));
    (is_prose || is_for_tools) && !is_among_tests(path)
}

/// By its path alone: a mock, or a file that only declares what another defines.
pub fn is_stand_in(path: &str) -> bool {
    let has_word = |word| path.to_ascii_lowercase().split(['/', '.', '_', '-']).any(|part| part == word);
    path.ends_with(".d.ts")
        || path.ends_with(".pyi")
        || ["mock", "mocks", "stub", "stubs"].into_iter().any(has_word)
}

/// By how a line begins, in any language.
pub fn is_comment(line: &str) -> bool {
    ["//", "/*", "*", "#", "--"].iter().any(|mark| line.trim_start().starts_with(mark))
}

pub fn is_template(path: &str) -> bool {
    is_among(TEMPLATES, extension(path))
}

/// In a programming language that is not parsed.
pub fn is_source(path: &str) -> bool {
    is_among(SOURCE, extension(path))
}

/// By its path alone: code that tests or tools read as data, and that may be wrong on purpose.
pub fn is_fixture(path: &str) -> bool {
    let folders = "fixtures fixture __fixtures__ __testfixtures__ testdata test_data test-data __snapshots__ roots template templates";
    folder(path).split('/').any(|it| is_among(folders, it)) || path.contains("{{")
}

/// By its path alone: a test, or something that serves tests.
pub fn is_among_tests(path: &str) -> bool {
    let name = file_name(path).rsplit_once('.').map_or(path, |it| it.0);
    folder(path).split('/').any(|it| is_among("test tests __tests__ __mocks__ spec specs testdata e2e", it))
        || is_named_as_test(path)
        || name == "conftest"
}

pub fn is_named_as_test(path: &str) -> bool {
    let name = file_name(path).rsplit_once('.').map_or(path, |it| it.0);
    let mut parts = name.split(['.', '_', '-']);
    let (first, last) = (parts.next(), parts.next_back());
    is_among("test tests", first.unwrap_or_default())
        || is_among("test tests spec unittest", last.unwrap_or_default())
        || ["Test", "Tests", "Spec"].iter().any(|it| name.ends_with(it))
}
