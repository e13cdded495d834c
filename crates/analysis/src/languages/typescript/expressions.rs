use oxc_ast::ast::{
    self, Argument, ArrayExpressionElement, BinaryOperator, ChainElement, Expression, LogicalOperator,
    MemberExpression, TSType, match_member_expression,
};

use super::functions::Function;
use super::objects::Purpose;
use super::reader::Reader;
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::span::Span;
use crate::words::is_among;

impl Reader<'_> {
    pub fn optional(&self, node: Option<&Expression>) -> Expr {
        node.map_or(Expr::NONE, |it| self.expression(it))
    }

    pub fn expression(&self, node: &Expression) -> Expr {
        self.condition(node, Span::default())
    }

    /// Reads an expression that is known to be true within `holds`.
    pub fn condition(&self, node: &Expression, holds: Span) -> Expr {
        self.nested(|| self.read_expression(node, holds))
    }

    fn read_expression(&self, node: &Expression, holds: Span) -> Expr {
        let (b, span) = (self.b, self.span(node));
        match node {
            Expression::Identifier(name) => self.identifier(name),
            match_member_expression!(Expression) => self.member(node.to_member_expression()),
            Expression::CallExpression(it) => self.call(it),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(it) => self.call(it),
                ChainElement::TSNonNullExpression(it) => self.expression(&it.expression),
                member => self.member(member.to_member_expression()),
            },
            Expression::NewExpression(it) => {
                let class = self.applied(self.expression(&it.callee), it.type_arguments.as_deref());
                b.construct(span, class, self.arguments(&it.arguments))
            }
            Expression::TaggedTemplateExpression(it) => {
                let tag = self.applied(self.expression(&it.tag), it.type_arguments.as_deref());
                b.call(span, tag, [b.derive(Form::Spread(self.template(&it.quasi)))])
            }
            Expression::ImportExpression(it) => {
                self.optional(it.options.as_ref());
                b.derive(Form::Promise(self.module_named_by(&it.source)))
            }
            Expression::V8IntrinsicExpression(it) => {
                b.call(span, Expr::UNKNOWN, self.arguments(&it.arguments))
            }
            Expression::ThisExpression(_) => self.this(Form::This),
            Expression::Super(_) => self.this(Form::Super),
            Expression::MetaProperty(_) => {
                b.inert(span);
                Expr::UNKNOWN
            }
            Expression::StringLiteral(_) | Expression::RegExpLiteral(_) => b.string(span),
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::BooleanLiteral(_) | Expression::NumericLiteral(_) | Expression::BigIntLiteral(_) => {
                Expr::PLAIN
            }
            Expression::NullLiteral(_) => Expr::NOTHING,
            Expression::UnaryExpression(it) => {
                self.expression(&it.argument);
                Expr::PLAIN
            }
            Expression::PrivateInExpression(it) => {
                b.member(self.this(Form::This), self.span(&it.left), Space::Any);
                self.expression(&it.right);
                Expr::PLAIN
            }
            Expression::UpdateExpression(it) => b.place(self.target(&it.argument), Place::Written),
            Expression::ParenthesizedExpression(it) => {
                let value = self.condition(&it.expression, holds);
                match self.documented_cast(span) {
                    Expr::NONE => value,
                    stated => b.cast(value, stated),
                }
            }
            Expression::SequenceExpression(it) => {
                it.expressions.iter().fold(Expr::UNKNOWN, |_, it| self.expression(it))
            }
            Expression::AwaitExpression(it) => {
                let value = self.expression(&it.argument);
                if let Form::Promise(module) = b.form(value) { module } else { b.awaited(value) }
            }
            Expression::YieldExpression(it) => {
                let value = self.optional(it.argument.as_ref());
                b.yielded(if it.delegate { b.derive(Form::Element(value)) } else { value });
                Expr::UNKNOWN
            }
            Expression::TSNonNullExpression(it) => self.expression(&it.expression),
            Expression::TSAsExpression(it) => self.cast(&it.expression, &it.type_annotation),
            Expression::TSTypeAssertion(it) => self.cast(&it.expression, &it.type_annotation),
            Expression::TSSatisfiesExpression(it) => self.satisfying(it),
            Expression::TSInstantiationExpression(it) => {
                self.applied(self.expression(&it.expression), Some(&it.type_arguments))
            }
            Expression::ConditionalExpression(it) => {
                self.condition(&it.test, self.span(&it.consequent));
                b.either([self.expression(&it.consequent), self.expression(&it.alternate)])
            }
            Expression::LogicalExpression(it) => self.logical(it, holds),
            Expression::BinaryExpression(it) => self.binary(it, holds),
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::ArrayExpression(it) => b.list_of(it.elements.iter().filter_map(|it| self.item(it))),
            Expression::ObjectExpression(it) => self.object(it, Purpose::Value),
            Expression::ClassExpression(it) => {
                b.block(|| self.class(b.define(Kind::Class, self.own_name(it.id.as_ref()), span), it).expr())
            }
            Expression::FunctionExpression(_) | Expression::ArrowFunctionExpression(_) => {
                Function::literal(node).map_or(Expr::UNKNOWN, |it| self.function_literal(&it))
            }
            Expression::JSXElement(it) => self.element(it),
            Expression::JSXFragment(it) => self.fragment(it),
        }
    }

    pub fn identifier(&self, name: &ast::IdentifierReference) -> Expr {
        match name.name.as_str() {
            "undefined" => Expr::NOTHING,
            name if self.is_exports(name) => self.own_module(),
            _ => self.b.name(self.span(name), Space::Value),
        }
    }

    pub fn member(&self, node: &MemberExpression) -> Expr {
        let b = self.b;
        if self.is_exports(self.text(node)) {
            return self.own_module();
        }
        let object = self.expression(node.object());
        match node {
            MemberExpression::StaticMemberExpression(it) if it.property.name == "prototype" => {
                b.instance(object)
            }
            MemberExpression::StaticMemberExpression(it) => {
                b.member(object, self.span(&it.property), Space::Any)
            }
            MemberExpression::PrivateFieldExpression(it) => {
                b.member(object, self.span(&it.field), Space::Any)
            }
            MemberExpression::ComputedMemberExpression(it) => {
                match (&it.expression, self.quoted(&it.expression)) {
                    (_, Some(name)) => b.member(object, name, Space::Any),
                    (Expression::NumericLiteral(position), _) => {
                        b.derive(Form::Part(object, position.value as u32))
                    }
                    (index, _) => {
                        self.expression(index);
                        b.derive(Form::Index(object))
                    }
                }
            }
        }
    }

    pub fn template(&self, node: &ast::TemplateLiteral) -> Expr {
        node.quasis.iter().for_each(|it| _ = self.b.string(self.span(it)));
        node.expressions.iter().for_each(|it| _ = self.expression(it));
        Expr::PLAIN
    }

    pub fn cast(&self, value: &Expression, to: &TSType) -> Expr {
        let value = match value.without_parentheses() {
            Expression::ObjectExpression(it) => self.object(it, Purpose::Cast),
            _ => self.expression(value),
        };
        if to.is_const_type_reference() { value } else { self.b.cast(value, self.type_of(to)) }
    }

    pub fn satisfying(&self, node: &ast::TSSatisfiesExpression) -> Expr {
        self.b.place(self.expression(&node.expression), Place::Typed(self.type_of(&node.type_annotation)))
    }

    fn logical(&self, node: &ast::LogicalExpression, holds: Span) -> Expr {
        if node.operator != LogicalOperator::And {
            return self.b.either([self.expression(&node.left), self.expression(&node.right)]);
        }
        let after = |part| Span { start: self.span(part).end, end: holds.end.max(self.span(node).end) };
        self.condition(&node.left, after(&node.left));
        self.condition(&node.right, after(&node.right))
    }

    fn binary(&self, node: &ast::BinaryExpression, holds: Span) -> Expr {
        self.expression(&node.left);
        let right = self.expression(&node.right);
        if node.operator == BinaryOperator::Instanceof
            && node.left.is_identifier_reference()
            && !holds.is_empty()
        {
            self.b.narrow(self.text(&node.left), right, holds);
        }
        Expr::PLAIN
    }

    fn item(&self, node: &ArrayExpressionElement) -> Option<Expr> {
        Some(match node {
            ArrayExpressionElement::SpreadElement(it) => {
                self.b.derive(Form::Element(self.expression(&it.argument)))
            }
            _ => self.expression(node.as_expression()?),
        })
    }

    fn arguments(&self, list: &[Argument]) -> Vec<Expr> {
        let read = |argument: &Argument| match argument {
            Argument::SpreadElement(it) => self.b.derive(Form::Spread(self.expression(&it.argument))),
            _ => self.expression(argument.to_expression()),
        };
        list.iter().map(read).collect()
    }

    fn call(&self, node: &ast::CallExpression) -> Expr {
        let (b, span) = (self.b, self.span(node));
        let argument = |position: usize| node.arguments.get(position).and_then(Argument::as_expression);
        let method =
            node.callee.as_member_expression().and_then(|it| it.static_property_name()).unwrap_or_default();
        match (self.text(&node.callee), argument(0)) {
            ("Object.create", _) => {
                self.expression(&node.callee);
                return b.anonymous(Kind::Object, span).bases(self.arguments(&node.arguments)).expr();
            }
            (
                callee @ ("require" | "jest.requireActual" | "require.resolve" | "jest.mock" | "vi.mock"),
                Some(name),
            ) => {
                let module = self.module_named_by(name);
                self.expression(&node.callee);
                self.applied(Expr::UNKNOWN, node.type_arguments.as_deref());
                self.arguments(&node.arguments[1..]);
                argument(1).into_iter().for_each(|factory| self.mocked_exports(module, factory));
                return if callee == "require" || method == "requireActual" { module } else { Expr::PLAIN };
            }
            _ => {}
        }
        let callee = self.applied(self.expression(&node.callee), node.type_arguments.as_deref());
        let arguments = self.arguments(&node.arguments);
        if let Some(mocked) = argument(1).and_then(|it| self.quoted(it))
            && is_among("spyOn stub spy method", method)
        {
            b.member(arguments[0], mocked, Space::Any);
        }
        let call = b.call(span, callee, arguments);
        match b.form(callee) {
            Form::Member(bound, _) if method == "bind" && node.arguments.len() < 2 => bound,
            _ => call,
        }
    }
}
