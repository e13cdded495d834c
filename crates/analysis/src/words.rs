//! Names as text: what every language calls a word.

pub fn is_word_character(character: char) -> bool {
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

/// The one that a name is most likely a slip for.
pub fn nearest<'a>(name: &str, others: impl Iterator<Item = &'a str>) -> Option<String> {
    let plain = |it: &str| it.replace('_', "").to_lowercase();
    let (wanted, most_edits) = (plain(name), ((name.len() + 1) / 4).min(2));
    let near = others.filter(|it| *it != name && it.len().abs_diff(name.len()) <= 4);
    let scored = near.map(|it| (strsim::osa_distance(&wanted, &plain(it)), it));
    scored.filter(|it| it.0 <= most_edits).min().map(|it| it.1.into())
}

/// For the tables of the languages, which are words with spaces between them.
pub fn is_among(table: &str, word: &str) -> bool {
    let (table, word) = (table.as_bytes(), word.as_bytes());
    let is_entry_at = |at: usize| {
        (at == 0 || table[at - 1] == b' ')
            && table.get(at + word.len()).is_none_or(|&next| next == b' ')
            && table[at..].starts_with(word)
    };
    word.first().is_some_and(|&first| memchr::memchr_iter(first, table).any(is_entry_at))
        && !word.contains(&b' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_whole() {
        let found: Vec<_> = occurrences("fee fees _fee a.fee(é) éfee “fee”", "fee").collect();
        assert_eq!(found, [0, 16, 33]);
        assert!(has_word("a.#size", "#size"));
    }
}
