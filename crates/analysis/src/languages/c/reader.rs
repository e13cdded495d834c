use std::sync::LazyLock;

use crate::layout::extension;
use crate::outline::Builder;
use crate::tree::Grammar;

static C: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE));
static CPP: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE));

pub struct Reader<'a> {
    pub b: &'a Builder<'a>,
    pub grammar: &'static Grammar,
    pub is_cpp: bool,
}

impl<'a> Reader<'a> {
    pub fn new(b: &'a Builder<'a>) -> Self {
        let is_cpp_line = |line: &str| {
            ["namespace ", "template", "class ", "public:", "using "]
                .iter()
                .any(|it| line.trim_start().starts_with(it))
        };
        let is_cpp = match b.extension {
            "c" => false,
            "h" => b.text.contains("std::") || b.text.lines().any(is_cpp_line),
            _ => true,
        };
        Self { b, grammar: if is_cpp { &CPP } else { &C }, is_cpp }
    }

    pub fn of_cpp(b: &'a Builder<'a>) -> Self {
        Self { b, grammar: &CPP, is_cpp: true }
    }
}

pub fn is_header(path: &str) -> bool {
    extension(path).starts_with(['h', 'i'])
}
