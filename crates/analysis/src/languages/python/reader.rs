use std::cell::{Cell, RefCell};

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, Expr as Node};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

use super::syntax::{parse, span};
use crate::outline::{Builder, Draft};
use crate::span::Span;

pub struct Reader<'a> {
    pub b: &'a Builder<'a>,
    pub block_end: Cell<u32>,
    /// The name of `self`, and its class.
    pub receiver: Cell<Option<(Span, Draft<'a>)>>,
    /// What the present function calls `global` or `nonlocal`.
    pub outer_names: RefCell<Vec<Span>>,
    /// For each call that is a condition, where it is known to hold.
    pub guarded: RefCell<FxHashMap<Span, Span>>,
    pub class_body_start: Cell<u32>,
    pub is_in_enum: Cell<bool>,
    /// The name `Protocol` is imported, and not from `typing`.
    pub imports_other_protocol: Cell<bool>,
    pub is_in_annotation: Cell<bool>,
    /// How many expressions are open around the present one.
    pub depth: Cell<usize>,
}

pub fn read(b: &Builder) {
    let Some(parsed) = parse(b.text) else { return b.refuse_as_too_deep() };
    for comment in parsed.tokens().iter().filter(|it| it.kind() == TokenKind::Comment) {
        b.comment(span(comment));
    }
    for error in parsed.errors() {
        b.syntax_error(span(error.location), || error.error.to_string());
    }
    let reader = Reader {
        b,
        block_end: Cell::new(b.text.len() as u32 + 1),
        receiver: Cell::new(None),
        outer_names: RefCell::default(),
        guarded: RefCell::default(),
        class_body_start: Cell::new(0),
        is_in_enum: Cell::new(false),
        imports_other_protocol: Cell::new(false),
        is_in_annotation: Cell::new(false),
        depth: Cell::new(0),
    };
    parsed.suite().iter().for_each(|statement| reader.statement(statement));
}

impl Reader<'_> {
    /// From an offset to the end of the block.
    pub fn onward(&self, from: u32) -> Span {
        Span { start: from, end: self.block_end.get() }
    }

    pub fn text(&self, node: impl Ranged) -> &str {
        span(node).of(self.b.text)
    }
}

/// Of a module's name: whether it is `typing`, a usual short name for that, or a module that stands in for it.
pub fn is_of_typing(module: &str) -> bool {
    matches!(module, "t" | "tp" | "te") || ["typ", "compat"].iter().any(|it| module.contains(it))
}

pub fn span_of_block(body: &[ast::Stmt]) -> Span {
    body.first()
        .zip(body.last())
        .map_or(Span::default(), |(first, last)| Span { end: span(last).end, ..span(first) })
}

/// `fixture`, for `pytest.fixture(scope="module")`.
pub fn last_name(mut node: &Node) -> &str {
    loop {
        node = match node {
            Node::Call(call) => &call.func,
            Node::Subscript(subscript) => &subscript.value,
            Node::Attribute(attribute) => return attribute.attr.as_str(),
            Node::Name(name) => return name.id.as_str(),
            _ => return "",
        };
    }
}

/// The value of a keyword argument, if `node` is a call that has it.
pub fn keyword_value<'a>(node: &'a Node, name: &str) -> Option<&'a Node> {
    Some(&node.as_call_expr()?.arguments.find_keyword(name)?.value)
}

/// What is between the quotes, if `node` is one plain string that is not empty.
pub fn quoted(node: &Node) -> Option<Span> {
    let string = node.as_string_literal_expr()?.as_single_part_string().filter(|it| !it.value.is_empty())?;
    Some(span(string.content_range()))
}

/// The arguments between the square brackets.
pub fn subscripts(subscript: &ast::ExprSubscript) -> &[Node] {
    match &*subscript.slice {
        Node::Tuple(tuple) if !tuple.parenthesized => &tuple.elts,
        only => std::slice::from_ref(only),
    }
}
