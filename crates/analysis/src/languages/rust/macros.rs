//! The grammar leaves a macro's arguments as tokens. Most are ordinary code, so they are parsed again as such.
//! Those that are not stay unread, and a name among them is a possible use.

use super::reader::{GRAMMAR, Reader};
use crate::outline::{Expr, Space};
use crate::span::Span;
use crate::tree::Node;
use crate::words::is_among;

impl Reader<'_> {
    pub fn invocation(&self, node: Node) -> Expr {
        let b = self.b;
        let (name, tokens) = (node.field("macro"), node.child("token_tree"));
        self.path(name, Expr::NONE, Space::Macro);
        let inner = Span { start: tokens.span().start + 1, end: tokens.span().end.saturating_sub(1) };
        let parse = |before, span, after| {
            b.parse_between(&GRAMMAR, before, span, after).inspect(|tree| b.accept(tree))
        };
        let name = name.field("name").or(name).text();
        let mut result = Expr::UNKNOWN;
        if name.ends_with("matches") && tokens.has(",") {
            let comma = tokens.child(",").span();
            let subject = parse("[", Span { end: comma.start, ..inner }, "];")
                .map(|tree| self.expression(tree.root().first().first().first()));
            let pattern = Span { start: comma.end, ..inner };
            let pattern = b.span_of(pattern.of(b.text).trim_end().trim_end_matches(','));
            if let Some(tree) = parse("match 0 {", pattern, "\n=> 0}") {
                self.arm(tree.root().first().first().field("body").first(), subject.unwrap_or(Expr::UNKNOWN));
            }
        } else if name == "offset_of" && tokens.has(",") {
            // Its fields are written as variables are, so they stay unread.
            if let Some(owner) = parse("[", Span { end: tokens.child(",").span().start, ..inner }, "];") {
                self.expression(owner.root().first().first());
            }
        } else if inner.is_empty() {
        } else if let Some(tree) =
            (!tokens.has("fn") && !tokens.has("struct")).then(|| parse("[", inner, "\n];")).flatten()
        {
            result = self.expression(tree.root().first().first());
        } else if let Some(tree) = parse("", inner, "\n;") {
            self.block(tree.root());
        }
        match name {
            "vec" if result != Expr::UNKNOWN => result,
            "vec" => b.list_of([]),
            "format" | "matches" | "concat" | "stringify" => Expr::PLAIN,
            _ if is_among("panic unreachable todo unimplemented bail", name) => Expr::NOTHING,
            _ => Expr::UNKNOWN,
        }
    }

    /// Any other name in an attribute may be code, and stays unread.
    pub fn attribute_arguments(&self, attribute: Node) {
        let (b, arguments) = (self.b, attribute.field("arguments"));
        match attribute.first().text() {
            "cfg" | "doc" | "allow" | "warn" | "deny" | "expect" | "inline" | "repr" | "test"
            | "should_panic" => _ = b.inert(attribute),
            "derive" if !arguments.has("::") => {
                arguments.all("identifier").for_each(|name| _ = b.name(name, Space::Macro))
            }
            _ => attribute.descendants().filter(|it| it.is("string_literal")).for_each(|it| _ = b.string(it)),
        }
    }

    /// In a macro's arguments, `{name}` is code.
    pub fn string(&self, node: Node) -> Expr {
        let b = self.b;
        let mut start = node.span().start;
        let root = std::iter::successors(Some(node), |it| Some(it.parent()).filter(|it| it.exists())).last();
        let is_in_macro = root.is_some_and(|root| {
            root.span().start > 0
                && b.text[..root.span().start as usize].trim_end().ends_with(['(', '[', '{'])
        });
        let mut pieces = node.text().split('{').skip(1).filter(|_| is_in_macro);
        while let Some(piece) = pieces.next() {
            if piece.is_empty() {
                pieces.next();
                continue;
            }
            let name = piece.split(['}', ':']).next().unwrap_or_default();
            if name.starts_with(|it: char| it.is_alphabetic() || it == '_')
                && name.chars().all(|it| it.is_alphanumeric() || it == '_')
                && name.len() < piece.len()
            {
                let name = b.span_of(name);
                b.string(Span { start, end: name.start });
                b.name(name, Space::Value);
                start = name.end;
            }
        }
        b.string(Span { start, ..node.span() })
    }
}
