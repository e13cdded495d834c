//! Text for people: safe for a terminal, and short.

use std::path::Path;

/// Shows control characters instead of letting a terminal obey them. Line breaks stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\n' => shown.push('\n'),
            '\t' => shown.push_str("   "),
            '\0'..='\x1f' => shown.extend(char::from_u32(0x2400 + character as u32)),
            // DEL, the C1 controls, and the marks that reorder text.
            '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.push('\u{fffd}'),
            _ => shown.push(character),
        }
    }
    shown
}

pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

pub fn shown(path: &Path) -> String {
    one_line(&path.to_string_lossy())
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and 3 more".
pub fn some_of(names: &[String], most: usize) -> String {
    let listed = names[..names.len().min(most)].join(", ");
    match names.len().saturating_sub(most) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn no_control_character_survives(text in "(\\PC|[\\x00-\\x1f\\x7f-\\u{9f}])*") {
            prop_assert!(printable(&text).chars().all(|c| c == '\n' || !c.is_control()));
        }
    }

    #[test]
    fn an_escape_is_shown_and_hides_nothing() {
        assert_eq!(printable("a\x1b]0;标题\r\nb"), "a␛]0;标题\nb");
    }
}
