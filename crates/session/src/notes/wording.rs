//! The note's text. Where all does not fit, the lines' texts go first, and then each break's own sentence.

use std::collections::BTreeSet;

use analysis::{Break, Cause, Site, Verdict};
use queries::{gaps_in_words, has_run_out_of_time, what_happened};
use text::{count, list_at_most, one_line};

use super::places::{NAMED_FILES, files_of, sites_of, with_lines, with_texts};
use super::told::News;

/// The room for sure places with their texts. A step can do the work of several edits, so each further break gets more.
const CHARACTERS: usize = 600;
const CHARACTERS_FOR_ANOTHER_BREAK: usize = 300;
const MAX_CHARACTERS: usize = 1800;
const CHARACTERS_OF_GAPS: usize = 300;
/// A model that is given more guesses than this goes through none.
const MAX_POSSIBLE_PLACES: usize = 5;
const FILES_FOR_THE_PERSON: usize = 3;

pub struct Note {
    pub text: String,
    /// What the person sees while it is folded.
    pub summary: String,
    pub is_warning: bool,
}

/// The news of one or more trees, with paths as the model's tools take them.
#[derive(Default)]
pub struct Report {
    broken: Vec<Break>,
    left: Vec<Break>,
    is_all_mended: bool,
    tests: Vec<String>,
    gaps: Vec<String>,
    /// The model can do nothing about that, so alone it is for the person.
    pub has_run_out_of_time: bool,
}

impl Report {
    pub fn add(&mut self, news: News, shown: impl Fn(&str) -> String) {
        self.broken.extend(news.broken.into_iter().map(|it| as_shown(it, &shown)));
        self.left.extend(news.left.into_iter().map(|it| as_shown(it, &shown)));
        self.tests.extend(news.tests.iter().map(|path| shown(path)));
        self.is_all_mended |= news.is_all_mended;
        if self.broken.is_empty() && has_run_out_of_time(&news.coverage) {
            self.has_run_out_of_time = true;
        } else {
            self.gaps.extend(gaps_in_words(&news.coverage, 1, shown));
        }
    }

    pub fn add_gap(&mut self, sentence: &str) {
        self.gaps.push(sentence.into());
    }
}

pub fn as_shown(mut found: Break, shown: impl Fn(&str) -> String) -> Break {
    found.sites.iter_mut().for_each(|site| site.path = shown(&site.path));
    found.origins.iter_mut().for_each(|path| *path = shown(path));
    found
}

pub fn note(report: &Report) -> Option<Note> {
    let Report { broken, left, is_all_mended, tests, gaps, .. } = report;
    let gaps = Some(gaps.join(" ")).filter(|it| !it.is_empty());
    let gaps = gaps.map(|it| {
        if it.chars().count() > CHARACTERS_OF_GAPS { "Some files were not checked.".into() } else { it }
    });
    let mut lines: Vec<_> = list(broken).into_iter().chain(reminder(left)).chain(gaps).collect();
    let is_warning = !lines.is_empty();
    lines.extend(is_all_mended.then(|| "All listed places are mended.".into()));
    lines.extend((!tests.is_empty()).then(|| format!("Likely tests: {}", tests.join(", "))));
    let files = |verdict| files_of(&sites_of(broken, verdict)).len();
    let summary = match files(Verdict::Sure) {
        _ if broken.is_empty() => lines.first()?.clone(),
        0 => format!("{}: {} may need editing", headline(broken), count(files(Verdict::Possible), "file")),
        sure => format!("{}: {} to edit", headline(broken), count(sure, "file")),
    };
    Some(Note { text: format!("[codegraph: {}]", lines.join("\n")), summary, is_warning })
}

/// One line for the person, on the sure breaks that a run has left.
pub fn remainder(breaks: &[Break]) -> Option<String> {
    let sites = Some(sites_of(breaks, Verdict::Sure)).filter(|it| !it.is_empty())?;
    let list = with_lines(&sites, FILES_FOR_THE_PERSON);
    Some(format!("codegraph: {} still broken, in {list}. {}.", count(sites.len(), "place"), headline(breaks)))
}

