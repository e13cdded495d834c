use std::collections::BTreeSet;

use analysis::{Coverage, Gap};
use text::{count, list_at_most, one_line};

/// A sentence for each thing that an answer does not cover. `shown` gives a path as its reader takes it.
pub fn gaps_in_words(coverage: &Coverage, named_files: usize, shown: impl Fn(&str) -> String) -> Vec<String> {
    let sentence = |(gap, paths): (&Gap, &BTreeSet<String>)| {
        let is_short = |path: &String| path.chars().count() <= 100;
        let named =
            |path: &String| match coverage.syntax_errors.get(path).filter(|_| *gap == Gap::HalfWritten) {
                Some((line, message)) => format!("{}:{line} ({:.70})", shown(path), one_line(message)),
                None => shown(path),
            };
        let names: Vec<_> = paths.iter().map(named).collect();
        let files = if paths.iter().take(named_files).all(is_short) && names.len() <= 4 * named_files {
            list_at_most(&names, named_files)
        } else {
            count(names.len(), "file")
        };
        match gap {
            Gap::NotSearched => format!("Time ran out, so not searched: {files}."),
            Gap::NotJudged => format!("Time ran out, so searched as text only: {files}."),
            Gap::TooLarge => format!("Too large, so not searched: {files}."),
            Gap::NotParsed => {
                format!("Too large or too deeply nested to parse, so not fully checked: {files}.")
            }
            Gap::Unreadable => format!("Unreadable, so not searched: {files}."),
            Gap::OtherLanguage => {
                format!("The language of {files} is not parsed, so only lost names were looked for.")
            }
            Gap::NotCompared => format!("Time ran out, so the changes in {files} were not checked."),
            Gap::NoEarlierText => {
                format!("The earlier text of {files} is not known, so the changes there were not checked.")
            }
            Gap::NotCode => format!("Not the project's own source code, so not checked: {files}."),
            Gap::NotCheckedOut => format!("Not checked out, so not searched: {files}."),
            Gap::Installed => format!("Installed packages, so not searched: {files}."),
            Gap::Filtered => format!("Stored through LFS or another filter, so not compared: {files}."),
            Gap::NotUtf8 => format!("Changed only in bytes that are not UTF-8, so not compared: {files}."),
            Gap::Misread => {
                format!("A new part of {files} could not be parsed, so that part was not checked.")
            }
            Gap::HalfWritten => {
                format!("A new syntax error is in {files}, so what the change breaks was not checked.")
            }
        }
    };
    let mut sentences: Vec<_> = coverage.gaps.iter().map(sentence).collect();
    if coverage.is_cut_short && !coverage.gaps.keys().any(is_for_time) {
        sentences.push("Time ran out, so there may be more.".into());
    }
    sentences
}

fn is_for_time(gap: &Gap) -> bool {
    matches!(gap, Gap::NotSearched | Gap::NotJudged | Gap::NotCompared)
}

/// Nothing may be said to be absent after such a search.
pub fn has_run_out_of_time(coverage: &Coverage) -> bool {
    coverage.is_cut_short || coverage.gaps.keys().any(is_for_time)
}

/// Whether something was left out that a second try, or a mended file, could cover, or a changed file was not
/// judged at all. The other gaps are limits.
pub fn is_unfinished(coverage: &Coverage) -> bool {
    let is_limit = |gap: &Gap| {
        matches!(
            gap,
            Gap::TooLarge
                | Gap::NotParsed
                | Gap::OtherLanguage
                | Gap::NotCode
                | Gap::NotCheckedOut
                | Gap::Installed
                | Gap::Filtered
                | Gap::NotUtf8
                | Gap::Misread
        )
    };
    coverage.is_cut_short || !coverage.unjudged.is_empty() || !coverage.gaps.keys().all(is_limit)
}
