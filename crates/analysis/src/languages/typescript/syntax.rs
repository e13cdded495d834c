//! Parses with oxc, within limits that oxc does not keep itself.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use crate::layout::{extension, file_name};
use crate::span::Span;
use crate::threads::with_stack_of;

/// How deep a tree may be, since reading one recurses.
pub const MAX_DEPTH: usize = 2500;
/// Brackets are counted in strings and comments too, so this leaves room for those that have no partner there.
const MAX_OPEN_BRACKETS: usize = 4 * MAX_DEPTH;
/// The parser tries each `<` as the start of type arguments, which takes quadratic time in a run of them.
const MAX_OPEN_ANGLES: usize = 1000;
/// More than the parser's frames take for one token that opens a level.
const STACK_BYTES_PER_TOKEN: usize = 4 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    JavaScript,
    TypeScript,
    Tsx,
    Declarations,
}

impl Dialect {
    pub fn of(extension: &str) -> Option<Self> {
        Some(match extension {
            "js" | "jsx" | "mjs" | "cjs" | "javascript" => Self::JavaScript,
            "ts" | "mts" | "cts" | "typescript" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "d.ts" => Self::Declarations,
            _ => return None,
        })
    }

    fn source_type(self) -> SourceType {
        match self {
            Self::JavaScript => SourceType::jsx(),
            Self::TypeScript => SourceType::ts(),
            Self::Tsx => SourceType::tsx(),
            Self::Declarations => SourceType::d_ts(),
        }
    }
}

pub fn dialect(path: &str) -> &str {
    let is_declarations = file_name(path).contains(".d.") && extension(path).ends_with("ts");
    if is_declarations { "d.ts" } else { extension(path) }
}

pub struct Parsed<'t> {
    /// `None` after an error that the parser cannot go on from.
    pub program: Option<Program<'t>>,
    /// In the order of the text.
    pub errors: Vec<(Span, String)>,
}

impl Parsed<'_> {
    fn is_better_than(&self, other: &Self) -> bool {
        (self.program.is_none(), self.errors.len()) < (other.program.is_none(), other.errors.len())
    }
}

/// `None` if it is nested too deeply.
pub fn parse<'t>(arena: &'t Allocator, text: &'t str, dialect: Dialect) -> Option<Parsed<'t>> {
    let stack_bytes = most_levels(text)? * STACK_BYTES_PER_TOKEN;
    let parse_as = |source_type| with_stack_of(stack_bytes, || parse_unguarded(arena, text, source_type));
    let by_its_text = parse_as(dialect.source_type().with_unambiguous(true))?;
    if by_its_text.errors.is_empty() {
        return Some(by_its_text);
    }
    // A manifest can make a module of a file that neither imports nor exports.
    let as_module = parse_as(dialect.source_type().with_module(true))?;
    Some(if as_module.is_better_than(&by_its_text) { as_module } else { by_its_text })
}

fn parse_unguarded<'t>(arena: &'t Allocator, text: &'t str, source_type: SourceType) -> Parsed<'t> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        allow_v8_intrinsics: true,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(arena, text, source_type).with_options(options).parse();
    // Nothing runs declarations, and most projects tell the compiler to pass over their lesser faults.
    let is_told = parsed.panicked || !source_type.is_typescript_definition();
    let mut errors: Vec<_> = (parsed.diagnostics.errors().filter(|_| is_told))
        .map(|error| {
            let label = error.labels.iter().find(|it| it.primary()).or(error.labels.first());
            let at = label.map(|it| Span { start: it.offset(), end: it.offset() + it.len() });
            (at.unwrap_or_default(), error.message.to_string())
        })
        .collect();
    errors.sort();
    Parsed { program: (!parsed.panicked).then_some(parsed.program), errors }
}

/// How many levels the parser could open, whatever is code and whatever is a string: each takes a token.
/// `None` if the text is plainly too deep.
fn most_levels(text: &str) -> Option<usize> {
    let (mut tokens, mut brackets, mut angles, mut previous) = (0, 0usize, 0, b' ');
    for &byte in text.as_bytes() {
        match byte {
            b'a'..=b'z' => tokens += usize::from(!previous.is_ascii_lowercase()),
            b'(' | b'[' | b'{' => (tokens, brackets) = (tokens + 1, brackets + 1),
            b')' | b']' | b'}' => (brackets, angles) = (brackets.saturating_sub(1), 0),
            b'<' => (tokens, angles) = (tokens + 1, angles + usize::from(previous != b'<')),
            b'>' | b';' => (tokens, angles) = (tokens + 1, 0),
            b',' | b'"' | b'\'' | b'_' => {}
            _ => tokens += usize::from(byte.is_ascii_punctuation()),
        }
        if brackets > MAX_OPEN_BRACKETS || angles > MAX_OPEN_ANGLES {
            return None;
        }
        previous = byte;
    }
    Some(tokens)
}
