//! Expressions and types.

use super::reader::Reader;
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::tree::Node;

impl Reader<'_> {
    pub fn all(&self, node: Node) -> Vec<Expr> {
        node.children().map(|child| self.expression(child)).collect()
    }

    pub fn named(&self, node: Node, owner: Expr, space: Space) -> Expr {
        match node.kind() {
            "generic_name" => self.b.apply(
                self.named(node.first(), owner, space),
                node.last().children().map(|it| self.type_of(it)),
            ),
            _ if owner.exists() => self.b.member(owner, node, space),
            _ => self.b.name(node, space),
        }
    }

    pub fn type_of(&self, node: Node) -> Expr {
        let b = self.b;
        match node.kind() {
            "" | "implicit_type" => Expr::NONE,
            "identifier" if node.text() == "dynamic" => Expr::UNKNOWN,
            "identifier" | "generic_name" => self.named(node, Expr::NONE, Space::Type),
            "qualified_name" => {
                self.named(node.field("name"), self.type_of(node.field("qualifier")), Space::Type)
            }
            "alias_qualified_name" => self.named(node.last(), b.module(""), Space::Type),
            "predefined_type" => Expr::PLAIN,
            "array_type" => {
                self.statements(node.field("rank"));
                b.list_of([self.type_of(node.field("type"))])
            }
            "tuple_type" => b.tuple(node.children().map(|it| self.type_of(it.field("type")))),
            _ => self.type_of(node.field("type").or(node.first())),
        }
    }

    pub fn expression(&self, node: Node) -> Expr {
        self.chain(node, Expr::UNKNOWN)
    }

    /// `bound` is what stands before the `?` of the chain that this is part of.
    fn chain(&self, node: Node, bound: Expr) -> Expr {
        let b = self.b;
        let field = |name| self.expression(node.field(name));
        let link = |name| self.chain(node.field(name), bound);
        match node.kind() {
            "" => Expr::NONE,
            "identifier" | "generic_name" => {
                self.named(node, Expr::NONE, if node.role() == "type" { Space::Type } else { Space::Any })
            }
            "qualified_name" | "predefined_type" | "array_type" | "nullable_type" => self.type_of(node),
            "this" | "this_expression" => b.derive(Form::This),
            "base" | "base_expression" => b.derive(Form::Super),
            "member_access_expression" => self.named(node.field("name"), link("expression"), Space::Any),
            "member_binding_expression" => self.named(node.field("name"), bound, Space::Any),
            "conditional_access_expression" => self.chain(node.last(), link("condition")),
            "invocation_expression" => b.call(node, link("function"), self.all(node.field("arguments"))),
            "element_access_expression" => {
                field("subscript");
                b.derive(Form::Index(link("expression")))
            }
            "argument" | "attribute_argument" if node.field("name").exists() => {
                b.keyword(node.field("name"), self.expression(node.last()))
            }
            "argument" | "attribute_argument" | "parenthesized_expression" | "arrow_expression_clause" => {
                self.expression(node.last())
            }
            "postfix_unary_expression" if node.has("!") => self.chain(node.first(), bound),
            "postfix_unary_expression" => b.place(self.expression(node.first()), Place::Written),
            "attribute" => {
                let name = node.field("name");
                b.construct(node, self.type_of(name), self.all(node.child("attribute_argument_list")))
            }
            "object_creation_expression" => {
                let made =
                    b.construct(node, self.type_of(node.field("type")), self.all(node.field("arguments")));
                self.initializer(node.field("initializer"), made)
            }
            "implicit_object_creation_expression" => {
                let made = b.derive(Form::Unknown);
                let shape = b.complete(made, Form::Expected(made));
                b.construct(node, b.derive(Form::TypeOf(shape)), self.all(node.child("argument_list")));
                self.initializer(node.child("initializer_expression"), shape)
            }
            "with_expression" => {
                let shape = self.expression(node.first());
                node.all("with_initializer")
                    .for_each(|it| _ = b.key(shape, it.first(), Space::Field, self.expression(it.last())));
                shape
            }
            "cast_expression" => b.cast(field("value"), self.type_of(node.field("type"))),
            "as_expression" => b.cast(field("left"), self.type_of(node.field("right"))),
            "await_expression" => b.awaited(self.expression(node.first())),
            "binary_expression" if node.has("??") => b.either([field("left"), field("right")]),
            "conditional_expression" => {
                field("condition");
                b.either([field("consequence"), field("alternative")])
            }
            "assignment_expression" if node.field("left").is("declaration_expression") => {
                self.bind(node.field("left").last(), Expr::NONE, field("right"));
                Expr::UNKNOWN
            }
            "assignment_expression" => b.assign(field("left"), field("right")),
            "declaration_expression"
            | "declaration_pattern"
            | "catch_declaration"
            | "recursive_pattern"
            | "var_pattern" => {
                let declared = self.type_of(node.field("type"));
                for part in node.child("property_pattern_clause").children() {
                    b.member(b.instance(declared), part.first(), Space::Field);
                    self.expression(part.last());
                }
                self.bind(node.field("name"), declared, Expr::UNKNOWN);
                Expr::UNKNOWN
            }
            "tuple_expression" => b.tuple(self.all(node)),
            "lambda_expression" | "anonymous_method_expression" => {
                self.function(b.anonymous(Kind::Function, node), node).get().literal
            }
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" | "string_content" => {
                b.string(node)
            }
            "null_literal" => Expr::NOTHING,
            "integer_literal" | "real_literal" | "boolean_literal" | "character_literal" => Expr::PLAIN,
            _ => {
                self.statements(node);
                Expr::UNKNOWN
            }
        }
    }

    fn initializer(&self, list: Node, shape: Expr) -> Expr {
        for item in list.children() {
            match item.field("left") {
                key if key.is("identifier") => {
                    self.b.key(shape, key, Space::Field, self.expression(item.field("right")))
                }
                _ => self.expression(item),
            };
        }
        shape
    }
}
