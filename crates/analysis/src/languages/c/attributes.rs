//! Macros that stand for attributes, as in `class API Store` and `int size GUARDED_BY(lock);`. The grammar takes
//! them for names, and then misreads the whole declaration.

use crate::span::Span;
use crate::words::{is_among, words};

const BEFORE_AN_EXPRESSION: &str =
    "return else do case goto throw new delete sizeof define undef ifdef ifndef if elif";
const TYPE_WORDS: &str = "void char short int long float double signed unsigned bool static extern inline struct enum union typedef";

fn is_macro(word: &str) -> bool {
    word.len() > 2 && word.contains(char::is_uppercase) && !word.contains(char::is_lowercase)
}

/// The end of the bracket that opens at the start of a text, on the same line.
fn bracket_end(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().take(200).take_while(|&byte| byte != b'\n').position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    end.filter(|_| text.starts_with('(')).map(|end| end + 1)
}

/// How far the attribute goes, if the word at `span` is one.
fn attribute_at(text: &str, span: Span) -> Option<usize> {
    let (before, after) = (text[..span.start as usize].trim_end(), &text[span.end as usize..]);
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    let previous = before.rsplit(|it| !is_name(it)).next().unwrap_or_default();
    let line = &before[before.ceil_char_boundary(before.len().saturating_sub(200))..];
    let line = line.rsplit('\n').next().unwrap_or_default().trim_start();
    if let Some(end) = bracket_end(after) {
        let is_declaration = words(line).count() > 1
            && !line.contains(['=', '#'])
            && !words(line).any(|it| is_among("if for while switch return else", it));
        let follows_name = (!previous.is_empty()
            && !is_among(TYPE_WORDS, previous)
            && !is_among(BEFORE_AN_EXPRESSION, previous))
            || (before.ends_with(')') && !line.starts_with('('));
        return (is_declaration && follows_name && after[end..].trim_start().starts_with([';', '{', '=']))
            .then_some(end);
    }
    let next = after.trim_start_matches(' ');
    let (name, rest) = next.split_at(next.find(|it| !is_name(it)).unwrap_or(next.len()));
    let rest = rest.trim_start();
    let heads_class =
        is_among("class struct", previous) && (rest.starts_with(['{', ':']) || rest.starts_with("final"));
    let is_first = text[before.len()..span.start as usize].contains('\n') && !before.ends_with('\\');
    let heads_declaration = is_first
        && name != "const"
        && (rest.starts_with(|it: char| it.is_alphabetic() || "_*&".contains(it))
            || is_among(TYPE_WORDS, name));
    (!name.is_empty() && (heads_class || heads_declaration)).then_some(0)
}

/// The text with spaces in their place. `None` if it has none.
pub fn blanked(text: &str) -> Option<String> {
    let mut result = None;
    for span in words(text).filter(|word| is_macro(word)).map(|word| Span::within(text, word)) {
        if let Some(more) = attribute_at(text, span) {
            let range = span.start as usize..span.end as usize + more;
            result.get_or_insert_with(|| text.as_bytes().to_vec())[range].fill(b' ');
        }
    }
    String::from_utf8(result?).ok()
}
