//! The symbols of a lead that best match the prompt, with the lines that they have on disk.

use super::prompt::Prompt;
use super::terms::{self, term};
use crate::files;
use crate::projects::Project;

const MOST_SYMBOLS: usize = 3;
/// A word counts this many times more in a symbol's name than in its body.
const IN_NAME: f32 = 3.0;
/// A body of this many lines has to match twice as well as one line.
const LONG_BODY: f32 = 100.0;

struct Symbol {
    name: String,
    first: u32,
    last: u32,
}

/// Each as `name:line`, the best first. A `line` that the prompt gives comes before them.
pub fn best(
    project: &Project,
    path: &str,
    prompt: &Prompt,
    rarities: &[f32],
    line: Option<u32>,
) -> Vec<String> {
    let Some(text) = files::read_text(&project.index.root, path) else { return Vec::new() };
    let words_in = |text: &str| {
        let mut words = 0u128;
        terms::for_each_piece(text, |piece| {
            words |= prompt.position_of(term(piece)).map_or(0, |word| 1 << word)
        });
        words
    };
    let weight = |words: u128| {
        (0..rarities.len()).filter(|word| words >> word & 1 == 1).map(|word| rarities[word]).sum::<f32>()
    };
    let lines: Vec<_> = text.lines().map(words_in).collect();
    let symbols = symbols_in(project, path, text);
    let score = |symbol: &Symbol| {
        let body = lines
            .get((symbol.first as usize).saturating_sub(1)..(symbol.last as usize).min(lines.len()))
            .unwrap_or_default();
        let in_body =
            weight(body.iter().fold(0, |all, line| all | line)) / (1.0 + body.len() as f32 / LONG_BODY);
        IN_NAME * weight(words_in(&symbol.name)) + in_body
    };
    let mut scored: Vec<_> = symbols.iter().map(|symbol| (score(symbol), symbol)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let floor = scored.first().map_or(0.0, |(best, _)| best / 2.0);
    let at_line = line.filter(|line| (1..=lines.len()).contains(&(*line as usize))).map(|line| {
        let around = symbols.iter().filter(|symbol| (symbol.first..=symbol.last).contains(&line));
        (around.max_by_key(|symbol| symbol.first).map_or("line", |symbol| &symbol.name), line)
    });
    let mut chosen: Vec<_> = at_line.into_iter().collect();
    for (_, symbol) in scored.iter().take_while(|(score, _)| *score > floor) {
        if chosen.len() < MOST_SYMBOLS && chosen.iter().all(|(name, _)| *name != symbol.name) {
            chosen.push((&symbol.name, symbol.first));
        }
    }
    chosen.into_iter().map(|(name, line)| format!("{name}:{line}")).collect()
}

/// The index's lines hold only if the file is the one that it has read.
fn symbols_in(project: &Project, path: &str, text: String) -> Vec<Symbol> {
    let hash = Some(codegraph::content_hash(text.as_bytes()));
    let indexed = project
        .read(|database| (database.hash_of(path)? == hash).then(|| database.nodes_in(path)).transpose());
    if let Ok(Some(nodes)) = indexed {
        let nodes = nodes.into_iter().filter(|node| terms::words(&node.name).count() == 1);
        return nodes
            .map(|node| Symbol { name: node.name, first: node.line, last: node.last_line })
            .collect();
    }
    let definitions = analysis::definitions(path, &text).into_iter();
    definitions.map(|it| Symbol { name: it.name, first: it.line, last: it.last_line }).collect()
}
