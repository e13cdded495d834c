//! Hashes a tree. Its shape stands for the brackets, and the text gives the names, keywords and operators.

use std::hash::{Hash, Hasher};

use oxc_allocator::Allocator;
use oxc_ast::ast::Statement;
use oxc_ast::{AstKind, Comment};
use oxc_span::GetSpan;
use rustc_hash::FxHasher;

use super::syntax::{Dialect, parse};
use super::walk::{Step, walk};
use crate::language::Fingerprints;
use crate::span::Span;

/// What a formatter adds or drops, and the tree's shape tells.
const LAYOUT: &[u8] = b"(),;";

/// For a text that was read without being too deep.
pub fn fingerprints(dialect: &str, text: &str) -> Option<Fingerprints> {
    let arena = Allocator::default();
    let program = parse(&arena, text, Dialect::of(dialect)?).filter(|it| it.errors.is_empty())?.program?;
    let mut hashing = Hashing {
        text,
        comments: &program.comments,
        hashed_to: 0,
        open: Vec::new(),
        found: Fingerprints::default(),
    };
    walk(&program, &mut |step| match step {
        Step::Enter(node) | Step::Leave(node) if is_layout(node) => {}
        Step::Enter(node) => hashing.enter(node),
        Step::Leave(node) => hashing.leave(node),
    })?;
    let mut found = hashing.found;
    for directive in &program.directives {
        found.others.extend(found.statements.get(&span(directive)));
    }
    for statement in &program.body {
        let list = if matches!(statement, Statement::ImportDeclaration(_)) {
            &mut found.imports
        } else {
            &mut found.others
        };
        list.extend(found.statements.get(&span(statement)));
    }
    Some(found)
}

fn span(node: &impl GetSpan) -> Span {
    Span { start: node.span().start, end: node.span().end }
}

fn is_layout(node: AstKind) -> bool {
    match node {
        AstKind::ParenthesizedExpression(_)
        | AstKind::TSParenthesizedType(_)
        | AstKind::EmptyStatement(_) => true,
        AstKind::JSXText(it) => it.value.trim().is_empty() && it.value.contains('\n'),
        _ => false,
    }
}

struct Hashing<'t> {
    text: &'t str,
    /// Those that are not yet passed.
    comments: &'t [Comment],
    hashed_to: u32,
    /// For each node that is entered, its hash so far and whether it is a union.
    open: Vec<(FxHasher, bool)>,
    found: Fingerprints,
}

impl Hashing<'_> {
    fn enter(&mut self, node: AstKind) {
        // A template's pieces of text are visited before the code between them, which must not be passed over.
        if !matches!(node, AstKind::TemplateElement(_)) {
            self.hash_text_to(node.span().start);
        }
        let mut hasher = FxHasher::default();
        (node.ty() as u8).hash(&mut hasher);
        match node {
            AstKind::StringLiteral(it) => it.value.as_str().hash(&mut hasher),
            AstKind::NumericLiteral(it) => it.value.to_bits().hash(&mut hasher),
            AstKind::JSXText(it) => it.value.split_whitespace().for_each(|it| it.hash(&mut hasher)),
            AstKind::RegExpLiteral(_) | AstKind::TemplateElement(_) => {
                span(&node).of(self.text).hash(&mut hasher)
            }
            _ => {}
        }
        // These may be spelled in several ways.
        if matches!(node, AstKind::StringLiteral(_) | AstKind::NumericLiteral(_) | AstKind::JSXText(_)) {
            self.hashed_to = self.hashed_to.max(node.span().end);
        }
        self.open.push((hasher, matches!(node, AstKind::TSUnionType(_))));
    }

    fn leave(&mut self, node: AstKind) {
        if !matches!(node, AstKind::TemplateElement(_)) {
            self.hash_text_to(node.span().end);
        }
        let Some(hash) = self.open.pop().map(|it| it.0.finish()) else { return };
        self.found.statements.insert(span(&node), hash);
        if let Some((outer, _)) = self.open.last_mut() {
            outer.write_u64(hash);
        }
    }

    fn hash_text_to(&mut self, end: u32) {
        while self.hashed_to < end {
            let comment = self.comments.first().map(|it| it.span).filter(|it| it.start < end);
            let code = Span { start: self.hashed_to, end: comment.map_or(end, |it| it.start) }.of(self.text);
            if let Some((hasher, is_union)) = self.open.last_mut() {
                let is_layout =
                    |it: &u8| it.is_ascii_whitespace() || LAYOUT.contains(it) || (*is_union && *it == b'|');
                code.bytes().filter(|it| !is_layout(it)).for_each(|it| hasher.write_u8(it));
            }
            self.hashed_to = comment.map_or(end, |it| it.end.max(self.hashed_to));
            self.comments = &self.comments[usize::from(comment.is_some())..];
        }
    }
}
