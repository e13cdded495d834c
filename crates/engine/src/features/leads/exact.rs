//! The files that a prompt names outright: by a path or a stack frame, a quoted message, or an identifier.

use std::path::Path;

use super::lexicon::{Listed, Matches};
use super::prompt::{Place, Prompt};
use super::terms::{self, term};
use crate::files;

/// A name that more files share points at none of them.
const MOST_NAMESAKES: usize = 2;
/// How many files are read in search of one message.
const MOST_READ: usize = 6;
/// A message may be put together from pieces, so this many of its words in a row are enough.
const WORDS_IN_A_ROW: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Identifier,
    Message,
    Path,
}

pub struct Named {
    pub file: usize,
    pub way: Way,
    pub line: Option<u32>,
}

pub fn find(
    prompt: &Prompt,
    root: &Path,
    files: &[Listed],
    matches: &Matches,
    rarities: &[f32],
) -> Vec<Named> {
    let mut named = Vec::new();
    for place in &prompt.places {
        named.extend(files_at(place, files).into_iter().map(|file| Named {
            file,
            way: Way::Path,
            line: place.line,
        }));
    }
    for quote in &prompt.quotes {
        let holders = likeliest_holders(quote, prompt, files, matches, rarities);
        named.extend(holders.into_iter().find_map(|file| {
            let line = line_with(quote, &files::read_text(root, files[file].path)?)?;
            Some(Named { file, way: Way::Message, line: Some(line) })
        }));
    }
    let mut definers = vec![Vec::new(); prompt.words.len()];
    for hit in matches.hits.iter().filter(|hit| hit.counts.is_defined && hit.counts.text > 0) {
        definers[usize::from(hit.word)].push(hit.file as usize);
    }
    for (_, files) in prompt
        .words
        .iter()
        .zip(definers)
        .filter(|(word, files)| word.is_identifier && files.len() <= MOST_NAMESAKES)
    {
        named.extend(files.into_iter().map(|file| Named { file, way: Way::Identifier, line: None }));
    }
    named
}

/// A frame's path may begin on another machine, and a typed one may be only the end.
pub fn files_at(place: &Place, files: &[Listed]) -> Vec<usize> {
    let path = place.path.trim_start_matches(['.', '/']);
    let endings = [path].into_iter().chain(path.match_indices('/').map(|(slash, _)| &path[slash + 1..]));
    if let Some(whole) =
        endings.into_iter().find_map(|ending| files.binary_search_by(|it| it.path.cmp(ending)).ok())
    {
        return vec![whole];
    }
    let ends_so = |file: &Listed| file.path.strip_suffix(path).is_some_and(|rest| rest.ends_with('/'));
    let found: Vec<_> =
        (0..files.len()).filter(|file| ends_so(&files[*file])).take(MOST_NAMESAKES + 1).collect();
    if found.len() <= MOST_NAMESAKES { found } else { Vec::new() }
}

fn likeliest_holders(
    quote: &[String],
    prompt: &Prompt,
    files: &[Listed],
    matches: &Matches,
    rarities: &[f32],
) -> Vec<usize> {
    let words: Vec<_> = quote.iter().filter_map(|word| prompt.position_of(term(word))).collect();
    let mut weights = vec![0.0; files.len()];
    for hit in matches.hits.iter().filter(|hit| hit.counts.text > 0 && words.contains(&hit.word.into())) {
        weights[hit.file as usize] += rarities[usize::from(hit.word)];
    }
    let mut holders: Vec<_> = (0..files.len()).filter(|file| weights[*file] > 0.0).collect();
    holders.sort_by(|a, b| weights[*b].total_cmp(&weights[*a]));
    holders.truncate(MOST_READ);
    // A test may quote the message, but does not raise it.
    holders.sort_by_key(|file| analysis::is_among_tests(files[*file].path));
    holders
}

/// The first line that has such a run in a string.
fn line_with(quote: &[String], text: &str) -> Option<u32> {
    let length = WORDS_IN_A_ROW.min(quote.len()).max(2);
    let has_run = |line: &str| {
        let words: Vec<_> = terms::words(line).collect();
        words.windows(length).any(|run| quote.windows(length).any(|wanted| wanted == run))
    };
    text.lines()
        .zip(1..)
        .find(|(line, _)| line.contains(['"', '\'', '`']) && has_run(line))
        .map(|(_, number)| number)
}
