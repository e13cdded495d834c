//! Expressions and types.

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
        let last = || self.all(node).pop().unwrap_or(Expr::UNKNOWN);
        match node.kind() {
            "" => Expr::NONE,
            "identifier" => b.name(node, Space::Field),
            "type_identifier" => b.name(node, Space::Type),
            "scoped_type_identifier" | "scoped_identifier" => {
                b.member(self.expression(node.first()), node.last(), Space::Type)
            }
            "generic_type" => b.apply(self.expression(node.first()), self.all(node.last())),
            "array_type" => {
                let depth = node.field("dimensions").text().matches('[').count();
                (0..depth).fold(field("element"), |item, _| b.list_of([item]))
            }
            "wildcard" | "annotated_type" | "parenthesized_expression" => last(),
            "this" => b.derive(Form::This),
            "super" => b.derive(Form::Super),
            "field_access" if node.field("field").is("this") => b.instance(field("object")),
            "field_access" => b.member(field("object"), node.field("field"), Space::Field),
            "method_invocation" => {
                self.all(node.field("type_arguments"));
                let callee = match field("object") {
                    Expr::NONE => b.name(node.field("name"), Space::Method),
                    object => b.member(object, node.field("name"), Space::Method),
                };
                b.call(node, callee, self.all(node.field("arguments")))
            }
            "method_reference" if node.has("new") => self.expression(node.first()),
            "method_reference" => b.member(self.expression(node.first()), node.last(), Space::Method),
            "object_creation_expression" => {
                node.children()
                    .take_while(|it| it.role().is_empty())
                    .for_each(|outer| _ = self.expression(outer));
                let class = field("type");
                self.anonymous_class(class, node.child("class_body"));
                b.construct(node, class, self.all(node.field("arguments")))
            }
            "array_creation_expression" => {
                let item = b.instance(self.all(node).first().copied().unwrap_or(Expr::UNKNOWN));
                let brackets = node.fields("dimensions").flat_map(Node::tokens).filter(|it| it.is("["));
                brackets.fold(item, |item, _| b.list_of([item]))
            }
            "array_initializer" => b.list_of(self.all(node)),
            "array_access" => {
                field("index");
                b.derive(Form::Index(field("array")))
            }
            "cast_expression" => {
                b.cast(field("value"), b.either(node.fields("type").map(|it| self.expression(it))))
            }
            "ternary_expression" => {
                field("condition");
                b.either([field("consequence"), field("alternative")])
            }
            "assignment_expression" => b.assign(field("left"), field("right")),
            "update_expression" => b.place(last(), Place::Written),
            "instanceof_expression" => {
                field("left");
                field("pattern");
                b.local(node.field("name"), node).declared(field("right"));
                Expr::PLAIN
            }
            "type_pattern" | "record_pattern_component" => {
                b.local(node.last(), node).declared(self.stated(node.first(), node));
                Expr::PLAIN
            }
            "lambda_expression" => {
                let function = b.anonymous(Kind::Function, node);
                self.function(function, node);
                function.get().literal
            }
            "switch_expression" => self.switch(node),
            "annotation" | "marker_annotation" => {
                let name = node.field("name");
                let class = b.instance(if name.is("identifier") {
                    b.name(name, Space::Type)
                } else {
                    self.expression(name)
                });
                for argument in node.field("arguments").children() {
                    match argument.kind() {
                        "element_value_pair" => b.key(
                            class,
                            argument.field("key"),
                            Space::Method,
                            self.expression(argument.field("value")),
                        ),
                        _ => self.expression(argument),
                    };
                }
                Expr::PLAIN
            }
            "string_literal" => b.string(node),
            "null_literal" => Expr::NOTHING,
            "class_literal" => {
                last();
                Expr::UNKNOWN
            }
            kind if kind.ends_with("_literal")
                || kind.ends_with("ary_expression")
                || kind.ends_with("_type")
                || kind == "true"
                || kind == "false" =>
            {
                last();
                Expr::PLAIN
            }
            _ => {
                self.statements(node);
                Expr::UNKNOWN
            }
        }
    }
}
