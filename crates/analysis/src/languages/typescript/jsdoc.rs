//! The types that JavaScript states in comments.

use std::sync::LazyLock;

use super::reader::{Reader, TYPESCRIPT};
use crate::outline::{Expr, Flags, Kind, Space};
use crate::span::Span;
use crate::tree::Node;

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
    fn tags_before(&self, at: u32) -> Vec<Tag<'a>> {
        let text = self.b.text;
        let before = self.comments[..self.comments.partition_point(|it| it.end <= at)].last();
        let is_attached = |it: &&Span| {
            it.of(text).starts_with("/**") && Span { start: it.end, end: at }.of(text).trim_start().is_empty()
        };
        before.filter(|_| !self.is_typed).filter(is_attached).map_or_else(Vec::new, |it| tags_in(it.of(text)))
    }

    /// Its comment may stand before the statement or the property that holds it.
    pub fn tags_of(&self, node: Node) -> Vec<Tag<'a>> {
        let holds = |it: &Node| {
            let kind = it.kind();
            kind.starts_with("variable_decl")
                || matches!(
                    kind,
                    "lexical_declaration"
                        | "export_statement"
                        | "expression_statement"
                        | "assignment_expression"
                        | "pair"
                        | "public_field_definition"
                )
        };
        let holders = std::iter::successors(Some(node), |it| Some(it.parent()).filter(holds));
        holders
            .take_while(|_| !self.is_typed)
            .map(|it| self.tags_before(it.span().start))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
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
            _ => match b.parse_between(LazyLock::force(&TYPESCRIPT), "type _=", b.span_of(text), ";") {
                Some(tree) => self.type_of(tree.root().first().field("value")),
                None => Expr::UNKNOWN,
            },
        }
    }

    pub fn documented_type(&self, node: Node) -> Expr {
        self.stated(self.tags_of(node).iter().find(|it| it.kind == "type"))
    }

    pub fn documented_cast(&self, node: Node) -> Expr {
        let tags = if node.is("parenthesized_expression") && !self.is_typed {
            self.tags_before(node.span().start)
        } else {
            Vec::new()
        };
        self.stated(tags.iter().find(|it| it.kind == "type"))
    }

    pub fn documented_result(&self, tags: &[Tag]) -> Expr {
        self.stated(tags.iter().find(|it| it.kind.starts_with("return")))
    }

    /// Its type, and whether it is optional.
    pub fn documented_parameter(&self, tags: &[Tag], parameter: Node) -> (Expr, bool) {
        let name = parameter.field("pattern").or(parameter).text();
        let tag = tags.iter().find(|it| it.kind == "param" && it.name == name);
        (self.stated(tag), tag.is_some_and(|it| it.is_optional))
    }

    pub fn documented_types(&self) {
        let b = self.b;
        for &comment in self.comments.iter().filter(|it| !self.is_typed && it.of(b.text).starts_with("/**")) {
            let tags = tags_in(comment.of(b.text));
            for (index, tag) in tags.iter().enumerate() {
                match tag.kind {
                    "typedef" => self.typedef(tag, &tags[index + 1..], comment),
                    "import" => {
                        let statement =
                            b.span_of(tag.rest.trim_end_matches(['*', '/', ' ', '\t', '\r', '\n']));
                        if let Some(tree) =
                            b.parse_between(LazyLock::force(&TYPESCRIPT), "import", statement, "")
                        {
                            self.statements(tree.root());
                        }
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
