//! Reads one script, and as much as can be read of one that is half written.

use oxc_allocator::Allocator;

use super::reader::Reader;
use super::syntax::{Dialect, Parsed, parse};
use crate::outline::Builder;
use crate::span::Span;

pub struct Script {
    pub span: Span,
    pub dialect: Dialect,
    /// It is surely meant to be code of its dialect, so what does not parse is an error.
    pub is_certain: bool,
}

impl Script {
    pub fn read(&self, b: &Builder) {
        let (arena, text) = (Allocator::default(), self.span.of(b.text));
        let Some(parsed) = parse(&arena, text, self.dialect) else { return b.refuse_as_too_deep() };
        if parsed.errors.is_empty() {
            return self.take(b, self.span, &parsed);
        }
        // Flow and Babel allow types in JavaScript, and most are written as in TypeScript.
        let as_typed =
            (self.dialect == Dialect::JavaScript).then(|| parse(&arena, text, Dialect::Tsx)).flatten();
        let is_flow =
            self.dialect == Dialect::JavaScript && (text.contains("@flow") || text.contains("@noflow"));
        let has_types = is_flow || as_typed.as_ref().is_some_and(|it| it.errors.is_empty());
        let (at, message) = &parsed.errors[0];
        if self.is_certain && !has_types {
            b.syntax_error(shifted(*at, self.span), || message.clone());
        } else if !is_flow {
            b.misread(shifted(*at, self.span));
        }
        let (parsed, dialect) = match as_typed.filter(|_| has_types) {
            Some(typed) => (typed, Dialect::Tsx),
            None => (parsed, self.dialect),
        };
        if parsed.program.is_some() {
            return self.take(b, self.span, &parsed);
        }
        top_level_parts(text).for_each(|part| self.salvage(b, b.span_of(part), dialect));
    }

    /// Reads a part as it is, or else without the line at which it fails.
    fn salvage(&self, b: &Builder, part: Span, dialect: Dialect) {
        let (arena, text) = (Allocator::default(), part.of(b.text));
        let Some(parsed) = parse(&arena, text, dialect) else { return b.misread(part) };
        let Some((at, _)) = parsed.errors.last().filter(|_| parsed.program.is_none()) else {
            return self.take(b, part, &parsed);
        };
        let line = at.whole_lines(text);
        let mut without_line = text.to_owned();
        without_line.replace_range(line.range(), &" ".repeat(line.range().len()));
        match parse(&arena, &without_line, dialect).filter(|it| it.program.is_some()) {
            Some(parsed) => {
                b.misread(shifted(line, part));
                self.take(b, part, &parsed);
            }
            None => b.misread(part),
        }
    }

    fn take(&self, b: &Builder, part: Span, parsed: &Parsed) {
        parsed.errors.iter().for_each(|(at, _)| b.misread(shifted(*at, part)));
        if let Some(program) = &parsed.program {
            Reader::read(b, program, part.start, self.dialect != Dialect::JavaScript);
        }
    }
}

fn shifted(inner: Span, outer: Span) -> Span {
    Span { start: outer.start + inner.start, end: outer.start + inner.end }
}

/// Splits before each line that is not indented and follows the end of a statement.
fn top_level_parts(text: &str) -> impl Iterator<Item = &str> {
    let starts_part = move |&at: &usize| {
        let is_declaration = ["export ", "import ", "function "].iter().any(|it| text[at..].starts_with(it));
        text[at..].starts_with(|it: char| it.is_alphabetic() || "@/".contains(it)) && {
            let before = text[..at].trim_end();
            let is_after_blank_line = text[before.len()..at].matches('\n').count() > 1;
            let previous_line = before.rsplit('\n').next().unwrap_or_default();
            before.ends_with([';', '}'])
                || is_after_blank_line
                || (is_declaration && !before.ends_with("*/") && !previous_line.starts_with('@'))
        }
    };
    let ends = text.match_indices('\n').map(|it| it.0 + 1).filter(starts_part).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}
