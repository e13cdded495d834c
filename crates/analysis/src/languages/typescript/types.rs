use super::reader::{Reader, key_of};
use crate::outline::{Expr, Form, Kind, Space};
use crate::tree::Node;

impl Reader<'_> {
    /// With the type arguments of `node`, if it has any.
    pub fn applied(&self, generic: Expr, node: Node) -> Expr {
        match node.child("type_arguments") {
            list if list.exists() => self.b.apply(generic, self.types(list)),
            _ => generic,
        }
    }

    fn types(&self, node: Node) -> Vec<Expr> {
        node.children().map(|child| self.type_of(child)).collect()
    }

    /// The grammar nests a long union as deep as it is long.
    fn operands(&self, node: Node, found: &mut Vec<Expr>) {
        for child in node.children() {
            if child.kind() == node.kind() {
                self.operands(child, found)
            } else {
                found.push(self.type_of(child))
            }
        }
    }

    pub fn type_of(&self, node: Node) -> Expr {
        let b = self.b;
        let operands = || {
            let mut found = Vec::new();
            self.operands(node, &mut found);
            found
        };
        match node.kind() {
            "" => Expr::NONE,
            "type_identifier" => b.name(node, Space::Type),
            "nested_type_identifier" => {
                b.member(self.expression(node.field("module")), node.field("name"), Space::Type)
            }
            "generic_type" => self.applied(self.type_of(node.field("name")), node),
            "predefined_type" | "literal_type" => match node.text() {
                "any" | "unknown" | "object" => Expr::UNKNOWN,
                "void" | "never" | "null" | "undefined" => Expr::NOTHING,
                _ if node.first().is("string") => b.string(node),
                _ => Expr::PLAIN,
            },
            "this_type" => self.this(Form::OwnType),
            "union_type" => b.either(operands()),
            "intersection_type" => b.anonymous(Kind::Interface, node).bases(operands()).expr(),
            "object_type" => {
                let literal = b.anonymous(Kind::Interface, node);
                literal.inside(|| self.members(node, literal)).expr()
            }
            "array_type" => b.list_of([self.type_of(node.first())]),
            "tuple_type" if node.has("rest_type") => {
                b.list_of(self.types(node).into_iter().map(|_| Expr::UNKNOWN).take(1))
            }
            "tuple_type" => b.tuple(self.types(node)),
            "required_parameter" | "optional_parameter" => {
                b.inert(node.field("name"));
                self.type_of(node.field("type"))
            }
            "function_type" | "constructor_type" => {
                self.method(b.anonymous(Kind::Function, node), node).expr()
            }
            "type_query" => b.derive(Form::TypeOf(self.expression(node.first()))),
            "lookup_type" => {
                let (object, key) = (b.instance(self.type_of(node.first())), node.last().first());
                b.derive(Form::TypeOf(match key.kind() {
                    "string" => b.member(object, key_of(key), Space::Any),
                    _ => {
                        self.type_of(node.last());
                        b.derive(Form::Index(object))
                    }
                }))
            }
            "conditional_type" => b.block(|| {
                self.types(node);
                Expr::UNKNOWN
            }),
            "infer_type" => {
                b.define(Kind::TypeParameter, node.first(), node).bases([self.type_of(node.nth(1))]).expr()
            }
            "index_type_query" | "template_literal_type" | "type_predicate" | "asserts" => {
                self.types(node);
                Expr::PLAIN
            }
            "string_fragment" => b.string(node),
            "call_expression" if node.field("function").is("import") => {
                self.module(node.field("arguments").first())
            }
            "member_expression" | "call_expression" | "identifier" => self.expression(node),
            _ => self.types(node).first().copied().unwrap_or(Expr::UNKNOWN),
        }
    }
}
