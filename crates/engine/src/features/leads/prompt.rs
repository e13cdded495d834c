//! What a prompt offers to go by: its terms, the places that it names, and the messages that it quotes.

use memchr::memmem;

use super::terms::{self, Term, term};
use super::vocabulary::{self, Kind, Vocabulary};
use crate::identifiers;

/// Of a long prompt we read this much at its start, at its end, and at its first error.
const WINDOW_BYTES: usize = 2048;
const MOST_TERMS: usize = 128;
const MOST_PLACES: usize = 40;
const MOST_QUOTES: usize = 4;
const ERROR_MARKS: [&str; 6] = ["Error:", "error:", "Exception:", "panic:", "ERROR", "panicked at"];
const QUOTE_MARKS: [(char, char); 5] = [('"', '"'), ('`', '`'), ('\'', '\''), ('“', '”'), ('「', '」')];
/// Frames in other people's code.
const FOREIGN: [&str; 5] = ["node_modules/", "site-packages/", "/.cargo/", "/pkg/mod/", "/rustc/"];

#[derive(Debug, Default)]
pub struct Prompt {
    pub words: Vec<Word>,
    pub places: Vec<Place>,
    /// Each as its words.
    pub quotes: Vec<Vec<String>>,
    /// It asks how something works.
    pub asks_how: bool,
}

#[derive(Debug)]
pub struct Word {
    pub term: Term,
    pub kind: Kind,
    pub is_identifier: bool,
}

#[derive(Debug, PartialEq)]
pub struct Place {
    /// With `/`.
    pub path: String,
    pub line: Option<u32>,
    /// The user has pointed at it with `@`.
    pub is_mentioned: bool,
}

impl Prompt {
    pub fn read(whole: &str) -> Self {
        let text = excerpt(whole);
        let lower = text.to_ascii_lowercase();
        let asks_how =
            ["how does", "how is", "how are", "why does", "explain the"].iter().any(|it| lower.contains(it));
        let mut prompt = Self { places: places(&text), quotes: quotes(&text), asks_how, words: Vec::new() };
        let vocabulary = Vocabulary::new();
        let mut add = |piece: &str, is_identifier| {
            let term = term(piece);
            if prompt.words.len() < MOST_TERMS
                && prompt.words.iter().all(|known| known.term != term)
                && !vocabulary::is_grammar(piece)
            {
                prompt.words.push(Word { term, kind: vocabulary.kind_of(term), is_identifier });
            }
        };
        // The surest first, since a log has more terms than we take.
        for word in prompt.quotes.iter().flatten() {
            terms::for_each_piece(word, |piece| add(piece, false));
        }
        let names: Vec<_> = identifiers::words(&text).filter(|word| word.is_identifier).collect();
        names.iter().take(MOST_TERMS / 4).for_each(|name| add(name.text, true));
        terms::for_each_piece(&text, |piece| add(piece, false));
        prompt
    }

    /// False if no project could make it a prompt about code.
    pub fn may_be_about_code(&self) -> bool {
        let has_substance = |word: &Word| word.is_identifier || matches!(word.kind, Kind::Task | Kind::Other);
        !self.places.is_empty() || self.words.iter().any(has_substance)
    }

    pub fn position_of(&self, term: Term) -> Option<usize> {
        self.words.iter().position(|word| word.term == term)
    }
}

fn excerpt(whole: &str) -> String {
    if whole.len() <= 3 * WINDOW_BYTES {
        return whole.into();
    }
    let last = whole.len() - WINDOW_BYTES;
    let error = ERROR_MARKS.iter().filter_map(|mark| memmem::find(whole.as_bytes(), mark.as_bytes())).min();
    let window =
        |from: usize| &whole[whole.floor_char_boundary(from)..whole.floor_char_boundary(from + WINDOW_BYTES)];
    // Python prints its frames above the message, and most others below it.
    let around_error = error.map(|at| window(at.saturating_sub(WINDOW_BYTES / 2)));
    [whole_lines(window(0)), whole_lines(around_error.unwrap_or_default()), window(last)].join("\n")
}

