//! Cuts a text into tokens, drops its comments, and pairs its brackets.

use crate::language::Language;

pub const NONE: u32 = u32::MAX;
const LONG_MARKS: [&str; 13] =
    ["...", "=>", "->", "::", "?.", "==", "!=", "<=", ":=", "&&", "||", "**", ".."];
/// After these a slash begins a regular expression, and a quote a string.
const BEFORE_A_VALUE: [&str; 9] =
    ["return", "case", "typeof", "in", "of", "yield", "await", "from", "import"];
/// How many unclosed brackets a closing one may skip to find its own.
const RECOVERY_DEPTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Word,
    Mark,
    Literal,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub class: Class,
    pub start: u32,
    pub end: u32,
    pub line: u32,
    pub begins_line: bool,
    /// For a bracket, the other of its pair.
    pub partner: u32,
    /// The opening bracket around it.
    pub parent: u32,
}

#[derive(Clone, Copy)]
struct Quote {
    closer: &'static str,
    has_escapes: bool,
    /// What begins code inside the string, if anything does.
    hole: Option<&'static str>,
}

struct Lexer<'a> {
    language: Language,
    bytes: &'a [u8],
    at: usize,
    line: u32,
    begins_line: bool,
    tokens: Vec<Token>,
    /// Each open bracket, and the string that goes on after it closes.
    open: Vec<(usize, Option<Quote>)>,
    is_balanced: bool,
}

