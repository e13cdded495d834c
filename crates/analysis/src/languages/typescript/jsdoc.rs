//! The types that JavaScript states in comments.

use oxc_allocator::Allocator;
use oxc_ast::ast::Statement;

use super::reader::Reader;
use super::syntax::{Dialect, parse};
use crate::outline::{Expr, Flags, Kind, Space};
use crate::span::Span;

/// `@param {type} name`.
pub struct Tag<'a> {
    kind: &'a str,
    stated: &'a str,
    name: &'a str,
    is_optional: bool,
    /// All that follows the kind.
    rest: &'a str,
}

fn tags_in(comment: &str) -> Vec<Tag<'_>> {
    fn tag(text: &str) -> Tag<'_> {
        let (kind, rest) = text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
        let mut depth = 0;
        let closes = |it: char| {
            depth += i32::from(it == '{') - i32::from(it == '}');
            depth == 0
        };
        let braced = rest.trim_start();
        let (stated, after) = match braced.starts_with('{').then(|| braced.find(closes)).flatten() {
            Some(end) => (&braced[1..end], braced[end + 1..].trim_start()),
            None => (&braced[..0], braced),
        };
        let named = after.trim_start_matches('[');
        let name = &named
            [..named.find(|it: char| !it.is_alphanumeric() && !"_$.".contains(it)).unwrap_or(named.len())];
        Tag { kind, stated, name, is_optional: after.starts_with('[') || stated.ends_with('='), rest }
    }
    let starts_tag = |&(at, _): &(usize, &str)| comment[..at].ends_with([' ', '*', '\t']);
    let starts: Vec<_> =
        comment.match_indices('@').filter(starts_tag).map(|it| it.0).chain([comment.len()]).collect();
    starts.windows(2).map(|it| tag(&comment[it[0] + 1..it[1]])).collect()
}

impl<'a> Reader<'a> {
    /// The comment of a statement or a property is also that of the value in it.
    pub fn pass_documentation(&self, holder: Span, held: Span) {
        let documentation = &mut self.documentation.borrow_mut();
        if let Some(&comment) = documentation.get(&holder.start) {
            documentation.entry(held.start).or_insert(comment);
        }
    }

    pub fn tags_of(&self, code: Span) -> Vec<Tag<'a>> {
        self.documentation.borrow().get(&code.start).map_or_else(Vec::new, |it| tags_in(it.of(self.b.text)))
    }

    /// Reads a part of a comment as the end of a statement of TypeScript.
    fn as_statement(&self, start: &str, rest: &str, read: impl FnOnce(&Statement) -> Expr) -> Expr {
        let (arena, text) = (Allocator::default(), [start, rest].concat());
        let parsed = parse(&arena, &text, Dialect::TypeScript).filter(|it| it.errors.is_empty());
        let Some(statement) = parsed.as_ref().and_then(|it| it.program.as_ref()?.body.first()) else {
            return Expr::UNKNOWN;
        };
        let outer = self.offset.replace(self.b.span_of(rest).start.wrapping_sub(start.len() as u32));
        let read = read(statement);
        self.offset.set(outer);
        read
    }

    fn stated(&self, tag: Option<&Tag>) -> Expr {
        let b = self.b;
        let Some(text) =
            tag.map(|it| it.stated.trim().trim_matches(['?', '!', '=', '.'])).filter(|it| !it.is_empty())
        else {
            return Expr::NONE;
        };
        match text {
            "string" | "number" | "boolean" => Expr::PLAIN,
            "void" | "null" | "undefined" => Expr::NOTHING,
            "*" | "any" | "object" | "unknown" => Expr::UNKNOWN,
            _ if text.chars().all(char::is_alphanumeric) => b.name(b.span_of(text), Space::Type),
            _ => self.as_statement("type _=", text, |statement| match statement {
                Statement::TSTypeAliasDeclaration(alias) => self.type_of(&alias.type_annotation),
                _ => Expr::UNKNOWN,
            }),
        }
    }

    pub fn documented_type(&self, code: Span) -> Expr {
        self.stated(self.tags_of(code).iter().find(|it| it.kind == "type"))
    }

    /// `/** @type {Cart} */ (value)`.
    pub fn documented_cast(&self, parenthesized: Span) -> Expr {
        let is_own = |comment: &Span| {
            Span { start: comment.end, end: parenthesized.start }.of(self.b.text).trim_start().is_empty()
        };
        let has_own = self.documentation.borrow().get(&parenthesized.start).is_some_and(is_own);
        if has_own { self.documented_type(parenthesized) } else { Expr::NONE }
    }

    pub fn documented_result(&self, tags: &[Tag]) -> Expr {
        self.stated(tags.iter().find(|it| it.kind.starts_with("return")))
    }

    /// Its type, and whether it is optional.
    pub fn documented_parameter(&self, tags: &[Tag], name: &str) -> (Expr, bool) {
        let tag = tags.iter().find(|it| it.kind == "param" && it.name == name);
        (self.stated(tag), tag.is_some_and(|it| it.is_optional))
    }

    /// Notes what each comment is about, and reads the types that it defines or imports.
    pub fn read_documentation(&self, comments: &[Span]) {
        let b = self.b;
        for &comment in comments.iter().filter(|it| !self.is_typed && it.of(b.text).starts_with("/**")) {
            let code = b.span_of(b.text[comment.end as usize..].trim_start());
            self.documentation.borrow_mut().insert(code.start, comment);
            let tags = tags_in(comment.of(b.text));
            for (index, tag) in tags.iter().enumerate() {
                match tag.kind {
                    "typedef" => self.typedef(tag, &tags[index + 1..], comment),
                    "import" => {
                        let rest = tag.rest.trim_end_matches(['*', '/', ' ', '\t', '\r', '\n']);
                        self.as_statement("import", rest, |statement| {
                            if let Statement::ImportDeclaration(import) = statement {
                                self.import(import, b.span_of(rest), false);
                            }
                            Expr::NONE
                        });
                    }
                    _ => {}
                }
            }
        }
    }

    fn typedef(&self, tag: &Tag, later: &[Tag], comment: Span) {
        let b = self.b;
        let defined = b.define(Kind::TypeAlias, b.span_of(tag.name), comment).flag(Flags::EXPORTED);
        if !matches!(tag.stated, "" | "Object" | "object") {
            match self.stated(Some(tag)) {
                stated if tag.stated.starts_with("import(") && !tag.stated.contains('<') => {
                    defined.kind(Kind::Alias).value(stated)
                }
                stated => defined.declared(stated),
            };
            return;
        }
        defined.kind(Kind::Interface).inside(|| {
            for property in
                later.iter().take_while(|it| it.kind != "typedef").filter(|it| it.kind.starts_with("prop"))
            {
                b.define(Kind::Field, b.span_of(property.name), b.span_of(property.rest))
                    .declared(self.stated(Some(property)));
            }
        });
    }
}
