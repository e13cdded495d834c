use ruff_python_ast::{self as ast, ExceptHandler, Expr as Node, Stmt, UnaryOp};

use super::bindings::Assignment;
use super::reader::{Reader, is_of_typing, span_of_block};
use super::syntax::{is_documentation, span};
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::span::Span;

impl Reader<'_> {
    pub fn block(&self, body: &[Stmt]) {
        let outer = self.block_end.replace(span_of_block(body).end + 1);
        body.iter().for_each(|statement| self.statement(statement));
        self.block_end.set(outer);
    }

    pub fn statement(&self, node: &Stmt) {
        let (b, whole) = (self.b, span(node));
        match node {
            _ if is_documentation(node) => b.comment(whole),
            Stmt::Expr(it) => _ = b.place(self.expression(&it.value), Place::Discarded),
            Stmt::FunctionDef(it) => self.function(it),
            Stmt::ClassDef(it) => self.class(it),
            Stmt::Import(it) => it.names.iter().for_each(|name| self.import(name, whole)),
            Stmt::ImportFrom(it) => self.import_from(it),
            Stmt::Return(it) => b.returned(self.optional(it.value.as_deref())),
            Stmt::Assign(it) => self.assignment(Assignment {
                targets: &it.targets,
                stated: None,
                value: Some(&it.value),
                whole,
            }),
            Stmt::AnnAssign(it) => self.assignment(Assignment {
                targets: std::slice::from_ref(&it.target),
                stated: Some(&it.annotation),
                value: it.value.as_deref(),
                whole,
            }),
            Stmt::AugAssign(it) if self.lists_exports(&it.target, Some(&it.value)) => {}
            Stmt::AugAssign(it) => {
                self.expression(&it.value);
                b.place(self.expression(&it.target), Place::Written);
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                for name in names {
                    self.outer_names.borrow_mut().push(span(name));
                    b.name(span(name), Space::Any);
                }
            }
            Stmt::TypeAlias(it) => {
                let alias = b.define(Kind::TypeAlias, span(&*it.name), whole);
                alias.inside(|| {
                    self.type_parameters(it.type_params.as_deref());
                    alias.declared(self.annotation(Some(&it.value)));
                });
            }
            Stmt::If(it) => {
                self.branch(Some(&it.test), &it.body);
                it.elif_else_clauses
                    .iter()
                    .for_each(|clause| self.branch(clause.test.as_ref(), &clause.body));
            }
            Stmt::For(it) => {
                let item = b.derive(Form::Element(self.expression(&it.iter)));
                self.bind(&it.target, item, span(&*it.target), span_of_block(&it.body));
                self.block(&it.body);
                self.block(&it.orelse);
            }
            Stmt::While(it) => {
                self.expression(&it.test);
                self.block(&it.body);
                self.block(&it.orelse);
            }
            Stmt::With(it) => {
                it.items.iter().for_each(|item| self.with_item(item));
                self.block(&it.body);
            }
            Stmt::Try(it) => {
                self.block(&it.body);
                it.handlers.iter().for_each(|ExceptHandler::ExceptHandler(handler)| self.handler(handler));
                self.block(&it.orelse);
                self.block(&it.finalbody);
            }
            Stmt::Match(it) => {
                self.expression(&it.subject);
                for case in &it.cases {
                    let outer = self.block_end.replace(span(case).end);
                    self.pattern(&case.pattern, Expr::UNKNOWN);
                    self.optional(case.guard.as_deref());
                    self.block(&case.body);
                    self.block_end.set(outer);
                }
            }
            Stmt::Assert(it) => {
                self.guard(&it.test, self.onward(span(&*it.test).end));
                self.expression(&it.test);
                self.optional(it.msg.as_deref());
            }
            Stmt::Raise(it) => _ = (self.optional(it.exc.as_deref()), self.optional(it.cause.as_deref())),
            Stmt::Delete(it) => _ = self.all(&it.targets),
            Stmt::Pass(_) | Stmt::Break(_) | Stmt::Continue(_) | Stmt::IpyEscapeCommand(_) => {}
        }
    }

    /// One branch of an `if`.
    fn branch(&self, condition: Option<&Node>, body: &[Stmt]) {
        let end = span_of_block(body).end;
        let leaves = matches!(body.last(), Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Continue(_)));
        match condition {
            Some(Node::UnaryOp(it)) if it.op == UnaryOp::Not && leaves => {
                self.guard(&it.operand, self.onward(end))
            }
            Some(condition) => self.guard(condition, Span { start: span(condition).end, end }),
            None => {}
        }
        self.optional(condition);
        self.block(body);
    }

    fn with_item(&self, item: &ast::WithItem) {
        let opened = self.expression(&item.context_expr);
        if let Some(target) = &item.optional_vars {
            self.bind(target, self.b.derive(Form::Entered(opened)), span(item), self.onward(span(item).end));
        }
    }

    fn handler(&self, handler: &ast::ExceptHandlerExceptHandler) {
        let caught = handler.type_.as_deref().map_or(Expr::UNKNOWN, |it| self.any_type(it));
        if let Some(name) = &handler.name {
            self.bind_name(span(name), self.b.instance(caught), span(name), span_of_block(&handler.body));
        }
        self.block(&handler.body);
    }

    fn module(&self, name: Span) -> Expr {
        self.b.add(Form::Module, name)
    }

    fn import(&self, name: &ast::Alias, statement: Span) {
        let (b, path) = (self.b, span(&name.name));
        b.inert(path);
        let module = self.module(path);
        match (&name.asname, path.of(b.text).split_once('.')) {
            (Some(alias), _) => b.define(Kind::Alias, span(alias), statement).value(module),
            (None, Some((first, _))) => {
                let first = b.span_of(first.trim_end());
                b.define(Kind::Alias, first, statement).value(self.module(first))
            }
            (None, None) => b.define(Kind::Alias, path, statement).value(module),
        };
    }

    fn import_from(&self, node: &ast::StmtImportFrom) {
        let (b, whole) = (self.b, span(node));
        if node.module.as_ref().is_some_and(|it| it == "__future__") {
            b.inert(whole);
            return;
        }
        // The tree counts the leading dots, but does not say where they are.
        let is_spacing = |it: char| it.is_whitespace() || it == '\\';
        let rest = whole
            .of(b.text)
            .split_once("from")
            .map_or(whole.of(b.text), |it| it.1)
            .trim_start_matches(is_spacing);
        let dots = rest[..rest.find(|it| it != '.' && !is_spacing(it)).unwrap_or(rest.len())]
            .trim_end_matches(is_spacing);
        let dots = b.span_of(dots);
        let path = Span { end: node.module.as_ref().map_or(dots.end, |it| span(it).end), ..dots };
        b.inert(path);
        let module = self.module(path);
        for name in &node.names {
            if &name.name == "Protocol" {
                self.imports_other_protocol.set(!is_of_typing(path.of(b.text)));
            }
            if &name.name == "*" {
                b.import_all(module, whole);
            } else {
                let member = b.place(b.member(module, span(&name.name), Space::Any), Place::Imported);
                b.define(Kind::Alias, span(name.asname.as_ref().unwrap_or(&name.name)), whole).value(member);
            }
        }
    }
}
