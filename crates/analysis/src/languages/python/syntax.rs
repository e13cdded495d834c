//! Parses with ruff's parser, and compares what it gives.

use std::hash::BuildHasher;

use ruff_python_ast::comparable::ComparableStmt;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{ModModule, Stmt, StringLiteral, StringLiteralValue};
use ruff_python_parser::{Mode, ParseErrorType, ParseOptions, Parsed, lexer, parse_unchecked};
use ruff_text_size::Ranged;
use rustc_hash::FxBuildHasher;

use crate::language::Fingerprints;
use crate::span::Span;

/// How deeply brackets and blocks may be nested. Python itself allows 200.
const MAX_NESTING: u16 = 1000;
/// How deep a tree may be. Reading one recurses, and so does freeing it.
pub const MAX_DEPTH: usize = 2500;
/// The deepest tree of a shorter text can still be freed, so it need not be measured first.
const SURELY_SAFE_BYTES: usize = 128 << 10;

pub fn span(node: impl Ranged) -> Span {
    Span { start: node.start().into(), end: node.end().into() }
}

/// `None` if it is nested too deeply.
pub fn parse(text: &str) -> Option<Parsed<ModModule>> {
    if text.len() > SURELY_SAFE_BYTES && has_long_chain(text) {
        return None;
    }
    let options = ParseOptions::from(Mode::Module).with_max_recursion_depth(MAX_NESTING);
    let is_whole =
        |it: &Parsed<_>| it.errors().iter().all(|it| it.error != ParseErrorType::RecursionLimitExceeded);
    parse_unchecked(text, options).try_into_module().filter(is_whole)
}

/// The parser limits nesting, but builds `a + b + c` or `a.b().c` in a loop, however deep that makes the tree.
fn has_long_chain(text: &str) -> bool {
    /// A chain can be no longer than its tokens, which are several for each link.
    const MAX_TOKENS: usize = 4 * MAX_DEPTH;
    #[derive(Default)]
    struct Bracket {
        tokens_since_comma: usize,
        deepest_inside: usize,
        deepest_item: usize,
    }
    let (mut lexer, mut outer, mut present) =
        (lexer::lex(text, Mode::Module), Vec::new(), Bracket::default());
    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => outer.push(std::mem::take(&mut present)),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                let inside = std::mem::replace(&mut present, outer.pop().unwrap_or_default()).deepest_item;
                present.deepest_inside = present.deepest_inside.max(inside);
                present.tokens_since_comma += 1;
            }
            TokenKind::Comma | TokenKind::Newline => {
                (present.tokens_since_comma, present.deepest_inside) = (0, 0)
            }
            TokenKind::String | TokenKind::Comment | TokenKind::NonLogicalNewline => {}
            _ => present.tokens_since_comma += 1,
        }
        present.deepest_item = present.deepest_item.max(present.tokens_since_comma + present.deepest_inside);
        if present.deepest_item > MAX_TOKENS {
            return true;
        }
    }
}

/// A string that stands alone documents the code, and does nothing.
pub fn is_documentation(statement: &Stmt) -> bool {
    statement.as_expr_stmt().is_some_and(|it| it.value.is_string_literal_expr())
}

/// For a text that was read without being too deep.
pub fn fingerprints(text: &str) -> Option<Fingerprints> {
    let mut body = parse(text).filter(Parsed::has_valid_syntax)?.into_suite();
    Undocument.visit_body(&mut body);
    let mut found = Fingerprints::default();
    found.visit_body(&body);
    let is_import = |it: &Stmt| it.is_import_stmt() || it.is_import_from_stmt();
    for statement in body.iter().filter(|it| !is_documentation(it)) {
        let hash = found.statements[&span(statement)];
        if is_import(statement) { &mut found.imports } else { &mut found.others }.push(hash);
    }
    Some(found)
}

/// Empties the strings that are documentation.
struct Undocument;

impl Transformer for Undocument {
    fn visit_stmt(&self, statement: &mut Stmt) {
        if let Some(alone) = statement.as_expr_stmt_mut().and_then(|it| it.value.as_string_literal_expr_mut())
        {
            alone.value = StringLiteralValue::single(StringLiteral::invalid(alone.range));
        }
        transformer::walk_stmt(self, statement);
    }
}

impl StatementVisitor<'_> for Fingerprints {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.statements.insert(span(statement), FxBuildHasher.hash_one(ComparableStmt::from(statement)));
        walk_stmt(self, statement);
    }
}
