use std::cell::{Cell, RefCell};
use std::sync::LazyLock;

use crate::outline::{Builder, Draft};
use crate::span::Span;
use crate::tree::{Grammar, Node};

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE));

pub struct Reader<'a> {
    pub b: &'a Builder<'a>,
    pub block_end: Cell<u32>,
    /// The name of `self`, and its class.
    pub receiver: Cell<Option<(Span, Draft<'a>)>>,
    /// What the present function calls `global` or `nonlocal`.
    pub outer_names: RefCell<Vec<Span>>,
    pub is_in_enum: Cell<bool>,
    pub is_in_annotation: Cell<bool>,
}

impl<'a> Reader<'a> {
    pub fn new(b: &'a Builder<'a>) -> Self {
        Self {
            b,
            block_end: Cell::new(0),
            receiver: Cell::new(None),
            outer_names: RefCell::default(),
            is_in_enum: Cell::new(false),
            is_in_annotation: Cell::new(false),
        }
    }

    /// From an offset to the end of the block.
    pub fn onward(&self, from: u32) -> Span {
        Span { start: from, end: self.block_end.get() }
    }
}

/// `fixture`, for `pytest.fixture(scope="module")`.
pub fn last_name(node: Node<'_>) -> &str {
    match node.kind() {
        "call" => last_name(node.field("function")),
        "subscript" => last_name(node.field("value")),
        "attribute" => node.field("attribute").text(),
        "decorator" | "type" | "generic_type" => last_name(node.first()),
        "identifier" => node.text(),
        _ => "",
    }
}

pub fn keyword_value<'a>(arguments: Node<'a>, name: &str) -> Node<'a> {
    let found = arguments.all("keyword_argument").find(|it| it.field("name").text() == name);
    found.map_or(arguments.absent(), |it| it.field("value"))
}