fn list(broken: &[Break]) -> Option<String> {
    broken.first()?;
    let are_few = sites_of(broken, Verdict::Possible).len() <= MAX_POSSIBLE_PLACES;
    let doubts = |breaks: &[Break]| match &sites_of(breaks, Verdict::Possible)[..] {
        [] => String::new(),
        sites if are_few => format!("\nPossibly:{}", with_texts(sites)),
        sites => format!(
            "\nPossibly {}, in {}.",
            count(sites.len(), "place"),
            count(files_of(sites).len(), "file")
        ),
    };
    let sentence =
        |breaks: &[Break], places: &dyn Fn(&[&Site]) -> String| match &sites_of(breaks, Verdict::Sure)[..] {
            [] => format!("{}.", headline(breaks)),
            sites => format!("{}. {}:{}", headline(breaks), label_of(breaks), places(sites)),
        };
    let numbered = |sites: &[&Site]| format!(" {}.", with_lines(sites, NAMED_FILES));
    let each = |places: &dyn Fn(&[&Site]) -> String, room: usize| {
        let sentences: Vec<_> = broken.chunks(1).map(|it| sentence(it, places)).collect();
        let fits = sentences.iter().map(|it| it.chars().count()).sum::<usize>() <= room;
        fits.then(|| {
            sentences
                .into_iter()
                .zip(broken.chunks(1))
                .map(|(text, it)| text + &doubts(it))
                .collect::<Vec<_>>()
                .join("\n")
        })
    };
    each(&with_texts, (CHARACTERS + CHARACTERS_FOR_ANOTHER_BREAK * (broken.len() - 1)).min(MAX_CHARACTERS))
        .or_else(|| each(&numbered, MAX_CHARACTERS))
        .or_else(|| Some(sentence(broken, &numbered) + &doubts(broken)))
}

fn is_fault(found: &Break) -> bool {
    matches!(found.cause, Cause::Fault(_))
}

/// The place of a fault may be one that was just written.
fn label_of(breaks: &[Break]) -> &'static str {
    if breaks.iter().any(is_fault) { "At" } else { "Not yet edited" }
}

fn headline(breaks: &[Break]) -> String {
    let is_sure = |found: &&Break| found.sites.iter().any(|site| site.verdict == Verdict::Sure);
    let what = breaks.iter().find(is_sure).or(breaks.first()).map(what_happened).unwrap_or_default();
    // A file that has lost many names at once may have been overwritten, and then it is the one to mend.
    let origins: BTreeSet<_> = breaks.iter().flat_map(|it| &it.origins).collect();
    let place = origins
        .first()
        .filter(|_| origins.len() == 1)
        .map_or(String::new(), |it| format!(", all in {}", one_line(it)));
    match breaks.len() {
        0 | 1 => what,
        all if breaks.iter().any(is_fault) => format!("{what}, and {}", count(all - 1, "other break")),
        all => format!("{what}, and {} changed too{place}", count(all - 1, "other name")),
    }
}

fn reminder(left: &[Break]) -> Option<String> {
    let mut names: Vec<_> = left.iter().map(|it| one_line(&it.name)).collect();
    names.sort();
    names.dedup();
    let list = with_lines(&sites_of(left, Verdict::Sure), NAMED_FILES);
    (!left.is_empty()).then(|| format!("Still to edit for {}: {list}.", list_at_most(&names, 2)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use analysis::{Cause, Role};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_note_names_whole_or_counts_every_file_and_lists_few_guesses(
            paths in prop::collection::btree_set("([a-c中]{1,12}/){0,9}[a-z]{1,20}\\.ts", 1..60),
            symbols in 1usize..8, sure_share in 0usize..60, is_reminder: bool,
        ) {
            let sure = if is_reminder { paths.len() } else { sure_share.min(paths.len()) };
            let site = |(number, path): (usize, &String)| Site {
                path: path.clone(), line: 7, column: 1, text: "f()".into(), within: None, role: Role::Call, target: 0, receiver: None,
                verdict: if number < sure { Verdict::Sure } else { Verdict::Possible }, is_weak: false,
            };
            let sites = paths.iter().enumerate().map(site).collect();
            let found = Break { name: "f".into(), cause: Cause::Removed, origins: Vec::new(), sites, faint_files: Vec::new() };
            let (broken, left) = if is_reminder { (vec![], vec![found]) } else { (vec![found; symbols], vec![]) };
            let text = note(&Report { broken, left, ..Report::default() }).unwrap().text;
            let named = paths.iter().filter(|path| [' ', '\n'].iter().any(|before| text.contains(&format!("{before}{path}:7")))).count();
            let possible = paths.len() - sure;
            prop_assert_eq!(named, sure.min(NAMED_FILES) + if possible <= MAX_POSSIBLE_PLACES { possible } else { 0 });
            prop_assert_eq!(text.contains(&format!("and {} more file", sure.saturating_sub(NAMED_FILES))), sure > NAMED_FILES);
            prop_assert_eq!(text.contains(&format!("in {possible} files")), possible > MAX_POSSIBLE_PLACES);
        }
    }
}
