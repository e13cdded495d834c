//! Cuts text into the terms that prompts and files are compared by.

use std::hash::Hasher;

use rustc_hash::FxHasher;

/// A hash of a word's stem.
pub type Term = u32;

/// Anything longer is data.
const MAX_WORD_BYTES: usize = 64;

/// Runs of ASCII letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.as_bytes().iter().position(is_in_word)?..];
        let length = rest.as_bytes().iter().position(|byte| !is_in_word(byte)).unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
    .filter(|word| word.len() <= MAX_WORD_BYTES)
}

/// `parseHTTPReply` has the parts `parse`, `HTTP` and `Reply`.
pub fn parts(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches('_');
        let bytes = rest.as_bytes();
        let ends_before = |&at: &usize| {
            let begins_word =
                !bytes[at - 1].is_ascii_uppercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            bytes[at] == b'_' || (bytes[at].is_ascii_uppercase() && begins_word)
        };
        let part;
        (part, rest) = rest.split_at((1..bytes.len()).find(ends_before).unwrap_or(bytes.len()));
        (!part.is_empty()).then_some(part)
    })
}

/// Each word of `text`, and the parts of those that have several.
pub fn for_each_piece<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    for word in words(text) {
        let mut count = 0;
        for part in parts(word).inspect(|_| count += 1) {
            if part.len() > 1 && !part.starts_with(|first: char| first.is_ascii_digit()) {
                visit(part);
            }
        }
        if count > 1 {
            visit(word);
        }
    }
}

/// The same for any case, underscores and common English ending.
pub fn term(word: &str) -> Term {
    let mut letters = [0; MAX_WORD_BYTES];
    let folded = word.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase());
    let length = letters.iter_mut().zip(folded).map(|(slot, letter)| *slot = letter).count();
    let length = stem(&mut letters[..length]);
    let mut hasher = FxHasher::default();
    hasher.write(&letters[..length]);
    hasher.finish() as Term
}

/// Gives the stem's length.
fn stem(letters: &mut [u8]) -> usize {
    let mut length = letters.len();
    let mut cut = |letters: &[u8], ending: &[u8]| {
        let is_cut = length >= ending.len() + 3 && letters[..length].ends_with(ending);
        length -= if is_cut { ending.len() } else { 0 };
        is_cut
    };
    if !letters.ends_with(b"ss") {
        cut(letters, b"s");
    }
    let _ = [&b"ing"[..], b"ion", b"ed", b"er", b"ly"].iter().any(|ending| cut(letters, ending));
    cut(letters, b"e");
    match &mut letters[..length] {
        [_, _, _, .., last @ b'y'] => *last = b'i',
        [_, _, .., before, last] if before == last => length -= 1,
        _ => {}
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn forms_of_one_word_are_one_term() {
        for forms in
            ["route routes Router routing", "retry retries retried", "validate validation", "log logger"]
        {
            assert!(
                forms.split(' ').all(|form| term(form) == term(forms.split(' ').next().unwrap())),
                "{forms}"
            );
        }
        assert_ne!(term("route"), term("round"));
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_name_has_the_same_terms_in_any_style_and_among_any_text(
            names in prop::collection::vec("[a-z]{2,8}", 2..5), around in "[ 中（.\r\n😀]{1,3}",
        ) {
            let terms = |name: String| {
                let mut terms = Vec::new();
                for_each_piece(&format!("{around}{name}{around}"), |piece| terms.push(term(piece)));
                terms
            };
            let humped = names.iter().map(|name| name[..1].to_uppercase() + &name[1..]).collect();
            prop_assert_eq!(terms(names.join("_")).len(), names.len() + 1);
            prop_assert_eq!(terms(humped), terms(names.join("_").to_uppercase()));
        }
    }
}
