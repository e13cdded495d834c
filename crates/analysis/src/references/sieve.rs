//! Tells by the text alone that a file only uses a name, so that it need not be parsed to find definitions.

use crate::words::{is_among, occurrences};

/// No definition follows one of these, in any language.
const BEFORE_A_VALUE: &str = "return await yield raise throw assert if elif not and or with new";
/// Of a very long line.
const LOOK_BACK: usize = 200;

pub fn may_define(text: &str, name: &str) -> bool {
    occurrences(text, name).map(|at| at as usize).any(|at| {
        let before = &text[text.ceil_char_boundary(at.saturating_sub(LOOK_BACK))..at];
        !is_use(before.rsplit('\n').next().unwrap_or_default(), &text[at + name.len()..])
    })
}

fn is_use(before: &str, after: &str) -> bool {
    let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
    let lead = before.trim_end_matches(|it| is_in_name(it) || it == '.').trim_end();
    let word = &lead[lead.trim_end_matches(is_in_name).len()..];
    let is_value = lead.ends_with(['=', '(', '[']) || is_among(BEFORE_A_VALUE, word);
    let is_member = before.ends_with('.') && !before.ends_with("..") && !before.contains("fun ");
    let is_import = before.trim_start().starts_with("from ") && before.contains(" import ");
    let is_followed = after.starts_with(['(', '.']);
    is_import
        || is_followed && (is_value || is_member && (lead.is_empty() || lead.ends_with([')', ',', ':'])))
}
