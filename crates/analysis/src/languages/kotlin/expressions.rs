//! Expressions and types.

use super::declarations::stated_in;
use super::reader::Reader;
use crate::outline::{Expr, Flags, Form, Kind, Space};
use crate::span::Span;
use crate::tree::Node;

impl Reader<'_> {
    pub fn all(&self, node: Node) -> Vec<Expr> {
        node.children().map(|child| self.expression(child)).collect()
    }

    pub fn expression(&self, node: Node) -> Expr {
        let b = self.b;
        let first = || self.expression(node.first());
        match node.kind() {
            "" => Expr::NONE,
            "simple_identifier" | "interpolated_identifier" => b.name(node, Space::Any),
            "type_identifier" => b.name(node, Space::Type),
            "user_type" => node.children().fold(Expr::NONE, |owner, part| match part.kind() {
                "type_arguments" => b.apply(owner, self.all(part)),
                _ if owner.exists() => b.member(owner, part, Space::Type),
                _ => b.name(part, Space::Type),
            }),
            "nullable_type" | "parenthesized_type" | "parenthesized_expression" | "postfix_expression" => {
                first()
            }
            "type_projection" => self.expression(stated_in(node)).or(Expr::UNKNOWN),
            "function_type" => {
                let function = b.anonymous(Kind::Function, node);
                let parameters = node.child("function_type_parameters").children();
                self.expression(node.field("receiver"));
                function.inside(|| {
                    parameters.for_each(|it| {
                        _ = b
                            .anonymous(Kind::Parameter, it)
                            .declared(self.expression(if it.is("parameter") { stated_in(it) } else { it }))
                    })
                });
                function.declared(self.expression(node.last())).expr()
            }
            "this_expression" if !node.first().exists() => b.derive(Form::This),
            "super_expression" => b.derive(Form::Super),
            "navigation_expression" | "directly_assignable_expression" | "indexing_expression" => {
                node.children().skip(1).fold(first(), |object, suffix| match suffix.kind() {
                    "navigation_suffix" if suffix.first().exists() => {
                        b.member(object, suffix.first(), Space::Any)
                    }
                    "indexing_suffix" => {
                        self.all(suffix).first().map_or(object, |_| b.derive(Form::Index(object)))
                    }
                    _ => self.statements(suffix).or(Expr::UNKNOWN),
                })
            }
            "callable_reference" if node.nth(1).exists() => {
                b.member(b.name(node.first(), Space::Any), node.last(), Space::Any)
            }
            "callable_reference" => first(),
            "call_expression" => self.call(node),
            "constructor_invocation" => b.construct(node, first(), self.all(node.child("value_arguments"))),
            "infix_expression" => {
                b.call(node, b.member(first(), node.nth(1), Space::Any), [self.expression(node.nth(2))])
            }
            "value_argument" if node.has("=") => b.keyword(node.first(), self.expression(node.last())),
            "value_argument" | "annotated_lambda" => self.expression(node.last()),
            "spread_expression" => b.derive(Form::Spread(first())),
            "assignment" => b.assign(first(), self.expression(node.last())),
            "as_expression" => b.cast(first(), self.expression(node.last())),
            "elvis_expression" => b.either(self.all(node)),
            "check_expression" if node.has("is") && node.first().is("simple_identifier") => {
                first();
                let guarded = Span {
                    start: node.span().end,
                    end: node.parent().field("consequence").or(node.parent()).span().end,
                };
                b.narrow(node.first().text(), self.expression(node.last()), guarded);
                Expr::PLAIN
            }
            "if_expression" => b.either(self.all(node).into_iter().skip(1)).or(Expr::UNKNOWN),
            "when_subject" => {
                let value = self.expression(node.last());
                self.bind(node.child("variable_declaration"), value, node.span().end);
                value
            }
            "when_entry" => {
                let (subject, test) = (node.parent().child("when_subject"), node.first().child("type_test"));
                let subject = subject.child("variable_declaration").or(subject).first();
                if test.has("is")
                    && node.all("when_condition").count() == 1
                    && subject.is("simple_identifier")
                {
                    b.narrow(subject.text(), self.expression(test.first()), node.span());
                    return self.expression(node.last());
                }
                self.statements(node)
            }
            "for_statement" => b.block(|| {
                let item = b.derive(Form::Element(self.expression(node.after("in"))));
                self.bind(node.first(), item, node.after("in").span().end);
                self.expression(node.child("control_structure_body"))
            }),
            "catch_block" => b.block(|| {
                b.local(node.child("simple_identifier"), stated_in(node))
                    .declared(self.expression(stated_in(node)));
                self.statements(node.child("statements"))
            }),
            "control_structure_body" | "anonymous_initializer" | "getter" | "setter" => {
                b.block(|| self.statements(node)).or(Expr::UNKNOWN)
            }
            "statements" => self.statements(node),
            "jump_expression" => {
                let value = self.statements(node);
                if node.has("return") {
                    b.returned(value);
                }
                Expr::NOTHING
            }
            "lambda_literal" => self.lambda(node),
            "anonymous_function" => self.function(b.anonymous(Kind::Function, node), node).expr(),
            "object_literal" => self.class(b.anonymous(Kind::Object, node), node).expr(),
            "string_content" => b.string(node),
            "null_literal" => Expr::NOTHING,
            kind => {
                self.statements(node);
                if kind.ends_with("_literal") { Expr::PLAIN } else { Expr::UNKNOWN }
            }
        }
    }

    fn call(&self, node: Node) -> Expr {
        let b = self.b;
        // A lambda after the brackets is one more argument of the same call.
        let is_trailing = node.first().is("call_expression") && !node.last().has("value_arguments");
        let (head, suffixes) = if is_trailing {
            (node.first().first(), vec![node.first().last(), node.last()])
        } else {
            (node.first(), vec![node.last()])
        };
        let mut callee = self.expression(head);
        let mut arguments = Vec::new();
        for part in suffixes.into_iter().flat_map(Node::children) {
            match part.kind() {
                "type_arguments" => callee = b.apply(callee, self.all(part)),
                "value_arguments" => arguments.extend(self.all(part)),
                _ => arguments.push(self.expression(part)),
            }
        }
        b.call(node, callee, arguments)
    }

    fn lambda(&self, node: Node) -> Expr {
        let b = self.b;
        let function = b.anonymous(Kind::Function, node);
        let literal = function.expr();
        function.function(|| {
            let parameters = node.child("lambda_parameters");
            for (position, parameter) in (0..).zip(parameters.children()) {
                self.bind(parameter, b.derive(Form::Given(literal, position)), parameter.span().end);
            }
            if !parameters.exists() {
                b.define(Kind::Parameter, b.implied("it"), node)
                    .flag(Flags::OPTIONAL)
                    .value(b.derive(Form::Given(literal, 0)));
            }
            b.returned(self.statements(node.child("statements")));
        });
        literal
    }
}
