use super::reader::Reader;
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::tree::Node;

impl Reader<'_> {
    pub fn all(&self, node: Node) -> Vec<Expr> {
        node.children().filter(|it| !it.is("attribute_item")).map(|child| self.expression(child)).collect()
    }

    pub fn expression(&self, node: Node) -> Expr {
        let b = self.b;
        let field = |name| self.expression(node.field(name));
        match node.kind() {
            "" => Expr::NONE,
            "self" => b.derive(Form::This),
            "identifier" | "scoped_identifier" => self.path(node, Expr::NONE, Space::Value),
            "field_expression" => {
                let is_called = node.role() == "function";
                b.member(
                    field("value"),
                    node.field("field"),
                    if is_called { Space::Method } else { Space::Field },
                )
            }
            "call_expression" => b.call(node, field("function"), self.all(node.field("arguments"))),
            "generic_function" => b.apply(field("function"), self.bounds(node.field("type_arguments"))),
            "struct_expression" => self.literal(node),
            "macro_invocation" => self.invocation(node),
            "block" => b.block(|| self.block(node)).or(Expr::PLAIN),
            "async_block" => b.derive(Form::Promise(self.expression(node.last()))),
            "reference_expression"
            | "unary_expression"
            | "parenthesized_expression"
            | "unsafe_block"
            | "else_clause" => {
                let value = self.expression(node.last());
                if node.has("mutable_specifier") { b.place(value, Place::Written) } else { value }
            }
            "try_expression" => b.derive(Form::Element(self.expression(node.first()))),
            "await_expression" => b.awaited(self.expression(node.first())),
            "type_cast_expression" => b.cast(field("value"), self.type_of(node.field("type"))),
            "index_expression" => match self.all(node)[..] {
                [whole, ..] if node.last().is("range_expression") => whole,
                [whole, ..] => b.derive(Form::Index(whole)),
                _ => Expr::UNKNOWN,
            },
            "tuple_expression" => b.tuple(self.all(node)),
            "array_expression" if node.field("length").exists() => {
                b.list_of(self.all(node).into_iter().take(1))
            }
            "array_expression" => b.list_of(self.all(node)),
            "assignment_expression" | "compound_assignment_expr" => {
                b.assign(field("left"), field("right"));
                Expr::PLAIN
            }
            "if_expression" => {
                let taken = b.block(|| self.all_but(node, "alternative"));
                b.either([taken, field("alternative")])
            }
            "while_expression" => b.block(|| self.all_but(node, "alternative")),
            "let_condition" => {
                self.bind(node.field("pattern"), field("value"), node.span().end);
                Expr::PLAIN
            }
            "for_expression" => b.block(|| {
                self.bind(
                    node.field("pattern"),
                    b.derive(Form::Element(field("value"))),
                    node.field("value").span().end,
                );
                field("body")
            }),
            "match_expression" => {
                let subject = field("value");
                self.exhaustion(node);
                b.either(node.field("body").children().map(|arm| self.arm(arm, subject))).or(Expr::UNKNOWN)
            }
            "closure_expression" => self.function(b.anonymous(Kind::Function, node), node).get().literal,
            "return_expression" => {
                b.returned(self.expression(node.first()));
                Expr::NOTHING
            }
            "break_expression" | "continue_expression" => {
                self.all(node).first().map_or(Expr::NOTHING, |_| Expr::NOTHING)
            }
            "range_expression" => self.all(node).first().map_or(Expr::PLAIN, |_| b.list_of([Expr::PLAIN])),
            "label" | "lifetime" => b.inert(node),
            "string_literal" | "raw_string_literal" => self.string(node),
            "integer_literal" | "float_literal" | "boolean_literal" | "char_literal" | "unit_expression" => {
                Expr::PLAIN
            }
            "type_identifier" | "scoped_type_identifier" | "generic_type" => self.type_of(node),
            "token_tree" | "attribute_item" => Expr::UNKNOWN,
            _ => {
                self.block(node);
                Expr::UNKNOWN
            }
        }
    }

    /// Gives the value of the last child that is read.
    fn all_but(&self, node: Node, role: &str) -> Expr {
        node.children()
            .filter(|it| it.role() != role)
            .map(|it| self.expression(it))
            .last()
            .unwrap_or(Expr::UNKNOWN)
    }

    pub fn arm(&self, arm: Node, subject: Expr) -> Expr {
        let pattern = arm.field("pattern");
        self.b.block(|| {
            for part in pattern.children().filter(|it| it.role().is_empty()) {
                self.bind(part, subject, part.span().end);
            }
            self.expression(pattern.field("condition"));
            self.expression(arm.field("value"))
        })
    }

    fn literal(&self, node: Node) -> Expr {
        let b = self.b;
        let (shape, body) = (b.instance(self.type_of(node.field("name"))), node.field("body"));
        let mut keys = Vec::new();
        for part in body.children() {
            match part.kind() {
                "field_initializer" => keys.push(b.key(
                    shape,
                    part.field("field"),
                    Space::Field,
                    self.expression(part.field("value")),
                )),
                "shorthand_field_initializer" => {
                    keys.push(b.key(shape, part.last(), Space::Field, self.expression(part.last())))
                }
                _ => _ = self.all(part),
            }
        }
        if !body.has("base_field_initializer") {
            b.record(node, shape, keys);
        }
        shape
    }
}
