//! The note's text. Where all does not fit, the lines' texts go first, then their numbers, and names of files last.

use analysis::{Break, Site, Verdict};
use text::{count, list_at_most};

use super::ledger::News;
use super::places::{by_folder, in_folder_order, with_lines, with_texts};
use crate::changes::what_happened;
use crate::code::gaps_in_words;

const CHARACTERS: usize = 600;
/// A step can do the work of several edits, so each further break gets more room, up to a limit.
const CHARACTERS_FOR_ANOTHER_BREAK: usize = 300;
const MAX_CHARACTERS: usize = 1800;
/// For each line other than the new breaks', so that those always have room.
const CHARACTERS_OF_AN_ASIDE: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A message of its own, which says whose it is.
    Step,
    /// The end of an edit's result, with each break on one line.
    Edit,
}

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
    tests: Vec<String>,
    gaps: Vec<String>,
}

impl Report {
    pub fn add(&mut self, news: News, shown: impl Fn(&str) -> String) {
        self.broken.extend(news.broken.into_iter().map(|it| as_shown(it, &shown)));
        self.left.extend(news.left.into_iter().map(|it| as_shown(it, &shown)));
        self.tests.extend(news.tests.iter().map(|path| shown(path)));
        self.gaps.extend(gaps_in_words(&news.coverage, 1, shown));
    }

    pub fn add_gap(&mut self, sentence: &str) {
        self.gaps.push(sentence.into());
    }
}

pub fn as_shown(mut found: Break, shown: impl Fn(&str) -> String) -> Break {
    let paths = found.sites.iter_mut().map(|site| &mut site.path).chain(&mut found.faint_files);
    paths.for_each(|path| *path = shown(path));
    found
}

pub fn unfinished(form: Form) -> Note {
    let what = if form == Form::Step { "step" } else { "edit" };
    let sentence = format!("The check of what this {what} breaks did not finish.");
    Note { text: framed(form, std::slice::from_ref(&sentence)), summary: sentence, is_warning: true }
}

pub fn note(report: &Report, form: Form) -> Option<Note> {
    let Report { broken, left, tests, gaps } = report;
    let tests = (1..=tests.len()).rev().map(|most| format!("Likely tests: {}", tests[..most].join(", ")));
    let tests = first_within(CHARACTERS_OF_AN_ASIDE, tests);
    let gaps = (!gaps.is_empty()).then(|| gaps.join(" "));
    let gaps =
        gaps.and_then(|it| first_within(CHARACTERS_OF_AN_ASIDE, [it, "Some files were not checked.".into()]));
    let warnings: Vec<_> = (!left.is_empty()).then(|| reminder(left)).into_iter().chain(gaps).collect();
    let asides: Vec<_> = warnings.iter().cloned().chain(tests).collect();
    if broken.is_empty() {
        let summary = asides.first()?.clone();
        return Some(Note { text: framed(form, &asides), summary, is_warning: !warnings.is_empty() });
    }

    let whole = |lines: Vec<String>| framed(form, &[&lines[..], &asides].concat());
    let each = |has_texts| whole(broken.iter().map(|it| sentences(it, has_texts)).collect());
    let sure = files_of(broken, Verdict::Sure, &[]);
    let possible = files_of(broken, Verdict::Possible, &sure);
    let mut faint = in_folder_order(broken.iter().flat_map(|it| &it.faint_files));
    faint.retain(|path| !sure.contains(path) && !possible.contains(path));
    let together = |most: usize| {
        let lists = (by_folder(&sure, most), by_folder(&possible, most.saturating_sub(sure.len())));
        format!(
            "{}.{}{}",
            headline(broken),
            labelled("Not yet edited", lists.0),
            doubts(lists.1, faint.len())
        )
    };
    let breaks = broken.len() + usize::from(!left.is_empty());
    let room = (CHARACTERS + CHARACTERS_FOR_ANOTHER_BREAK * (breaks - 1)).min(MAX_CHARACTERS);
    let by_name =
        (0..=(sure.len() + possible.len()).min(room / 4)).rev().map(|most| whole(vec![together(most)]));
    let text = first_within(room, [form == Form::Step, false].into_iter().map(each).chain(by_name))
        .unwrap_or_else(|| framed(form, &[&[together(0)], &warnings[..]].concat()));
    let summary = match sure.len() {
        0 => {
            format!("{}: {} may need editing", headline(broken), count(possible.len() + faint.len(), "file"))
        }
        files => format!("{}: {} to edit", headline(broken), count(files, "file")),
    };
    Some(Note { text, summary, is_warning: true })
}

/// One line for the person, on the sure breaks that a run has left.
pub fn remainder(breaks: &[Break]) -> Option<String> {
    let (sites, files) = (sites_of(breaks, Verdict::Sure), files_of(breaks, Verdict::Sure, &[]));
    let lists = std::iter::once(with_lines(&sites)).chain((0..4).rev().map(|most| by_folder(&files, most)));
    let list = first_within(CHARACTERS_OF_AN_ASIDE / 2, lists).filter(|_| !sites.is_empty())?;
    Some(format!("codegraph: {} still broken, in {list}. {}.", count(sites.len(), "place"), headline(breaks)))
}

