use super::reader::Reader;
use crate::outline::{Expr, Form, Place, Space};
use crate::tree::Node;

impl Reader<'_> {
    pub fn statements(&self, node: Node) {
        node.children().for_each(|child| self.statement(child));
    }

    pub fn statement(&self, node: Node) {
        let b = self.b;
        match node.kind() {
            "package_declaration" | "break_statement" | "continue_statement" => _ = b.inert(node),
            "import_declaration" => self.import(node),
            "expression_statement" => _ = b.place(self.expression(node.first()), Place::Discarded),
            "return_statement" => b.returned(self.expression(node.first())),
            "labeled_statement" => {
                b.inert(node.first());
                self.statement(node.last());
            }
            "enhanced_for_statement" => b.block(|| {
                let item = b.derive(Form::Element(self.expression(node.field("value"))));
                b.local(node.field("name"), node.field("value"))
                    .declared(self.stated(node.field("type"), node))
                    .value(item);
                self.statement(node.field("body"));
            }),
            "resource" if node.field("name").exists() => {
                b.local(node.field("name"), node)
                    .declared(self.stated(node.field("type"), node))
                    .value(self.expression(node.field("value")));
            }
            "catch_formal_parameter" => {
                _ = b.local(node.field("name"), node).declared(b.either(self.all(node.child("catch_type"))))
            }
            "explicit_constructor_invocation" => {
                let class =
                    b.derive(if node.field("constructor").is("super") { Form::Super } else { Form::OwnType });
                b.call(node, class, self.all(node.field("arguments")));
            }
            "block" | "for_statement" | "catch_clause" | "try_with_resources_statement" => {
                b.block(|| self.statements(node))
            }
            _ if self.declaration(node).is_some() => {}
            _ => _ = self.expression(node),
        }
    }

    pub fn switch(&self, node: Node) -> Expr {
        let b = self.b;
        let subject = self.expression(node.field("condition"));
        b.block(|| {
            for part in node.field("body").children().flat_map(Node::children) {
                if !part.is("switch_label") {
                    self.statement(part);
                    continue;
                }
                for label in part.children() {
                    if label.is("identifier") {
                        b.key(subject, label, Space::Any, Expr::NONE)
                    } else {
                        self.expression(label)
                    };
                }
            }
        });
        Expr::UNKNOWN
    }
}
