//! The outcome in words. Every place is listed.

use std::collections::BTreeSet;

use analysis::{Alteration, Break, ChangedSymbol, Gap, Site, Verdict};
use text::{count, list_at_most, one_line};
use workspace::git::Range;

use super::outcome::Outcome;
use crate::assessment::best_first;
use crate::causes::what_happened;
use crate::gaps::{gaps_in_words, is_unfinished};

/// A new or deleted file can have hundreds.
const SYMBOLS_OF_A_KIND: usize = 20;
const NAMED_GAPS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Places stand under their break.
    Grouped,
    /// Each place's line says it all, for editors and CI.
    Flat,
}

/// The verdict comes last, where a reader's eye is when the text has scrolled by.
pub fn listing(outcome: &Outcome, layout: Layout, shown: &dyn Fn(&str) -> String) -> String {
    let assessment = &outcome.assessment;
    let changed = outcome.files.iter().map(|path| {
        let symbols: Vec<_> = assessment.changed.iter().filter(|it| it.path == *path).collect();
        format!("\n  {}{}", shown(path), symbols_in_words(&symbols))
    });
    let tests: String =
        best_first(&assessment.tests).iter().map(|path| format!("\n  {}", shown(path))).collect();
    let mut breaks: Vec<_> = assessment.breaks.iter().collect();
    breaks.sort_by_key(|found| found.sites.iter().all(|site| site.verdict != Verdict::Sure));
    let mut parts = vec![titled("Changed:", changed.collect())];
    parts.extend(breaks.into_iter().map(|found| places(found, layout, shown)));
    let others =
        if tests.is_empty() { "" } else { "\nThe tests command lists all that can reach the change." };
    parts.push(titled("Likely tests:", tests) + others);
    parts.push(gaps_in_words(&assessment.coverage, NAMED_GAPS, shown).join("\n"));
    parts.push(verdict(outcome));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn titled(title: &str, lines: String) -> String {
    if lines.is_empty() { lines } else { format!("{title}{lines}") }
}

fn symbols_in_words(symbols: &[&ChangedSymbol]) -> String {
    let kinds =
        [(Alteration::Removed, "removed"), (Alteration::Changed, "changed"), (Alteration::Added, "added")];
    let lists = kinds.into_iter().filter_map(|(alteration, word)| {
        let names: Vec<_> =
            symbols.iter().filter(|it| it.alteration == alteration).map(|it| one_line(&it.name)).collect();
        (!names.is_empty()).then(|| format!("{word} {}", list_at_most(&names, SYMBOLS_OF_A_KIND)))
    });
    titled(": ", lists.collect::<Vec<_>>().join("; "))
}

fn places(found: &Break, layout: Layout, shown: &dyn Fn(&str) -> String) -> String {
    let what = what_happened(found);
    let mut parts = Vec::new();
    for (verdict, label) in [(Verdict::Sure, "broken"), (Verdict::Possible, "possibly broken")] {
        let line = |site: &Site| {
            let (path, text) = (shown(&site.path), one_line(&site.text));
            match layout {
                Layout::Grouped => format!("\n  {path}:{}: {text}", site.line),
                Layout::Flat => format!("\n{path}:{}:{}: {label}, as {what}: {text}", site.line, site.column),
            }
        };
        let lines: String = found.sites.iter().filter(|site| site.verdict == verdict).map(line).collect();
        parts.push(match layout {
            Layout::Grouped => titled(&format!("{what}, so these are {label}:"), lines),
            Layout::Flat => lines.trim_start().into(),
        });
    }
    let faint: Vec<_> = found.faint_files.iter().map(|path| shown(path)).collect();
    parts.push(titled(&format!("{what}. Less likely to be broken: "), faint.join(", ")));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn verdict(outcome: &Outcome) -> String {
    let base = match (&outcome.base, outcome.range.base()) {
        (None, _) => "an empty repository".into(),
        (Some(_), None) => "HEAD".into(),
        (Some(id), Some(reference)) => format!("the merge base with {} ({id:.10})", one_line(reference)),
    };
    let (kind, end) = match &outcome.range {
        Range::WorkingTree { .. } => ("source file", String::new()),
        Range::Staged { .. } => ("staged source file", String::new()),
        Range::Commits { head, .. } => ("source file", format!(" in {}", one_line(head))),
    };
    let coverage = &outcome.assessment.coverage;
    let is_unfinished = is_unfinished(coverage);
    if outcome.files.is_empty() && !is_unfinished {
        let has_filtered =
            coverage.gaps.contains_key(&Gap::Filtered) || coverage.gaps.contains_key(&Gap::NotUtf8);
        let which = if has_filtered { " that could be compared" } else { "" };
        return format!("No {kind}{end}{which} differs from {base}.");
    }
    let files =
        outcome.files.len() + coverage.unjudged.iter().filter(|it| !outcome.files.contains(it)).count();
    let found = match (outcome.places(Verdict::Sure), outcome.places(Verdict::Possible)) {
        (0, 0) => "no break was found".into(),
        (0, possible) => format!("no sure break, and {} possibly broken", count(possible, "place")),
        (sure, 0) => format!("{} broken", count(sure, "place")),
        (sure, possible) => format!("{} broken, and {possible} possibly", count(sure, "place")),
    };
    let found =
        match coverage.unjudged.iter().chain(coverage.syntax_errors.keys()).collect::<BTreeSet<_>>().len() {
            0 => found,
            1 if files == 1 => "it could not be checked".into(),
            all if all == files => "none could be checked".into(),
            some => format!("{some} could not be checked, and for the rest {found}"),
        };
    let caveat = if is_unfinished { " The check is not complete." } else { "" };
    format!("{} changed{end} against {base}: {found}.{caveat}", count(files, kind))
}
