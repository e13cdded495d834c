use super::reader::{Reader, is_function, key_of};
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::tree::Node;

impl Reader<'_> {
    pub fn statements(&self, node: Node) {
        node.children().for_each(|child| self.statement(child));
    }

    pub fn statement(&self, node: Node) {
        let b = self.b;
        match node.kind() {
            "expression_statement" => _ = b.place(self.expression(node.first()), Place::Discarded),
            "lexical_declaration" | "variable_declaration" => self.variables(node),
            "import_statement" | "import_alias" => self.import(node),
            "export_statement" => self.export(node),
            "return_statement" => b.returned(self.expression(node.first())),
            "statement_block" | "for_statement" | "switch_body" => b.block(|| self.statements(node)),
            "for_in_statement" => b.block(|| {
                let source = self.expression(node.field("right"));
                let item = if node.has("of") { b.derive(Form::Element(source)) } else { Expr::PLAIN };
                if node.field("kind").exists() {
                    self.bind(node.field("left"), item, Kind::Variable, node.field("left"))
                } else {
                    self.assign(node.field("left"), item)
                }
                self.statement(node.field("body"));
            }),
            "catch_clause" => b.block(|| {
                self.bind(node.field("parameter"), Expr::UNKNOWN, Kind::Variable, node.field("parameter"));
                self.statement(node.field("body"));
            }),
            "statement_identifier" | "hash_bang_line" => _ = b.inert(node),
            kind if kind.ends_with("_statement")
                || kind.ends_with("_clause")
                || kind.starts_with("switch_") =>
            {
                self.statements(node)
            }
            "ambient_declaration" | "ERROR" => self.statements(node),
            _ if self.declaration(node).is_some() => {}
            _ => _ = self.expression(node),
        }
    }

    fn variables(&self, node: Node) {
        let b = self.b;
        let is_one = !node.nth(1).exists();
        for declarator in node.all("variable_declarator") {
            let (name, value) = (declarator.field("name"), declarator.field("value"));
            let whole = if is_one { exported_or(node) } else { declarator };
            let stated = self.type_of(declarator.field("type")).or(self.documented_type(declarator));
            if !name.is("identifier") {
                let read = self.expression(value);
                self.bind(
                    name,
                    if stated.exists() { b.cast(read, stated) } else { read },
                    Kind::Variable,
                    whole,
                );
                continue;
            }
            let define = |kind| {
                if node.is("variable_declaration") {
                    b.in_scope(self.function_scope.get(), || b.define(kind, name, whole))
                } else {
                    b.define(kind, name, whole)
                }
            };
            let is_fixed = !stated.exists() && !node.has("let");
            if is_fixed && is_function(value) {
                self.function(define(Kind::Function), value);
            } else if is_fixed && value.is("class") {
                self.class(define(Kind::Class), value);
            } else {
                let variable = define(Kind::Variable).declared(stated);
                let read = self.expression(value);
                variable.kind(if self.is_imported(read) { Kind::Alias } else { Kind::Variable }).value(read);
            }
        }
    }

    /// Whether it is a module, or a member of one.
    fn is_imported(&self, value: Expr) -> bool {
        match self.b.form(value) {
            Form::Module => !self.b.span(value).is_empty(),
            Form::Member(object, _) => self.is_imported(object),
            _ => false,
        }
    }

    pub fn bind(&self, pattern: Node, value: Expr, kind: Kind, whole: Node) {
        self.destructure(pattern, value, &|name, value| {
            let b = self.b;
            if self.is_imported(value) {
                b.define(Kind::Alias, name, whole).value(b.place(value, Place::Imported));
            } else {
                b.define(kind, name, whole).value(value);
            }
        });
    }

    pub fn assign(&self, target: Node, value: Expr) {
        self.destructure(target, value, &|name, value| _ = self.b.assign(self.expression(name), value));
    }

    fn destructure(&self, pattern: Node, value: Expr, take: &dyn Fn(Node, Expr)) {
        let b = self.b;
        match pattern.kind() {
            "" => {}
            "object_pattern" => {
                for part in pattern.children() {
                    let key = part.field("key").or(part.field("left")).or(part);
                    let member = match key_of(key) {
                        _ if part.is("rest_pattern") => b.either([value, Expr::PLAIN]),
                        name if name.is_empty() => {
                            b.derive(Form::Index(b.either([value, self.ignored(key)])))
                        }
                        name => b.member(value, name, Space::Any),
                    };
                    self.destructure(part.field("value").or(part), member, take);
                }
            }
            "array_pattern" => {
                let mut position = 0;
                for part in pattern.tokens() {
                    match part.kind() {
                        "," => position += 1,
                        "[" | "]" => {}
                        "rest_pattern" => {
                            self.destructure(part, b.list_of([b.derive(Form::Element(value))]), take)
                        }
                        _ => self.destructure(part, b.derive(Form::Part(value, position)), take),
                    }
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                self.expression(pattern.field("right"));
                self.destructure(pattern.field("left"), value, take);
            }
            "rest_pattern" => self.destructure(pattern.first(), value, take),
            _ => take(pattern, value),
        }
    }

    /// Reads it for the names in it.
    pub fn ignored(&self, node: Node) -> Expr {
        self.expression(node);
        Expr::NONE
    }
}

/// A declaration with its `export`.
pub fn exported_or(node: Node) -> Node {
    if node.parent().is("export_statement") { node.parent() } else { node }
}
