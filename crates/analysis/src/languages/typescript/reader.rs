use std::cell::Cell;
use std::sync::LazyLock;

use crate::outline::{Builder, Draft, Expr, Form, ScopeId};
use crate::span::Span;
use crate::tree::{Grammar, Node};

pub static TYPESCRIPT: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
/// It reads JavaScript too.
pub static TSX: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));

pub struct Reader<'a> {
    pub b: &'a Builder<'a>,
    pub is_typed: bool,
    pub comments: &'a [Span],
    /// What `this` has the members of.
    pub this: Cell<Option<Draft<'a>>>,
    /// Where a `var` goes.
    pub function_scope: Cell<ScopeId>,
}

impl Reader<'_> {
    pub fn read(b: &Builder, span: Span, extension: &str) {
        let grammar = if matches!(extension, "ts" | "mts" | "cts") { &TYPESCRIPT } else { &TSX };
        let Some(tree) = b.parse_span(LazyLock::force(grammar), span) else { return };
        let reader = Reader {
            b,
            is_typed: extension.contains("ts"),
            comments: &tree.comments,
            this: Cell::new(None),
            function_scope: Cell::new(ScopeId::FILE),
        };
        reader.documented_types();
        reader.statements(tree.root());
    }

    pub fn this(&self, form: Form) -> Expr {
        self.this
            .get()
            .map_or(Expr::UNKNOWN, |holder| self.b.in_scope(holder.scope(), || self.b.derive(form)))
    }
}

/// A name without its quotes. Empty if it is computed.
pub fn key_of(node: Node) -> Span {
    match node.kind() {
        "string" | "template_string" if !node.nth(1).exists() => node.child("string_fragment").span(),
        "string" | "template_string" | "computed_property_name" => Span::default(),
        _ => node.span(),
    }
}

pub fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}
