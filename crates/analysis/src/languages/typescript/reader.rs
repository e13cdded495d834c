use std::cell::{Cell, RefCell};

use oxc_ast::ast::{Expression, Program, PropertyKey, Statement};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::syntax::MAX_DEPTH;
use crate::outline::{Builder, Draft, Expr, Form, ScopeId};
use crate::span::Span;

pub struct Reader<'a> {
    pub b: &'a Builder<'a>,
    pub is_typed: bool,
    /// With an `export` statement in the file, `exports` is a name like any other.
    pub has_export_statement: bool,
    /// Where in the file the parsed text starts. It wraps for a text that was given a prefix.
    pub offset: Cell<u32>,
    /// The JSDoc comments, by where the code that they are about starts.
    pub documentation: RefCell<FxHashMap<u32, Span>>,
    /// What `this` has the members of.
    pub this: Cell<Option<Draft<'a>>>,
    /// Where a `var` goes.
    pub function_scope: Cell<ScopeId>,
    /// Where an `infer` goes: the nearest conditional type's.
    pub inference_scope: Cell<ScopeId>,
    pub block_end: Cell<u32>,
    /// The expression that is the present statement of the file's top level.
    pub top_expression: Cell<Span>,
    depth: Cell<usize>,
}

impl Reader<'_> {
    pub fn read(b: &Builder, program: &Program, offset: u32, is_typed: bool) {
        let reader = Reader {
            b,
            is_typed,
            has_export_statement: program.body.iter().any(|it| {
                matches!(it, Statement::ExportNamedDeclaration(_) | Statement::ExportDefaultDeclaration(_))
            }),
            offset: Cell::new(offset),
            documentation: RefCell::default(),
            this: Cell::new(None),
            function_scope: Cell::new(ScopeId::FILE),
            inference_scope: Cell::new(ScopeId::FILE),
            block_end: Cell::new(offset + program.span.end),
            top_expression: Cell::default(),
            depth: Cell::new(0),
        };
        let comments: Vec<_> = program.comments.iter().map(|it| reader.span(&it.span)).collect();
        comments.iter().for_each(|&it| b.comment(it));
        program.hashbang.iter().for_each(|it| _ = b.inert(reader.span(it)));
        program.directives.iter().for_each(|it| _ = b.string(reader.span(&it.expression)));
        reader.read_documentation(&comments);
        for statement in &program.body {
            if let Statement::ExpressionStatement(alone) = statement {
                reader.top_expression.set(reader.span(&alone.expression));
            }
            reader.statement(statement);
        }
    }

    pub fn span(&self, node: &impl GetSpan) -> Span {
        let (span, offset) = (node.span(), self.offset.get());
        Span { start: span.start.wrapping_add(offset), end: span.end.wrapping_add(offset) }
    }

    pub fn text(&self, node: &impl GetSpan) -> &str {
        self.span(node).of(self.b.text)
    }

    /// Reads one level further down, unless that is too deep.
    pub fn nested(&self, read: impl FnOnce() -> Expr) -> Expr {
        if self.depth.get() == MAX_DEPTH {
            self.b.refuse_as_too_deep();
            return Expr::UNKNOWN;
        }
        self.depth.update(|it| it + 1);
        let read = read();
        self.depth.update(|it| it - 1);
        read
    }

    pub fn this(&self, form: Form) -> Expr {
        self.this
            .get()
            .map_or(Expr::UNKNOWN, |holder| self.b.in_scope(holder.scope(), || self.b.derive(form)))
    }

    /// A name without its quotes, if it has any. Empty if it has escapes.
    pub fn unquoted(&self, node: &impl GetSpan) -> Span {
        let (span, text) = (self.span(node), self.text(node));
        match text.starts_with(['"', '\'', '`']) {
            _ if text.contains('\\') => Span::default(),
            true => Span { start: span.start + 1, end: span.end - 1 },
            false => span,
        }
    }

    /// What is between the quotes, if `node` is a plain string that is not empty.
    pub fn quoted(&self, node: &Expression) -> Option<Span> {
        let is_plain = node.is_string_literal() || node.is_no_substitution_template();
        is_plain.then(|| self.unquoted(node)).filter(|it| !it.is_empty())
    }

    /// Empty if it is computed, in which case the names in it are read.
    pub fn key(&self, key: &PropertyKey, is_computed: bool) -> Span {
        match key.as_expression().filter(|_| is_computed) {
            Some(computed) => {
                self.expression(computed);
                Span::default()
            }
            None => self.unquoted(key),
        }
    }
}
