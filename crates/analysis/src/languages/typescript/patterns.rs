//! What takes a value apart: the patterns of declarations, and the targets of assignments.

use oxc_ast::ast::{
    AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, BindingPattern, PropertyKey,
    SimpleAssignmentTarget,
};

use super::reader::Reader;
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::span::Span;

impl Reader<'_> {
    /// Whether it is a module, or a member of one.
    pub fn is_imported(&self, mut value: Expr) -> bool {
        while let Form::Member(object, _) = self.b.form(value) {
            value = object;
        }
        self.b.form(value) == Form::Module && !self.b.span(value).is_empty()
    }

    pub fn bind(&self, pattern: &BindingPattern, value: Expr, whole: Span) {
        let b = self.b;
        self.nested(|| {
            match pattern {
                BindingPattern::BindingIdentifier(name) if self.is_imported(value) => {
                    b.define(Kind::Alias, self.span(&**name), whole).value(b.place(value, Place::Imported));
                }
                BindingPattern::BindingIdentifier(name) => {
                    b.define(Kind::Variable, self.span(&**name), whole).value(value);
                }
                BindingPattern::ObjectPattern(object) => {
                    for part in &object.properties {
                        self.bind(&part.value, self.property_of(value, &part.key, part.computed), whole);
                    }
                    object
                        .rest
                        .iter()
                        .for_each(|it| self.bind(&it.argument, self.other_properties(value), whole));
                }
                BindingPattern::ArrayPattern(array) => {
                    for (position, part) in (0..).zip(&array.elements) {
                        part.iter()
                            .for_each(|it| self.bind(it, b.derive(Form::Part(value, position)), whole));
                    }
                    array.rest.iter().for_each(|it| self.bind(&it.argument, self.other_items(value), whole));
                }
                BindingPattern::AssignmentPattern(it) => {
                    self.expression(&it.right);
                    self.bind(&it.left, value, whole);
                }
            }
            Expr::NONE
        });
    }

    pub fn assign(&self, target: &AssignmentTarget, value: Expr) {
        let b = self.b;
        self.nested(|| {
            match target {
                AssignmentTarget::ObjectAssignmentTarget(object) => {
                    object.properties.iter().for_each(|it| self.assign_property(it, value));
                    object.rest.iter().for_each(|it| self.assign(&it.target, self.other_properties(value)));
                }
                AssignmentTarget::ArrayAssignmentTarget(array) => {
                    for (position, part) in (0..).zip(&array.elements) {
                        part.iter()
                            .for_each(|it| self.assign_or_default(it, b.derive(Form::Part(value, position))));
                    }
                    array.rest.iter().for_each(|it| self.assign(&it.target, self.other_items(value)));
                }
                _ => _ = b.assign(self.target(target.to_simple_assignment_target()), value),
            }
            Expr::NONE
        });
    }

    fn assign_property(&self, property: &AssignmentTargetProperty, object: Expr) {
        let b = self.b;
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let name = self.span(&it.binding);
                let value = b.member(object, name, Space::Any);
                self.optional(it.init.as_ref());
                b.assign(b.name(name, Space::Value), value);
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                self.assign_or_default(&it.binding, self.property_of(object, &it.name, it.computed));
            }
        }
    }

    fn assign_or_default(&self, target: &AssignmentTargetMaybeDefault, value: Expr) {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                self.expression(&it.init);
                self.assign(&it.binding, value);
            }
            _ => self.assign(target.to_assignment_target(), value),
        }
    }

    pub fn target(&self, target: &SimpleAssignmentTarget) -> Expr {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => self.identifier(name),
            SimpleAssignmentTarget::TSAsExpression(it) => self.cast(&it.expression, &it.type_annotation),
            SimpleAssignmentTarget::TSTypeAssertion(it) => self.cast(&it.expression, &it.type_annotation),
            SimpleAssignmentTarget::TSSatisfiesExpression(it) => self.satisfying(it),
            SimpleAssignmentTarget::TSNonNullExpression(it) => self.expression(&it.expression),
            _ => self.member(target.to_member_expression()),
        }
    }

    fn property_of(&self, object: Expr, key: &PropertyKey, is_computed: bool) -> Expr {
        match self.key(key, is_computed) {
            name if name.is_empty() => self.b.derive(Form::Index(object)),
            name => self.b.member(object, name, Space::Any),
        }
    }

    fn other_properties(&self, object: Expr) -> Expr {
        self.b.either([object, Expr::PLAIN])
    }

    fn other_items(&self, list: Expr) -> Expr {
        self.b.list_of([self.b.derive(Form::Element(list))])
    }
}
