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
            "identifier" | "qualified_identifier" | "template_function" => {
                self.path(node, Expr::NONE, Space::Any)
            }
            "type_identifier" | "type_descriptor" | "template_type" | "primitive_type" => self.type_of(node),
            "this" => b.derive(Form::This),
            "field_expression" => {
                let object = if node.has("->") {
                    b.derive(Form::Pointee(field("argument")))
                } else {
                    field("argument")
                };
                self.path(node.field("field"), object, Space::Any)
            }
            "field_initializer" => {
                let target = match node.first() {
                    name if name.is("field_identifier") => b.name(name, Space::Any),
                    name => self.type_of(name),
                };
                b.call(node, target, self.all(node.last()));
                b.place(target, Place::Written)
            }
            "offsetof_expression" => b.member(b.instance(field("type")), node.field("member"), Space::Any),
            "call_expression" => b.call(node, field("function"), self.all(node.field("arguments"))),
            "new_expression" => {
                b.construct(node, self.type_of(node.field("type")), self.all(node.field("arguments")))
            }
            "cast_expression" => b.cast(field("value"), field("type")),
            "compound_literal_expression" => self.initializer(node.field("value"), b.instance(field("type"))),
            "initializer_list" => self.initializer(node, Expr::UNKNOWN),
            "pointer_expression" if node.has("*") => b.derive(Form::Pointee(field("argument"))),
            "pointer_expression" | "parenthesized_expression" | "comma_expression" => {
                self.all(node).pop().unwrap_or(Expr::UNKNOWN)
            }
            "subscript_expression" => {
                b.derive(Form::Index(self.all(node).first().copied().unwrap_or(Expr::UNKNOWN)))
            }
            "conditional_expression" => {
                field("condition");
                b.either([field("consequence"), field("alternative")])
            }
            "assignment_expression" => {
                let target = field("left");
                b.assign(target, field("right"));
                target
            }
            "update_expression" => b.place(field("argument"), Place::Written),
            // A pointer stays one when a number is added.
            "binary_expression" if !self.is_cpp && (node.has("+") || node.has("-")) => {
                field("right");
                field("left")
            }
            "lambda_expression" => {
                self.statements(node.field("captures"));
                self.function(b.anonymous(Kind::Function, node), node.field("declarator"), node, Expr::NONE)
                    .expr()
            }
            "string_literal" | "raw_string_literal" | "char_literal" => b.string(node),
            "number_literal" | "true" | "false" => Expr::PLAIN,
            "null" | "nullptr" => Expr::NOTHING,
            _ => {
                self.statements(node);
                Expr::UNKNOWN
            }
        }
    }

    pub fn initializer(&self, list: Node, shape: Expr) -> Expr {
        let b = self.b;
        let is_array = list.role() == "value" && list.parent().field("declarator").is("array_declarator");
        let value = |node: Node, shape| {
            if node.is("initializer_list") { self.initializer(node, shape) } else { self.expression(node) }
        };
        for item in list.children() {
            if !item.is("initializer_pair") {
                value(item, if is_array { b.derive(Form::Index(shape)) } else { Expr::UNKNOWN });
                continue;
            }
            let target = item.fields("designator").fold(shape, |outer, designator| match designator.kind() {
                "field_designator" => b.key(outer, designator.first(), Space::Field, Expr::NONE),
                "field_identifier" => b.key(outer, designator, Space::Field, Expr::NONE),
                _ => self.all(designator).first().map_or(outer, |_| b.derive(Form::Index(outer))),
            });
            value(item.field("value"), target);
        }
        shape
    }
}
