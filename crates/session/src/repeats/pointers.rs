//! Writes an excerpt, with pointers in place of the lines that were shown.

use std::ops::Range;

use analysis::{Glimpse, has_word};
use codegraph::prose::source::Line;
use text::list_at_most;

use super::shown::MIN_RUN_LINES;

const MOST_NAMES: usize = 6;

/// `origins` has the number under which each line was shown. `title` holds the question.
pub fn push_block(
    block: &[Line],
    code: &[&str],
    mut origins: Vec<Option<u32>>,
    title: &str,
    out: &mut String,
) {
    if origins.iter().all(Option::is_none) {
        return out.extend(block.iter().map(|line| line.raw));
    }
    let follows = |above: &Option<u32>, below: &Option<u32>| above.map(|it| it.wrapping_add(1)) == *below;
    let definitions = analysis::glance(code);
    // What was asked for is never in pieces: it is all behind one pointer, or all here.
    for asked in definitions.iter().filter(|it| it.is_function && has_word(title, it.name)) {
        if origins[asked.lines.clone()].chunk_by(follows).count() > 1 {
            origins[asked.lines.clone()].fill(None);
        }
    }
    let mut start = 0;
    for run in origins.chunk_by(follows) {
        let range = start..start + run.len();
        start = range.end;
        let lines = &block[range.clone()];
        let pointer = run[0]
            .filter(|_| run.len() >= MIN_RUN_LINES && lines[run.len() - 1].raw.ends_with('\n'))
            .and_then(|origin| pointer(lines, origin, &names_in(&definitions, &range)))
            .filter(|pointer| pointer.len() < lines.iter().map(|line| line.raw.len()).sum::<usize>());
        match pointer {
            Some(pointer) => out.push_str(&pointer),
            None => out.extend(lines.iter().map(|line| line.raw)),
        }
    }
}

fn names_in(definitions: &[Glimpse], range: &Range<usize>) -> Vec<String> {
    let first = definitions.partition_point(|it| it.lines.end <= range.start);
    let touched = definitions[first..].iter().take_while(|it| it.lines.start < range.end);
    let mut names: Vec<_> = touched
        .map(|it| {
            let is_whole = range.start <= it.lines.start && it.lines.end <= range.end;
            format!("{}{}", if is_whole { "" } else { "part of " }, it.name)
        })
        .collect();
    names.dedup();
    names
}

fn pointer(lines: &[Line], origin: u32, names: &[String]) -> Option<String> {
    let first = lines[0].source?;
    let span = |from: u32| format!("{from}-{}", from + (lines.len() - 1) as u32);
    let names =
        if names.is_empty() { String::new() } else { format!(" ({})", list_at_most(names, MOST_NAMES)) };
    let place = if origin == first.number { String::new() } else { format!(" at lines {}", span(origin)) };
    Some(format!("[lines {} of {}{names}: as last shown{place}]\n", span(first.number), first.file))
}
