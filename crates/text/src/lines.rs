use std::path::Path;

/// Shows control characters as symbols instead of letting a terminal obey them. Line breaks stay.
pub fn printable(text: &str) -> String {
    replace_controls(&text.replace("\r\n", "\n"), |control, shown| match control {
        '\n' => shown.push('\n'),
        '\t' => shown.push_str("   "),
        '\0'..='\x1f' => shown.extend(char::from_u32(0x2400 + control as u32)),
        _ => shown.push('\u{fffd}'),
    })
}

/// One line with ASCII escapes, for logs and for output that a script may read.
pub fn escaped(text: &str) -> String {
    replace_controls(text, |control, shown| shown.extend(control.escape_default()))
}

/// A control is whatever could move a terminal's cursor, or reorder or break the line.
pub fn replace_controls(text: &str, replace: impl Fn(char, &mut String)) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            replace(character, &mut shown);
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

pub fn display_path(path: &Path) -> String {
    one_line(&path.to_string_lossy())
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and 3 more".
pub fn list_at_most(names: &[String], most: usize) -> String {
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
        #![proptest_config(testing::seeded())]
        #[test]
        fn no_control_character_survives(text in "(\\PC|[\\x00-\\x1f\\x7f-\\u{9f}])*") {
            prop_assert!(printable(&text).chars().all(|c| c == '\n' || !c.is_control()));
            prop_assert!(!escaped(&text).contains(char::is_control));
        }
    }

    #[test]
    fn an_escape_is_shown_and_hides_nothing() {
        assert_eq!(printable("a\x1b]0;标题\r\nb"), "a␛]0;标题\nb");
    }
}
