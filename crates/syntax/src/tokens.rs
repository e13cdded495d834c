//! A file's tokens, by position. A position outside the file holds the empty text.

use std::ops::Range;

use crate::language::Language;
use crate::lexer::{self, Class, NONE, Token};

/// No header, type or path is longer. It keeps the time linear on any input.
pub const LOOK_AHEAD: usize = 400;

pub struct Tokens {
    pub language: Language,
    pub text: String,
    pub is_balanced: bool,
    list: Vec<Token>,
}

impl Tokens {
    pub(crate) fn new(language: Language, text: String) -> Self {
        let (list, is_balanced) = lexer::lex(language, &text);
        Self { language, text, is_balanced, list }
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub fn at(&self, at: usize) -> &str {
        let text = |token: &Token| self.text.get(token.start as usize..token.end as usize);
        self.list.get(at).and_then(text).unwrap_or_default()
    }

    pub fn before(&self, at: usize) -> &str {
        self.at(at.wrapping_sub(1))
    }

    pub fn after(&self, at: usize) -> &str {
        self.at(at.wrapping_add(1))
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.list.get(at).is_some_and(|token| token.class == Class::Word)
    }

    pub fn is_literal(&self, at: usize) -> bool {
        self.list.get(at).is_some_and(|token| token.class == Class::Literal)
    }

    /// What a string holds.
    pub fn string(&self, at: usize) -> Option<&str> {
        const QUOTES: [char; 3] = ['"', '\'', '`'];
        Some(self.at(at)).filter(|text| text.starts_with(QUOTES)).map(|text| text.trim_matches(QUOTES))
    }

    pub fn line(&self, at: usize) -> u32 {
        self.list.get(at).map_or(0, |token| token.line)
    }

    pub(crate) fn begins_line(&self, at: usize) -> bool {
        self.list.get(at).is_none_or(|token| token.begins_line)
    }

    /// Where it begins in the text.
    pub fn offset(&self, at: usize) -> usize {
        self.list.get(at).map_or(self.text.len(), |token| token.start as usize)
    }

    pub(crate) fn column(&self, at: usize) -> usize {
        self.text[..self.offset(at)].bytes().rev().take_while(|byte| *byte != b'\n').count()
    }

    /// The token's line, up to `reach` characters on either side.
    pub fn line_around(&self, at: usize, reach: usize) -> &str {
        let (before, after) = self.text.split_at(self.offset(at));
        let length = |side: &mut dyn Iterator<Item = char>| -> usize {
            side.take(reach).take_while(|character| *character != '\n').map(char::len_utf8).sum()
        };
        self.text[before.len() - length(&mut before.chars().rev())..before.len() + length(&mut after.chars())]
            .trim()
    }

    /// The other bracket of a pair. For any other token, itself.
    pub fn partner(&self, at: usize) -> usize {
        self.list.get(at).filter(|token| token.partner != NONE).map_or(at, |token| token.partner as usize)
    }

    /// The opening bracket around a token.
    pub fn parent(&self, at: usize) -> Option<usize> {
        self.list.get(at).filter(|token| token.parent != NONE).map(|token| token.parent as usize)
    }

    pub(crate) fn parents(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |open| self.parent(*open)).take(LOOK_AHEAD)
    }

    pub(crate) fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open).max(open + 1)
    }

    /// The position after a token, or after the brackets that it opens.
    pub fn skip(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The tokens from `from` on that have the same brackets around them. Of inner ones, only the opener.
    pub(crate) fn siblings(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |at| Some(self.skip(*at)))
            .take_while(|at| *at < self.len() && self.partner(*at) >= *at)
    }

    /// The position after the type arguments that begin at `at`, or `at` if none do.
    pub(crate) fn skip_angles(&self, at: usize) -> usize {
        if self.at(at) != "<" || matches!(self.language, Language::Python | Language::Go) {
            return at;
        }
        let mut depth = 0;
        for next in self.siblings(at).take(LOOK_AHEAD) {
            match self.at(next) {
                "<" => depth += 1,
                ">" if depth == 1 => return next + 1,
                ">" => depth -= 1,
                ";" | "&&" | "||" | "==" | "!=" | "<=" | "/" => break,
                _ => {}
            }
        }
        at
    }

    /// The items between a pair of brackets. `is_generic` is asked about the two ends of each `<…>`.
    pub(crate) fn items(&self, open: usize, is_generic: impl Fn(usize, usize) -> bool) -> Vec<Range<usize>> {
        let Range { mut start, end } = self.inside(open);
        let mut items = Vec::new();
        let mut at = start;
        while at < end {
            let closer = |mark| self.siblings(at + 1).take(LOOK_AHEAD).find(|next| self.at(*next) == mark);
            let closure_end = match (self.language, self.at(at)) {
                (Language::Rust, "|") if at == start || matches!(self.before(at), "move" | "&" | "mut") => {
                    closer("|")
                }
                (Language::Python, "lambda") => closer(":"),
                _ => None,
            };
            if self.at(at) == "," {
                items.push(start..at);
                start = at + 1;
            }
            let angles_end = Some(self.skip_angles(at)).filter(|after| *after > at && is_generic(at, *after));
            at = angles_end.or(closure_end.map(|last| last + 1)).unwrap_or(self.skip(at));
        }
        items.push(start..end);
        items.retain(|item| !item.is_empty());
        items
    }

    /// The position after the statement or member that goes on at `from`.
    pub(crate) fn statement_end(&self, from: usize) -> usize {
        let mut at = from;
        while at < self.len() && self.partner(at) >= at {
            let could_have_ended = self.is_word(at.wrapping_sub(1))
                || self.is_literal(at.wrapping_sub(1))
                || matches!(self.before(at), ")" | "]" | "}" | ">");
            let could_begin = (self.is_word(at) || self.at(at) == "@")
                && !matches!(self.at(at), "extends" | "as" | "satisfies" | "in" | "instanceof");
            let ends_at_lines = !matches!(self.language, Language::Rust | Language::Java);
            if matches!(self.at(at), ";" | ",") {
                return at + 1;
            } else if ends_at_lines && at > from && self.begins_line(at) && could_have_ended && could_begin {
                break;
            }
            at = self.skip_angles(at).max(self.skip(at));
        }
        at
    }

    /// The last name of the path that begins at `at`, such as `c` in `a.b.c`.
    pub(crate) fn path_end(&self, mut at: usize) -> usize {
        while self.after(at) == self.path_mark() && self.is_word(at + 2) {
            at += 2;
        }
        at
    }

    pub(crate) fn path_mark(&self) -> &'static str {
        if self.language == Language::Rust { "::" } else { "." }
    }

    /// The tokens as one text, the same however they are spaced.
    pub fn joined(&self, range: Range<usize>) -> String {
        let is_optional = |at: &usize| {
            self.at(*at) == ";" || (self.at(*at) == "," && matches!(self.after(*at), ")" | "]" | "}"))
        };
        range.filter(|at| !is_optional(at)).map(|at| self.at(at)).collect::<Vec<_>>().join(" ")
    }

    /// Each place where `name` stands as a word of the code.
    pub fn occurrences<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        let token_at =
            |(offset, _)| self.list.binary_search_by_key(&offset, |token| token.start as usize).ok();
        self.text.match_indices(name).filter_map(token_at).filter(move |at| self.at(*at) == name)
    }
}
