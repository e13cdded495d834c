//! What a test's path and words say of it, without parsing.

use crate::languages::other::{is_among_tests, is_named_as_test};
use crate::layout::{FileId, Listing, file_name, folder, stem};
use crate::resolve::Resolver;
use crate::vocabulary::Key;
use crate::words::is_among;

/// A file's name without what marks it as a test, and without case or separators.
pub fn subject(path: &str) -> String {
    let name = if is_among("index mod __init__ tests test main lib", stem(path)) {
        file_name(folder(path))
    } else {
        stem(path)
    };
    let name = name.to_lowercase().replace(['_', '-'], "");
    name.trim_start_matches("test")
        .trim_end_matches("tests")
        .trim_end_matches("test")
        .trim_end_matches("spec")
        .trim_end_matches('s')
        .into()
}

/// Whether a test's subject is a symbol, whose name may have a short prefix.
pub fn is_about(subject: &str, name: &str) -> bool {
    let name = name.bytes().filter(u8::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase());
    let count = name.clone().count();
    subject.len() > 2
        && (subject.len()..=subject.len() + 4).contains(&count)
        && name.skip(count - subject.len()).eq(subject.bytes())
}

/// The files that are among the tests by their paths, each with its subject and whether it is named as a test.
pub struct TestPaths(Vec<(FileId, String, bool)>);

impl TestPaths {
    pub fn of(listing: &Listing) -> Self {
        let paths =
            listing.under("").map(|file| (file, listing.path(file))).filter(|it| is_among_tests(it.1));
        Self(paths.map(|(file, path)| (file, subject(path), is_named_as_test(path))).collect())
    }

    pub fn all(&self) -> Vec<FileId> {
        self.0.iter().map(|it| it.0).collect()
    }

    pub fn named(&self) -> impl Iterator<Item = (FileId, &str)> {
        self.0.iter().filter(|it| it.2).map(|it| (it.0, it.1.as_str()))
    }

    pub fn named_like(&self, r: &Resolver, subjects: &[String]) -> Vec<FileId> {
        let is_like = |it: &&(FileId, String, bool)| {
            subjects.iter().any(|ours| likeness(r.path(it.0), &it.1, ours) > 0.0)
        };
        self.0.iter().filter(is_like).map(|it| it.0).collect()
    }
}

/// How much a test's subject, or a folder of its path, is like that of a file.
fn likeness(test: &str, theirs: &str, ours: &str) -> f32 {
    let names_it = |name: &str| name.len() >= ours.len() && name.replace(['_', '-'], "").contains(ours);
    match () {
        () if ours.is_empty() || theirs.is_empty() => 0.0,
        () if ours == theirs => 0.6,
        () if ours.len() <= 3 => 0.0,
        () if theirs.contains(ours) || (theirs.len() > 3 && ours.contains(theirs)) => 0.3,
        () if folder(test).split('/').any(names_it) => 0.2,
        () => 0.0,
    }
}

/// From 0 to 1: how much a test's path says that it is about a file.
pub fn kinship(test: &str, source: &str) -> f32 {
    let named = likeness(test, &subject(test), &subject(source));
    let folders =
        |path| folder(path).split('/').filter(|it| !is_among("src lib main test tests __tests__ spec", it));
    let shared = folders(source)
        .filter(|it| folders(test).any(|other| other.trim_end_matches("_tests") == *it))
        .count();
    let all = folders(source).count().max(folders(test).count());
    named + 0.4 * if all == 0 { 1.0 } else { (shared as f32 / all as f32).min(1.0) }
}

/// Whether a file holds the name of another file's module.
pub fn names_module(r: &Resolver, file: FileId, module: FileId) -> bool {
    let spellings = (r.language(module).spellings)(r.layout(), r.path(module));
    spellings.iter().take(2).any(|it| r.may_have(file, Key::name(it)))
}
