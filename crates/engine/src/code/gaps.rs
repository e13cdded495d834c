use std::collections::BTreeSet;

use analysis::{Coverage, Gap};
use text::{count, list_at_most};

/// A sentence for each thing that an answer does not cover. `shown` gives a path as its reader takes it.
pub fn gaps_in_words(coverage: &Coverage, named_files: usize, shown: impl Fn(&str) -> String) -> Vec<String> {
    let sentence = |(gap, paths): (&Gap, &BTreeSet<String>)| {
        let is_short = |path: &String| path.chars().count() <= 100;
        let names: Vec<_> = paths.iter().map(|path| shown(path)).collect();
        let files = if names.iter().take(named_files).all(is_short) && names.len() <= 4 * named_files {
            list_at_most(&names, named_files)
        } else {
            count(names.len(), "file")
        };
        match gap {
            Gap::NotSearched => format!("Time ran out, so not searched: {files}."),
            Gap::NotJudged => format!("Time ran out, so searched as text only: {files}."),
            Gap::TooLarge => format!("Too large, so not searched: {files}."),
            Gap::NotParsed => format!("Too large to parse, so not fully checked: {files}."),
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
            Gap::HalfWritten => {
                format!("A new syntax error is in {files}, so what the change breaks was not checked.")
            }
        }
    };
    let mut sentences: Vec<_> = coverage.gaps.iter().map(sentence).collect();
    if coverage.is_cut_short
        && !coverage
            .gaps
            .keys()
            .any(|gap| matches!(gap, Gap::NotSearched | Gap::NotJudged | Gap::NotCompared))
    {
        sentences.push("Time ran out, so there may be more.".into());
    }
    sentences
}

/// Whether something was left out that a second try, or a mended file, could cover. The other gaps are limits.
pub fn is_unfinished(coverage: &Coverage) -> bool {
    let is_limit = |gap: &Gap| {
        matches!(gap, Gap::TooLarge | Gap::NotParsed | Gap::OtherLanguage | Gap::NotCode | Gap::NotCheckedOut)
    };
    coverage.is_cut_short || !coverage.gaps.keys().all(is_limit)
}
