use oxc_ast::ast::{
    self, BindingPattern, Expression, ForStatementInit, ForStatementLeft, Statement, UnaryOperator,
    VariableDeclarationKind, match_declaration, match_module_declaration,
};

use super::functions::Function;
use super::reader::Reader;
use crate::outline::{Expr, Flags, Form, Kind, Place};
use crate::span::Span;

impl Reader<'_> {
    pub fn statements(&self, body: &[Statement]) {
        let Some(last) = body.last() else { return };
        let outer = self.block_end.replace(self.span(last).end);
        body.iter().for_each(|it| self.statement(it));
        self.block_end.set(outer);
    }

    pub fn block(&self, body: &[Statement]) {
        self.b.block(|| self.statements(body));
    }

    pub fn statement(&self, node: &Statement) {
        self.nested(|| {
            self.read_statement(node);
            Expr::NONE
        });
    }

    fn read_statement(&self, node: &Statement) {
        let b = self.b;
        let label = |it: &ast::LabelIdentifier| _ = b.inert(self.span(it));
        match node {
            Statement::ExpressionStatement(it) => {
                _ = b.place(self.expression(&it.expression), Place::Discarded)
            }
            Statement::ReturnStatement(it) => b.returned(self.optional(it.argument.as_ref())),
            Statement::ThrowStatement(it) => _ = self.expression(&it.argument),
            Statement::BlockStatement(it) => self.block(&it.body),
            Statement::IfStatement(it) => self.branches(it),
            Statement::WhileStatement(it) => self.headed(&it.test, &it.body),
            Statement::DoWhileStatement(it) => self.headed(&it.test, &it.body),
            Statement::WithStatement(it) => self.headed(&it.object, &it.body),
            Statement::ForStatement(it) => b.block(|| {
                match &it.init {
                    Some(ForStatementInit::VariableDeclaration(it)) => self.variables(it, self.span(&**it)),
                    init => _ = self.optional(init.as_ref().and_then(|it| it.as_expression())),
                }
                self.optional(it.test.as_ref());
                self.optional(it.update.as_ref());
                self.statement(&it.body);
            }),
            Statement::ForInStatement(it) => b.block(|| {
                self.expression(&it.right);
                self.loop_over(&it.left, Expr::PLAIN, &it.body);
            }),
            Statement::ForOfStatement(it) => b.block(|| {
                self.loop_over(&it.left, b.derive(Form::Element(self.expression(&it.right))), &it.body);
            }),
            Statement::SwitchStatement(it) => {
                self.expression(&it.discriminant);
                b.block(|| {
                    for case in &it.cases {
                        self.optional(case.test.as_ref());
                        self.statements(&case.consequent);
                    }
                });
            }
            Statement::TryStatement(it) => self.attempt(it),
            Statement::LabeledStatement(it) => {
                label(&it.label);
                self.statement(&it.body);
            }
            Statement::BreakStatement(it) => it.label.iter().for_each(label),
            Statement::ContinueStatement(it) => it.label.iter().for_each(label),
            Statement::DebuggerStatement(_) | Statement::EmptyStatement(_) => {}
            match_declaration!(Statement) => self.declaration(node.to_declaration(), self.span(node)),
            match_module_declaration!(Statement) => self.import_or_export(node.to_module_declaration()),
        }
    }

    fn headed(&self, head: &Expression, body: &Statement) {
        self.expression(head);
        self.statement(body);
    }

    fn branches(&self, node: &ast::IfStatement) {
        let body = self.span(&node.consequent);
        match &node.test {
            Expression::UnaryExpression(not)
                if not.operator == UnaryOperator::LogicalNot
                    && matches!(not.argument.without_parentheses(), Expression::BinaryExpression(_))
                    && leaves(&node.consequent) =>
            {
                self.condition(&not.argument, Span { start: body.end, end: self.block_end.get() })
            }
            test => self.condition(test, body),
        };
        self.statement(&node.consequent);
        node.alternate.iter().for_each(|it| self.statement(it));
    }

    fn loop_over(&self, target: &ForStatementLeft, item: Expr, body: &Statement) {
        match target {
            ForStatementLeft::VariableDeclaration(it) => {
                it.declarations.iter().for_each(|it| self.bind(&it.id, item, self.span(&it.id)));
            }
            _ => self.assign(target.to_assignment_target(), item),
        }
        self.statement(body);
    }

    fn attempt(&self, node: &ast::TryStatement) {
        self.block(&node.block.body);
        if let Some(handler) = &node.handler {
            self.b.block(|| {
                if let Some(error) = &handler.param {
                    self.annotation(error.type_annotation.as_deref());
                    self.bind(&error.pattern, Expr::UNKNOWN, self.span(&error.pattern));
                }
                self.block(&handler.body.body);
            });
        }
        node.finalizer.iter().for_each(|it| self.block(&it.body));
    }

    /// `whole` is the statement with its `export`.
    pub fn variables(&self, node: &ast::VariableDeclaration, whole: Span) {
        let b = self.b;
        for declarator in &node.declarations {
            let (own, value) = (self.span(declarator), declarator.init.as_ref());
            let extent = if node.declarations.len() == 1 { whole } else { own };
            self.pass_documentation(whole, own);
            value.iter().for_each(|&it| self.pass_documentation(own, self.span(it)));
            let stated = self.annotation(declarator.type_annotation.as_deref()).or(self.documented_type(own));
            let BindingPattern::BindingIdentifier(name) = &declarator.id else {
                let read = self.optional(value);
                self.bind(&declarator.id, if stated.exists() { b.cast(read, stated) } else { read }, extent);
                continue;
            };
            let define = |kind| {
                let define = || b.define(kind, self.span(&**name), extent);
                if node.kind.is_var() {
                    b.in_scope(self.function_scope.get(), define)
                } else {
                    define().flag(Flags::UNIQUE)
                }
            };
            let fixed = value.filter(|_| !stated.exists() && node.kind != VariableDeclarationKind::Let);
            if let Some(function) = fixed.and_then(Function::literal) {
                self.function(define(Kind::Function), &function);
            } else if let Some(Expression::ClassExpression(class)) = fixed {
                self.class(define(Kind::Class), class);
            } else {
                let variable = define(Kind::Variable).declared(stated);
                let read = self.optional(value);
                variable.kind(if self.is_imported(read) { Kind::Alias } else { Kind::Variable }).value(read);
            }
        }
    }
}

/// Whether the code after it is not reached through it.
fn leaves(body: &Statement) -> bool {
    let last = if let Statement::BlockStatement(block) = body { block.body.last() } else { Some(body) };
    matches!(
        last,
        Some(Statement::ReturnStatement(_) | Statement::ThrowStatement(_) | Statement::ContinueStatement(_))
    )
}
