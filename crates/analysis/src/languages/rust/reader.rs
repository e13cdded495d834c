use std::cell::RefCell;
use std::sync::LazyLock;

use crate::outline::Builder;
use crate::span::Span;
use crate::tree::Grammar;

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_rust::LANGUAGE));

pub struct Reader<'a> {
    pub b: &'a Builder<'a>,
    /// Those of the item that is being read.
    pub attributes: RefCell<Vec<Span>>,
}

impl<'a> Reader<'a> {
    pub fn new(b: &'a Builder<'a>) -> Self {
        Self { b, attributes: RefCell::default() }
    }
}
