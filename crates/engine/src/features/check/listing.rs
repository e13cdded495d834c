//! The outcome in words. Every place is listed.

use analysis::{Alteration, Break, ChangedSymbol, Site, Verdict};
use text::{count, list_at_most, one_line};

use super::outcome::Outcome;
use crate::changes::{best_first, what_happened};
use crate::code::{gaps_in_words, is_unfinished};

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
    parts.push(titled("Likely tests:", tests));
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
    let base = match (&outcome.base, &outcome.reference) {
        (None, _) => "an empty repository".into(),
        (Some(_), None) => "HEAD".into(),
        (Some(id), Some(reference)) => format!("the merge base with {} ({id:.10})", one_line(reference)),
    };
    let is_unfinished = is_unfinished(&outcome.assessment.coverage);
    if outcome.files.is_empty() && !is_unfinished {
        return format!("No source file differs from {base}.");
    }
    let found = match (outcome.places(Verdict::Sure), outcome.places(Verdict::Possible)) {
        (0, 0) => "no break was found".into(),
        (0, possible) => format!("no sure break, and {} possibly broken", count(possible, "place")),
        (sure, 0) => format!("{} broken", count(sure, "place")),
        (sure, possible) => format!("{} broken, and {possible} possibly", count(sure, "place")),
    };
    let caveat = if is_unfinished { " The check is not complete." } else { "" };
    format!("{} changed against {base}: {found}.{caveat}", count(outcome.files.len(), "source file"))
}