/// A frame that is cut short would give a wrong line.
fn whole_lines(window: &str) -> &str {
    window.rsplit_once('\n').map_or(window, |(lines, _)| lines)
}

/// Anything that looks like `a/b.c`, `b.c:12`, `b.c(12,3)` or `"b.c", line 12`.
fn places(text: &str) -> Vec<Place> {
    let is_in_path = |character: char| character.is_ascii_alphanumeric() || "_-./\\@+$~".contains(character);
    let place = |written: &str| {
        let path = written.trim_end_matches('.').trim_start_matches('@').replace('\\', "/");
        let (_, extension) =
            path.rsplit_once('.').filter(|_| !FOREIGN.iter().any(|folder| path.contains(folder)))?;
        let after = &text[written.as_ptr() as usize - text.as_ptr() as usize + written.len()..];
        let digits = [":", "(", "\", line "].iter().find_map(|mark| after.strip_prefix(mark));
        let line = digits.and_then(|rest| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok());
        let is_file =
            (1..=6).contains(&extension.len()) && extension.bytes().all(|it| it.is_ascii_lowercase());
        is_file.then(|| Place { path, line, is_mentioned: written.starts_with('@') })
    };
    let mut found: Vec<Place> = Vec::new();
    for place in text.split(|character| !is_in_path(character)).filter_map(place) {
        if found.len() < MOST_PLACES && found.iter().all(|known| known.path != place.path) {
            found.push(place);
        }
    }
    found
}

fn quotes(text: &str) -> Vec<Vec<String>> {
    let mut spans = Vec::new();
    for line in text.lines() {
        spans.extend(ERROR_MARKS.iter().find_map(|mark| Some(line.split_once(mark)?.1)));
        for (open, close) in QUOTE_MARKS {
            let mut rest = line;
            while let Some((before, after)) = rest.split_once(open) {
                rest = after;
                // An apostrophe opens nothing.
                if !before.ends_with(|it: char| it.is_ascii_alphanumeric())
                    && let Some((quoted, after)) = after.split_once(close)
                {
                    spans.push(quoted);
                    rest = after;
                }
            }
        }
    }
    let is_sentence = |span: &&str| span.split_whitespace().count() > 2;
    let as_words = |span| terms::words(span).take(MOST_TERMS / MOST_QUOTES).map(String::from).collect();
    let mut quotes: Vec<Vec<String>> = spans.into_iter().filter(is_sentence).map(as_words).collect();
    quotes.dedup();
    quotes.truncate(MOST_QUOTES);
    quotes
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_frame_and_its_message_are_found_anywhere_in_a_log(
            path in "([a-z]{1,5}/){1,3}[a-z_]{1,6}\\.(ts|py|go)", line in 1..999u32, style in 0..4usize,
            above in 0..400usize, below in 0..400usize,
        ) {
            let frame = [
                format!("    at run ({path}:{line}:7)"),
                format!("  File \"{path}\", line {line}, in run"),
                format!("看{}({line},3)。", path.replace('/', "\\")),
                format!("\t{path}:{line} +0x1d"),
            ];
            let noise = "12:00 信息 it's fine, isn't it\r\n";
            let log = format!("{}TypeError: no such cart\r\n{}\r\n{}", noise.repeat(above), frame[style], noise.repeat(below));
            let prompt = Prompt::read(&log);
            prop_assert!(prompt.places.contains(&Place { path, line: Some(line), is_mentioned: false }), "{:?}", prompt.places);
            prop_assert!(prompt.quotes.iter().any(|quote| quote == &["no", "such", "cart"]));
        }

        #[test]
        fn any_text_gives_a_bounded_number_of_terms(text in "\\PC{0,60}", copies in 1..200usize) {
            let text: String = (0..copies).map(|copy| format!("{text} w{copy}x")).collect();
            prop_assert!((1..=MOST_TERMS).contains(&Prompt::read(&text).words.len()));
        }
    }
}
