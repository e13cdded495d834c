//! Names as text: what every language calls a word.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_character(character)).filter(|word| !word.is_empty())
}

/// Where `name` stands whole. It may hold other characters than a word's, as `$el` and `#size` do.
pub fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = u32> + 'a {
    let is_joined = |edge: Option<char>, neighbour: Option<char>| {
        edge.is_some_and(is_word_character) && neighbour.is_some_and(is_word_character)
    };
    let found = memchr::memmem::find_iter(text.as_bytes(), name.as_bytes()).take_while(|_| !name.is_empty());
    found
        .filter(move |&at| {
            !is_joined(name.chars().next(), text[..at].chars().next_back())
                && !is_joined(name.chars().next_back(), text[at + name.len()..].chars().next())
        })
        .map(|at| at as u32)
}

pub fn has_word(text: &str, name: &str) -> bool {
    occurrences(text, name).next().is_some()
}

pub fn with_initial(name: &str, is_capital: bool) -> String {
    let (initial, rest) = name.split_at(name.ceil_char_boundary(1));
    (if is_capital { initial.to_uppercase() } else { initial.to_lowercase() }) + rest
}

/// For the tables of the languages, which are words with spaces between them.
pub fn is_among(table: &str, word: &str) -> bool {
    table.contains(word) && table.split_ascii_whitespace().any(|entry| entry == word)
}

/// A word or a mark, hashed.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Key(u32);

impl Key {
    pub fn word(word: &str) -> Self {
        Self((FxBuildHasher.hash_one(word.as_bytes()) >> 8) as u32)
    }

    /// A language marks what a file may declare, so that other files need not be parsed to find it.
    pub fn mark(mark: &str) -> Self {
        Self(!Self::word(mark).0)
    }

    /// Stands for a name of several words too.
    pub fn name(name: &str) -> Self {
        Self::word(words(name).max_by_key(|word| word.len()).unwrap_or(name))
    }
}

/// What a file holds, small enough to keep for every file. It errs only toward "yes".
#[derive(Default)]
pub struct Vocabulary(Box<[Key]>);

impl Vocabulary {
    pub fn new(text: &str, mut keys: FxHashSet<Key>) -> Self {
        if text.is_ascii() {
            let parts =
                text.as_bytes().split(|&byte| !IS_WORD_BYTE[byte as usize]).filter(|it| !it.is_empty());
            keys.extend(parts.map(|word| Key((FxBuildHasher.hash_one(word) >> 8) as u32)));
        } else {
            keys.extend(words(text).map(Key::word));
        }
        let mut keys: Box<[Key]> = keys.into_iter().collect();
        keys.sort_unstable();
        Self(keys)
    }

    pub fn has(&self, key: Key) -> bool {
        self.0.binary_search(&key).is_ok()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// Reading every file once is most of a first answer's time.
const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_name_is_found_whole() {
        let found: Vec<_> = occurrences("fee fees _fee a.fee(é) éfee “fee”", "fee").collect();
        assert_eq!(found, [0, 16, 33]);
        assert!(has_word("a.#size", "#size"));
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn the_vocabulary_has_every_name_that_occurs(text in "[ab_é$ .\n]{0,12}", name in "\\$?[ab_é]{1,2}") {
            let vocabulary = Vocabulary::new(&text, FxHashSet::default());
            prop_assert!(!has_word(&text, &name) || vocabulary.has(Key::name(&name)));
        }
    }
}
