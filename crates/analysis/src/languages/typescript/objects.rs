//! What builds objects: literals, and assignments to members.

use oxc_ast::ast::{self, Expression, MemberExpression, ObjectPropertyKind, PropertyKind};

use super::functions::Function;
use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place, Space};
use crate::span::Span;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Value,
    /// It is given a type that asks for none of its fields.
    Cast,
    /// Its plain names are the module's exports.
    Exports,
}

impl<'a> Reader<'a> {
    pub fn object(&self, node: &ast::ObjectExpression, purpose: Purpose) -> Expr {
        let b = self.b;
        let object = b.anonymous(Kind::Object, self.span(node));
        let literal = object.expr();
        let shape = b.derive(Form::Expected(literal));
        let (mut keys, mut bases) = (Vec::new(), Vec::new());
        object.inside(|| {
            for part in &node.properties {
                match part {
                    ObjectPropertyKind::SpreadProperty(it) => bases.push(self.expression(&it.argument)),
                    ObjectPropertyKind::ObjectProperty(it) => {
                        let name = self.key(&it.key, it.computed);
                        let value = self.property(object, name, it, purpose);
                        if name.is_empty() {
                            bases.push(Expr::UNKNOWN);
                        } else {
                            keys.push(b.key(shape, name, Space::Any, value));
                        }
                    }
                }
            }
        });
        if bases.is_empty() && purpose != Purpose::Cast {
            b.record(self.span(node), shape, keys);
        }
        // A later spread hides an earlier one, and any of them says more than a computed key.
        bases.reverse();
        bases.sort_by_key(|&base| base == Expr::UNKNOWN);
        bases.dedup();
        object.bases(bases.into_iter().map(|base| b.instance(b.derive(Form::TypeOf(base)))).chain([shape]));
        literal
    }

    fn property(&self, object: Draft<'a>, name: Span, node: &ast::ObjectProperty, purpose: Purpose) -> Expr {
        let (b, span) = (self.b, self.span(node));
        let member = b.define(Kind::Field, name, span);
        self.pass_documentation(span, self.span(&node.value));
        if let Some(function) = Function::literal(&node.value) {
            member.flag_if(node.kind == PropertyKind::Get, Flags::GETTER);
            member.flag_if(node.kind == PropertyKind::Set, Flags::SETTER);
            return self.method_of(object, member, &function);
        }
        let value = self.expression(&node.value);
        let is_alias = purpose == Purpose::Exports && matches!(b.form(value), Form::Name(_) | Form::Module);
        member
            .kind(if is_alias { Kind::Alias } else { Kind::Field })
            .declared(self.documented_type(span))
            .value(value);
        value
    }

    fn method_of(&self, holder: Draft<'a>, member: Draft<'a>, function: &Function) -> Expr {
        let this = if function.is_arrow { self.this.get() } else { Some(holder) };
        self.with_this(this, || self.method(member.kind(Kind::Function), function)).get().literal
    }

    pub fn assignment(&self, node: &ast::AssignmentExpression) -> Expr {
        if let Some(target) = node.left.as_simple_assignment_target().filter(|_| !node.operator.is_assign()) {
            return self.b.assign(self.target(target), self.expression(&node.right));
        }
        self.pass_documentation(self.span(node), self.span(&node.right));
        self.assigned_export(node).or_else(|| self.added_member(node)).unwrap_or_else(|| {
            let value = self.expression(&node.right);
            self.assign(&node.left, value);
            value
        })
    }

    /// `this.name = value` in JavaScript, `Class.prototype.name = value`, or `object.name = value` at the top level.
    fn added_member(&self, node: &ast::AssignmentExpression) -> Option<Expr> {
        let (b, span) = (self.b, self.span(node));
        let (object, name) = self.dotted(node.left.as_member_expression()?)?;
        let extension_of = |owner| b.anonymous(Kind::Extension, span).declared(self.expression(owner));
        let outer = object.as_member_expression().and_then(|it| self.dotted(it));
        let holder = match (object, outer) {
            (Expression::ThisExpression(_), _) => self.this.get().filter(|_| !self.is_typed)?,
            (Expression::Identifier(_), _) if self.top_expression.get() == span => extension_of(object),
            (_, Some((class, part))) if part.of(b.text) == "prototype" => extension_of(class),
            _ => return None,
        };
        if name.of(b.text) == "prototype" {
            let value = self.expression(&node.right);
            b.in_scope(holder.scope(), || holder.bases([value]));
            return Some(value);
        }
        let member = b
            .in_scope(holder.scope(), || b.define(Kind::Field, name, span))
            .flag(Flags::ASSIGNED | Flags::UNBOUND);
        let value = match Function::literal(&node.right) {
            Some(function) if !matches!(object, Expression::ThisExpression(_)) => {
                b.inert(self.own_name(function.name));
                self.method_of(holder, member, &function)
            }
            _ => member.declared(self.documented_type(span)).value(self.expression(&node.right)).get().value,
        };
        let owner = b.in_scope(holder.scope(), || b.derive(Form::This));
        Some(b.place(value, Place::Assigned(b.place(b.member(owner, name, Space::Any), Place::Written))))
    }

    /// The two sides of `object.name`.
    pub fn dotted<'n, 't>(&self, node: &'n MemberExpression<'t>) -> Option<(&'n Expression<'t>, Span)> {
        match node {
            MemberExpression::StaticMemberExpression(it) => Some((&it.object, self.span(&it.property))),
            MemberExpression::PrivateFieldExpression(it) => Some((&it.object, self.span(&it.field))),
            MemberExpression::ComputedMemberExpression(_) => None,
        }
    }
}
