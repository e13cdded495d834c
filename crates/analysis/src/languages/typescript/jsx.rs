//! JSX, in which a component is called with its attributes as one object.

use oxc_ast::ast::{
    self, JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElementName, JSXMemberExpressionObject,
};

use super::reader::Reader;
use crate::outline::{Expr, Form, Space};

impl Reader<'_> {
    pub fn element(&self, node: &ast::JSXElement) -> Expr {
        let (b, tag) = (self.b, &node.opening_element);
        let is_component =
            !matches!(tag.name, JSXElementName::Identifier(_) | JSXElementName::NamespacedName(_));
        // Spread, because a component is called the same way whatever its parameters.
        let props = b.derive(Form::Spread(Expr::UNKNOWN));
        let shape = b.derive(Form::Expected(props));
        let (mut keys, mut is_open) = (Vec::new(), false);
        for attribute in &tag.attributes {
            match attribute {
                JSXAttributeItem::Attribute(it) if is_component => {
                    keys.push(b.key(shape, self.span(&it.name), Space::Any, self.attribute_value(it)));
                }
                JSXAttributeItem::Attribute(it) => {
                    _ = (b.inert(self.span(&it.name)), self.attribute_value(it))
                }
                JSXAttributeItem::SpreadAttribute(it) => {
                    is_open = true;
                    b.derive(Form::Spread(self.expression(&it.argument)));
                }
            }
        }
        if self.children(&node.children) {
            keys.push(b.key(shape, b.implied("children"), Space::Any, Expr::NONE));
        }
        let component = self.applied(self.tag_name(&tag.name), tag.type_arguments.as_deref());
        node.closing_element.iter().for_each(|it| _ = self.tag_name(&it.name));
        if is_component {
            b.call(self.span(&**tag), component, [props]);
        }
        if is_component && !is_open {
            b.record(self.span(&**tag), shape, keys);
        }
        Expr::PLAIN
    }

    pub fn fragment(&self, node: &ast::JSXFragment) -> Expr {
        self.children(&node.children);
        Expr::PLAIN
    }

    fn attribute_value(&self, attribute: &ast::JSXAttribute) -> Expr {
        self.nested(|| match &attribute.value {
            None => Expr::NONE,
            Some(JSXAttributeValue::StringLiteral(it)) => self.b.string(self.span(&**it)),
            Some(JSXAttributeValue::ExpressionContainer(it)) => self.optional(it.expression.as_expression()),
            Some(JSXAttributeValue::Element(it)) => self.element(it),
            Some(JSXAttributeValue::Fragment(it)) => self.fragment(it),
        })
    }

    /// Whether there are any.
    fn children(&self, children: &[JSXChild]) -> bool {
        let read = |child: &JSXChild| match child {
            JSXChild::Text(it) if it.value.trim().is_empty() && it.value.contains('\n') => Expr::NONE,
            JSXChild::Text(it) => self.b.inert(self.b.span_of(self.text(&**it).trim())),
            JSXChild::Element(it) => self.element(it),
            JSXChild::Fragment(it) => self.fragment(it),
            JSXChild::ExpressionContainer(it) => self.optional(it.expression.as_expression()),
            JSXChild::Spread(it) => self.expression(&it.expression),
        };
        children.iter().filter(|it| self.nested(|| read(it)).exists()).count() > 0
    }

    fn tag_name(&self, name: &JSXElementName) -> Expr {
        match name {
            JSXElementName::IdentifierReference(it) => self.identifier(it),
            JSXElementName::MemberExpression(it) => self.dotted_tag_name(it),
            JSXElementName::ThisExpression(_) => self.this(Form::This),
            JSXElementName::Identifier(_) | JSXElementName::NamespacedName(_) => {
                self.b.inert(self.span(name))
            }
        }
    }

    fn dotted_tag_name(&self, name: &ast::JSXMemberExpression) -> Expr {
        let object = self.nested(|| match &name.object {
            JSXMemberExpressionObject::IdentifierReference(it) => self.identifier(it),
            JSXMemberExpressionObject::MemberExpression(it) => self.dotted_tag_name(it),
            JSXMemberExpressionObject::ThisExpression(_) => self.this(Form::This),
        });
        self.b.member(object, self.span(&name.property), Space::Any)
    }
}