fn framed(form: Form, lines: &[String]) -> String {
    format!("[{}{}]", if form == Form::Step { "codegraph: " } else { "" }, lines.join("\n"))
}

fn first_within(room: usize, texts: impl IntoIterator<Item = String>) -> Option<String> {
    texts.into_iter().find(|text| text.chars().count() <= room)
}

fn sites_of(breaks: &[Break], verdict: Verdict) -> Vec<&Site> {
    let mut sites: Vec<_> =
        breaks.iter().flat_map(|it| &it.sites).filter(|site| site.verdict == verdict).collect();
    sites.sort_by_key(|site| (&site.path, site.line));
    sites.dedup_by_key(|site| (&site.path, site.line));
    sites
}

fn files_of<'a>(breaks: &'a [Break], verdict: Verdict, but: &[&String]) -> Vec<&'a String> {
    let mut files = in_folder_order(sites_of(breaks, verdict).into_iter().map(|site| &site.path));
    files.retain(|path| !but.contains(path));
    files
}

fn headline(breaks: &[Break]) -> String {
    let is_sure = |found: &&Break| found.sites.iter().any(|site| site.verdict == Verdict::Sure);
    let what = breaks.iter().find(is_sure).or(breaks.first()).map(what_happened).unwrap_or_default();
    match breaks.len() {
        0 | 1 => what,
        all => format!("{what}, and {} changed too", count(all - 1, "other name")),
    }
}

fn sentences(found: &Break, has_texts: bool) -> String {
    let sites = |verdict| sites_of(std::slice::from_ref(found), verdict);
    let (what, sure) = (what_happened(found), sites(Verdict::Sure));
    let doubts = doubts(with_lines(&sites(Verdict::Possible)), found.faint_files.len());
    if has_texts && !sure.is_empty() {
        format!("{what}. Not yet edited:{}{}", with_texts(&sure), doubts.replacen(' ', "\n", 1))
    } else {
        format!("{what}.{}{doubts}", labelled("Not yet edited", with_lines(&sure)))
    }
}

fn doubts(possible: String, faint_files: usize) -> String {
    let faint = if faint_files == 0 { String::new() } else { count(faint_files, "other file") };
    labelled("Possibly", possible) + &labelled("Less likely", faint)
}

fn labelled(label: &str, list: String) -> String {
    if list.is_empty() { list } else { format!(" {label}: {list}.") }
}

fn reminder(left: &[Break]) -> String {
    let has_sure = !sites_of(left, Verdict::Sure).is_empty();
    let (label, verdict) =
        if has_sure { ("Still", Verdict::Sure) } else { ("Possibly still", Verdict::Possible) };
    let has_any = |found: &&Break| found.sites.iter().any(|site| site.verdict == verdict);
    let names: Vec<_> =
        left.iter().filter(has_any).map(|it| text::one_line(&format!("{:.50}", it.name))).collect();
    let files = files_of(left, verdict, &[]);
    let lists = (0..=files.len().min(CHARACTERS_OF_AN_ASIDE / 4)).rev().map(|most| by_folder(&files, most));
    let lines = std::iter::once(with_lines(&sites_of(left, verdict)))
        .chain(lists)
        .map(|list| format!("{label} to edit for {}: {list}.", list_at_most(&names, 2)));
    first_within(CHARACTERS_OF_AN_ASIDE, lines).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use analysis::{Cause, Role};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_note_is_short_and_names_or_counts_every_file(
            paths in prop::collection::btree_set("([a-c中]{1,12}/){0,3}[a-z]{1,20}\\.ts", 1..60),
            tests in prop::collection::vec("[a-z/]{1,150}\\.py", 0..4), symbols in 1usize..8, is_cut_short: bool,
            sure_share in 0usize..60, is_reminder: bool,
        ) {
            let site = |(number, path): (usize, &String)| Site {
                path: path.clone(), line: 7, column: 1, text: "f()".into(), within: None, role: Role::Call, target: 0, receiver: None,
                verdict: if number < sure_share || is_reminder { Verdict::Sure } else { Verdict::Possible },
            };
            let sites = paths.iter().enumerate().map(site).collect();
            let found = Break { name: "f".into(), cause: Cause::Removed, origins: Vec::new(), sites, faint_files: Vec::new() };
            let gaps = if is_cut_short { vec!["Time ran out.".into()] } else { Vec::new() };
            let (broken, left) = if is_reminder { (vec![], vec![found]) } else { (vec![found; symbols], vec![]) };
            let text = note(&Report { broken, left, tests, gaps }, Form::Step).unwrap().text;
            let words: Vec<_> = text.split(' ').collect();
            let is_count = |words: &&[&str]| words[1] == "more" || words[1].starts_with("file");
            let counted: usize = words.windows(2).filter(is_count).filter_map(|words| words[0].parse::<usize>().ok()).sum();
            prop_assert!(text.chars().count() <= (300 + 300 * symbols).min(1800), "{text}");
            prop_assert_eq!(text.matches(".ts").count() / text.matches("f was removed").count().max(1) + counted, paths.len());
            prop_assert_eq!(text.contains("Time ran out"), is_cut_short);
        }
    }
}
