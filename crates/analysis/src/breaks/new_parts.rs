//! Which parts of a changed file must be looked at anew.

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::FxHashMap;

use crate::outline::{Definition, Form, Kind, Outline};
use crate::span::{Lines, Span};

/// The lines that differ, in each text. One that has only moved is in both, since it may mean something else there.
pub struct ChangedLines {
    pub removed: Vec<Span>,
    pub added: Vec<Span>,
    /// Where the present text has lost lines, and got none for them.
    cuts: Vec<Span>,
}

impl ChangedLines {
    pub fn between(old: &str, new: &str) -> Self {
        let mut input = InternedInput::default();
        input.update_before(old.lines());
        input.update_after(new.lines());
        let (old_lines, new_lines) = (Lines::of(old), Lines::of(new));
        let mut changed = Self { removed: Vec::new(), added: Vec::new(), cuts: Vec::new() };
        for hunk in Diff::compute(Algorithm::Histogram, &input).hunks() {
            let (removed, added) = (changed.removed.len(), changed.added.len());
            let written = |lines: &Lines, text: &str, index: u32| {
                Some(lines.span(index + 1)).filter(|it| !it.of(text).trim().is_empty())
            };
            changed.removed.extend(hunk.before.filter_map(|it| written(&old_lines, old, it)));
            changed.added.extend(hunk.after.clone().filter_map(|it| written(&new_lines, new, it)));
            if changed.removed.len() > removed && changed.added.len() == added {
                let start = new_lines.span(hunk.after.start + 1).start;
                changed.cuts.push(Span { start: start.saturating_sub(1), end: start });
            }
        }
        changed
    }

    /// A changed line bears on what the variables of its function hold, and on the call or the literal that it is in.
    pub fn new_parts(&self, outline: &Outline) -> Vec<Span> {
        let lines = merged(self.added.iter().chain(&self.cuts).copied().collect());
        let holds_one = |span: &Span| {
            lines.get(lines.partition_point(|it| it.end <= span.start)).is_some_and(|it| it.start < span.end)
        };
        let is_small = |it: &&Definition| {
            it.kind.is_callable() && !it.name.is_empty()
                || matches!(it.kind, Kind::Variable | Kind::Field | Kind::Alias)
        };
        let definitions = outline.ids().map(|id| &outline[id]).filter(is_small).map(|it| it.extent);
        let callees = outline.expression_ids().filter_map(|it| match outline[it].form {
            Form::Call(callee, _) | Form::New(callee, _) if holds_one(&outline[it].span) => {
                Some(outline[outline.head(callee)].span)
            }
            _ => None,
        });
        let literals = outline.records.iter().map(|it| it.span).filter(holds_one);
        let literals = literals.map(|it| Span { end: it.start + 1, ..it });
        merged(definitions.filter(holds_one).chain(callees).chain(literals).chain(lines.clone()).collect())
    }
}

/// In order, and apart.
fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|it| !it.is_empty());
    spans.sort_unstable();
    spans.dedup_by(|next, open| {
        open.end = if next.start <= open.end { open.end.max(next.end) } else { return false };
        true
    });
    spans
}

/// The lines of `text` that `other` lacks, or has less often. One that has only moved is not among them.
pub fn lines_missing_from(text: &str, other: &str) -> Vec<Span> {
    let mut counts: FxHashMap<&str, isize> = FxHashMap::default();
    text.lines().for_each(|line| *counts.entry(line).or_default() += 1);
    other.lines().for_each(|line| *counts.entry(line).or_default() -= 1);
    text.lines()
        .filter(|line| counts[line] > 0 && !line.trim().is_empty())
        .map(|line| Span::within(text, line))
        .collect()
}