/// The tokens, and whether every bracket has its partner.
pub fn lex(language: Language, text: &str) -> (Vec<Token>, bool) {
    let mut lexer = Lexer {
        language,
        bytes: text.as_bytes(),
        at: 0,
        line: 1,
        begins_line: true,
        tokens: Vec::with_capacity(text.len() / 6),
        open: Vec::new(),
        is_balanced: true,
    };
    while let Some(&byte) = lexer.bytes.get(lexer.at) {
        lexer.step(byte);
    }
    (lexer.tokens, lexer.is_balanced && lexer.open.is_empty())
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl Lexer<'_> {
    fn step(&mut self, byte: u8) {
        let is_python = self.language == Language::Python;
        let is_script = self.language == Language::Script;
        match byte {
            b' ' | b'\t' | b'\r' | 0x0c => self.at += 1,
            b'\n' => {
                let before = self.bytes[..self.at].strip_suffix(b"\r").unwrap_or(&self.bytes[..self.at]);
                let is_continued = self.tokens.last().is_some_and(|last| last.end as usize == before.len());
                self.begins_line = !(is_python && is_continued && before.ends_with(b"\\"));
                self.skip_to(self.at + 1);
            }
            b'#' if is_python && !matches!(self.open.last(), Some((_, Some(_)))) => self.at = self.line_end(),
            b'/' if !is_python && self.sees("//") && !self.is_in_url() => self.at = self.line_end(),
            b'/' if !is_python && self.sees("/*") => self.block_comment(),
            b'/' if is_script && self.expects_value() => self.regular_expression(),
            b'\'' if self.language == Language::Rust => self.character_or_lifetime(),
            // An apostrophe in the text of a JSX element.
            b'\'' if is_script && self.follows_word() && !self.expects_value() => self.mark(),
            b'"' | b'\'' | b'`' => self.string(self.at),
            _ if is_in_word(byte) || (byte == b'#' && is_script) => self.word(),
            _ => self.mark(),
        }
    }

    fn sees(&self, text: &str) -> bool {
        self.bytes[self.at..].starts_with(text.as_bytes())
    }

    fn find(&self, from: usize, is_it: impl Fn(u8) -> bool) -> usize {
        let rest = self.bytes.get(from..).unwrap_or_default();
        rest.iter().position(|byte| is_it(*byte)).map_or(self.bytes.len(), |found| from + found)
    }

    fn line_end(&self) -> usize {
        self.find(self.at, |byte| byte == b'\n')
    }

    fn skip_to(&mut self, end: usize) {
        self.line += self.bytes[self.at..end].iter().filter(|byte| **byte == b'\n').count() as u32;
        self.at = end;
    }

    fn push(&mut self, class: Class, start: usize, end: usize) {
        let parent = self.open.last().map_or(NONE, |(open, _)| *open as u32);
        let begins_line = std::mem::take(&mut self.begins_line);
        let (start, line) = (start as u32, self.line);
        self.tokens.push(Token { class, start, end: end as u32, line, begins_line, partner: NONE, parent });
        self.skip_to(end);
    }

    fn follows_word(&self) -> bool {
        self.bytes[..self.at].last().is_some_and(|byte| is_in_word(*byte))
    }

    fn is_in_url(&self) -> bool {
        let before = &self.bytes[..self.at];
        before.ends_with(b"http:") || before.ends_with(b"https:")
    }

    fn expects_value(&self) -> bool {
        let Some(last) = self.tokens.last() else { return true };
        let text = &self.bytes[last.start as usize..last.end as usize];
        match last.class {
            Class::Word => BEFORE_A_VALUE.iter().any(|word| word.as_bytes() == text),
            Class::Mark => !matches!(text, b")" | b"]" | b"}" | b"<" | b"+" | b"-"),
            Class::Literal => false,
        }
    }

    fn block_comment(&mut self) {
        let mut depth = 1;
        let mut end = self.at + 2;
        while depth > 0 && end < self.bytes.len() {
            let change = match &self.bytes[end..] {
                [b'*', b'/', ..] => -1,
                [b'/', b'*', ..] if self.language == Language::Rust => 1,
                _ => 0,
            };
            depth += change;
            end += if change == 0 { 1 } else { 2 };
        }
        self.is_balanced &= depth == 0;
        self.skip_to(end);
    }

    fn regular_expression(&mut self) {
        const LONGEST: usize = 4096;
        let mut is_in_class = false;
        let mut end = self.at + 1;
        while let Some(byte) = self.bytes.get(end).filter(|byte| **byte != b'\n' && end < self.at + LONGEST) {
            match byte {
                b'\\' => end += 1,
                b'[' | b']' => is_in_class = *byte == b'[',
                b'/' if !is_in_class => return self.push(Class::Literal, self.at, end + 1),
                _ => {}
            }
            end += 1;
        }
        self.mark();
    }

    fn character_or_lifetime(&mut self) {
        let word_end = self.find(self.at + 1, |byte| !is_in_word(byte));
        if word_end > self.at + 1 && self.bytes.get(word_end) != Some(&b'\'') {
            self.push(Class::Literal, self.at, word_end);
        } else {
            self.string(self.at);
        }
    }

    fn word(&mut self) {
        let start = self.at;
        let end = self.find(start + 1, |byte| !is_in_word(byte));
        let word = &self.bytes[start..end];
        let is_prefix = word.len() <= 2 && word.iter().all(|letter| b"rbfuRBFU".contains(letter));
        if self.language == Language::Rust && matches!(word, b"r" | b"br") {
            let quote = self.find(end, |byte| byte != b'#');
            if self.bytes.get(quote) == Some(&b'"') {
                let closer = [b"\"", &self.bytes[end..quote]].concat();
                let length = self.bytes[quote + 1..].windows(closer.len()).position(|part| part == closer);
                let end = length.map_or(self.bytes.len(), |length| quote + 1 + length + closer.len());
                return self.push(Class::Literal, start, end);
            }
        } else if self.language == Language::Python
            && is_prefix
            && matches!(self.bytes.get(end), Some(b'"' | b'\''))
        {
            self.at = end;
            return self.string(start);
        }
        self.push(if word[0].is_ascii_digit() { Class::Literal } else { Class::Word }, start, end);
    }

    /// `start` is before any prefix, and `self.at` at the quote.
    fn string(&mut self, start: usize) {
        let may_be_triple = matches!(self.language, Language::Python | Language::Java);
        let closer = ["\"\"\"", "'''", "\"", "'", "`"]
            .into_iter()
            .find(|quote| self.sees(quote) && (may_be_triple || quote.len() == 1))
            .unwrap_or("\"");
        let hole = match self.language {
            Language::Script if closer == "`" => Some("${"),
            Language::Python if self.bytes[start..self.at].iter().any(|letter| b"fF".contains(letter)) => {
                Some("{")
            }
            _ => None,
        };
        let has_escapes = !(self.language == Language::Go && closer == "`");
        self.string_part(start, self.at + closer.len(), Quote { closer, has_escapes, hole });
    }

    fn string_part(&mut self, start: usize, mut end: usize, quote: Quote) {
        let spans_lines = quote.closer.len() == 3 || quote.closer == "`" || self.language == Language::Rust;
        while let Some(rest @ [first, ..]) = self.bytes.get(end..) {
            if rest.starts_with(quote.closer.as_bytes()) {
                return self.push(Class::Literal, start, end + quote.closer.len());
            } else if *first == b'\n' && !spans_lines {
                return self.push(Class::Literal, start, end);
            } else if rest.starts_with(b"\\\r\n") {
                end += 3;
            } else if (*first == b'\\' && quote.has_escapes && !rest.starts_with(b"\\{"))
                || (quote.hole == Some("{") && rest.starts_with(b"{{"))
            {
                end += 2;
            } else if let Some(hole) = quote.hole.filter(|hole| rest.starts_with(hole.as_bytes())) {
                self.push(Class::Literal, start, end + hole.len() - 1);
                self.push(Class::Mark, self.at, self.at + 1);
                return self.open.push((self.tokens.len() - 1, Some(quote)));
            } else {
                end += 1;
            }
        }
        self.is_balanced = false;
        self.push(Class::Literal, start, self.bytes.len());
    }

    fn mark(&mut self) {
        let byte = self.bytes[self.at];
        let may_be_long = b".=-:?!<&|*".contains(&byte);
        let long = LONG_MARKS.iter().find(|mark| may_be_long && self.sees(mark));
        self.push(Class::Mark, self.at, self.at + long.map_or(1, |mark| mark.len()));
        match byte {
            b'(' | b'[' | b'{' => self.open.push((self.tokens.len() - 1, None)),
            b')' => self.close(b'('),
            b']' => self.close(b'['),
            b'}' => self.close(b'{'),
            _ => {}
        }
    }

    fn close(&mut self, opener: u8) {
        let closer = self.tokens.len() - 1;
        let is_own = |(open, _): &(usize, _)| self.bytes[self.tokens[*open].start as usize] == opener;
        let skipped = self.open.iter().rev().take(RECOVERY_DEPTH).position(is_own);
        self.is_balanced &= skipped == Some(0);
        let Some(skipped) = skipped else { return };
        self.open.truncate(self.open.len() - skipped);
        let Some((open, string)) = self.open.pop() else { return };
        self.tokens[open].partner = closer as u32;
        self.tokens[closer].partner = open as u32;
        self.tokens[closer].parent = self.tokens[open].parent;
        if let Some(quote) = string {
            self.string_part(self.at, self.at, quote);
        }
    }
}
