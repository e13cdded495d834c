//! Expressions and types, which the grammar cannot always tell apart.

use super::reader::Reader;
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::tree::Node;

impl Reader<'_> {
    pub fn all(&self, node: Node) -> Vec<Expr> {
        node.children().map(|child| self.expression(child)).collect()
    }

    pub fn expression(&self, node: Node) -> Expr {
        let b = self.b;
        let field = |name| self.expression(node.field(name));
        match node.kind() {
            "" => Expr::NONE,
            "identifier" | "package_identifier" => b.name(node, Space::Any),
            "type_identifier" => b.name(node, Space::Type),
            "selector_expression" => b.member(field("operand"), node.field("field"), Space::Any),
            "qualified_type" => {
                b.member(b.name(node.field("package"), Space::Type), node.field("name"), Space::Any)
            }
            "call_expression" => {
                let generics = self.all(node.field("type_arguments"));
                let callee = if generics.is_empty() {
                    field("function")
                } else {
                    b.apply(field("function"), generics)
                };
                b.call(node, callee, self.all(node.field("arguments")))
            }
            "variadic_argument" => b.derive(Form::Spread(self.expression(node.first()))),
            "generic_type" => b.apply(field("type"), self.all(node.field("type_arguments"))),
            "type_instantiation_expression" => {
                let generic = node.field("type");
                let generic =
                    if generic.is("type_identifier") { b.name(generic, Space::Any) } else { field("type") };
                b.apply(generic, node.children().skip(1).map(|it| self.expression(it)))
            }
            "index_expression" => b.apply(field("operand"), [field("index")]),
            "type_assertion_expression" => {
                field("operand");
                b.instance(field("type"))
            }
            // The grammar cannot tell a generic function's call from a conversion to a generic type.
            "type_conversion_expression" if node.field("type").field("type").is("type_identifier") => {
                let generic = node.field("type");
                let name = b.name(generic.field("type"), Space::Any);
                b.call(node, b.apply(name, self.all(generic.field("type_arguments"))), [field("operand")])
            }
            "type_conversion_expression" => b.cast(field("operand"), field("type")),
            "composite_literal" => {
                let class = field("type");
                self.literal(node.field("body"), b.instance(class), class)
            }
            "unary_expression" if node.has("<-") => b.derive(Form::Index(field("operand"))),
            "unary_expression"
            | "pointer_type"
            | "parenthesized_expression"
            | "parenthesized_type"
            | "slice_expression"
            | "negated_type"
            | "literal_element" => self.all(node).first().copied().unwrap_or(Expr::UNKNOWN),
            "binary_expression" => match (field("left"), field("right")) {
                (Expr::PLAIN, other) | (other, _) => b.derive(Form::Either(b.list([other]))),
            },
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                field("length");
                b.list_of([field("element")])
            }
            // Its one loop variable takes items, as a map's takes keys.
            "channel_type" => {
                let item = field("value");
                b.derive(Form::Map(item, item))
            }
            "map_type" => b.derive(Form::Map(field("key"), field("value"))),
            "type_elem" | "type_constraint" => b.either(self.all(node)),
            "interface_type" if !node.first().exists() => Expr::UNKNOWN,
            "struct_type" | "interface_type" => self.members(b.anonymous(Kind::Class, node), node).expr(),
            "func_literal" | "function_type" => self.function(b.anonymous(Kind::Function, node), node).expr(),
            "interpreted_string_literal" | "raw_string_literal" => b.string(node),
            "nil" => Expr::NOTHING,
            "int_literal" | "float_literal" | "rune_literal" | "true" | "false" | "iota" => Expr::PLAIN,
            _ => {
                self.statements(node);
                Expr::UNKNOWN
            }
        }
    }

    /// `class` is absent where the literal leaves its type out.
    fn literal(&self, body: Node, shape: Expr, class: Expr) -> Expr {
        let b = self.b;
        let value = |element: Node, wanted: Form| match element.first() {
            inner if inner.is("literal_value") => self.literal(inner, b.derive(wanted), Expr::NONE),
            inner => self.expression(inner),
        };
        let mut unkeyed = Vec::new();
        for element in body.children() {
            let (key, item) = (element.field("key"), element.field("value"));
            if !element.is("keyed_element") {
                unkeyed.push(value(element, Form::Index(shape)));
            } else if key.first().is("identifier") {
                b.key(shape, key.first(), Space::Any, value(item, Form::Index(shape)));
            } else {
                value(key, Form::Key(shape));
                value(item, Form::Index(shape));
            }
        }
        if matches!(b.form(class), Form::Name(_) | Form::Member(..)) && !unkeyed.is_empty() {
            b.construct(body, class, unkeyed);
        } else if !unkeyed.is_empty() {
            b.place(b.list_of(unkeyed), Place::Typed(shape));
        }
        shape
    }
}
