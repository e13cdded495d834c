//! Says when a name in the question is nowhere in the project, or is somewhere that the answer does not show.

use std::collections::BTreeSet;

use text::answer::Caveat;
use text::identifiers::{self, Word};
use text::list_at_most;

use super::call::ProjectFiles;
use crate::database::{Database, IndexedFile, ReadResult};
use crate::freshness::Observation;
use crate::projects::Project;
use crate::prose::{notes, source};

/// More than any question has, unless it is pasted code.
const MAX_WORDS: usize = 32;
/// How many names of each kind the first line gives.
const NAMED: usize = 3;

pub fn caveats(
    project: &Project,
    query: &str,
    text: &str,
    seen: &Observation,
    files: &dyn ProjectFiles,
) -> Vec<Caveat> {
    let indexed = &seen.files.all;
    let shown: BTreeSet<&str> = source::lines(text).filter_map(|line| Some(line.source?.file)).collect();
    let mut words: Vec<Word> = identifiers::words(query).take(MAX_WORDS).collect();
    // An ordinary word is taken for a name only if it is the whole question.
    if words.len() > 1 {
        words.retain(|word| word.is_identifier);
    }
    words.sort_by_key(|word| word.text);
    words.dedup_by_key(|word| word.text);
    let look_up = |database: &Database| -> ReadResult<_> {
        let mut unknown = Vec::new();
        let mut unshown = Vec::new();
        for word in &words {
            let symbols = database.symbols_named(word.text)?;
            match symbols.first() {
                Some(_) if symbols.iter().any(|symbol| shown.contains(symbol.file.as_str())) => {}
                // The first line names that file anyway.
                Some(symbol) if seen.behind().any(|file| file.path == symbol.file) => {}
                Some(symbol) => unshown.push(format!("{} ({}:{})", word.text, symbol.file, symbol.line)),
                None if !word.is_identifier || indexed.iter().any(|file| is_named(file, word.text)) => {}
                None if source::lines(text).any(|line| {
                    line.source.is_some_and(|it| {
                        it.code
                            .split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$')
                            .any(|it| it == word.text)
                    })
                }) => {}
                None => unknown.push(word.text),
            }
        }
        Ok((unknown, unshown))
    };
    let (unknown, mut unshown) =
        if words.is_empty() { Default::default() } else { project.read(look_up).unwrap_or_default() };

    let places = if unknown.is_empty() { Some(Vec::new()) } else { files.first_places_of(&unknown) };
    let is_cut_short = places.is_none();
    let places = places.unwrap_or_else(|| vec![None; unknown.len()]);
    let in_text = unknown
        .iter()
        .zip(&places)
        .filter_map(|(name, place)| Some(format!("{name} ({}, as text)", place.as_ref()?)));
    unshown.extend(in_text);
    let unknown = unknown.iter().zip(&places).filter(|(_, place)| place.is_none()).map(|(name, _)| name);
    let with_hint = |(number, name): (usize, &&str)| {
        let hinted = (number < NAMED).then(|| project.read(|database| Ok(with_nearest(database, name))).ok());
        hinted.flatten().unwrap_or_else(|| name.to_string())
    };
    let unknown: Vec<_> = unknown.enumerate().map(with_hint).collect();

    let mut sentences = Vec::new();
    if !unknown.is_empty() {
        sentences.push(format!("No symbol in the index is named {}.", list_at_most(&unknown, NAMED)));
        sentences.extend(is_cut_short.then(|| "The files' text was not searched to the end.".into()));
    }
    if !unshown.is_empty() {
        sentences.push(format!("The source is not shown of {}.", list_at_most(&unshown, NAMED)));
    } else if shown.is_empty() && seen.differences.is_empty() && notes::found_symbols(text) {
        sentences.push("The source is not shown of what was found. It may be minified, or not UTF-8.".into());
    }
    sentences.into_iter().map(|sentence| Caveat { warning: None, sentence }).collect()
}

fn with_nearest(database: &Database, name: &str) -> String {
    match database.nearest_names(name, NAMED).unwrap_or_default().as_slice() {
        [] => name.into(),
        nearest => format!("{name} (nearest: {})", nearest.join(", ")),
    }
}

/// Whether it is the name of the file or of one of its folders.
fn is_named(file: &IndexedFile, name: &str) -> bool {
    file.path.split(['/', '.']).any(|part| part == name)
}
