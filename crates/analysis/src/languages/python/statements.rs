use super::reader::{Reader, keyword_value, last_name};
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place, Space};
use crate::span::Span;
use crate::tree::Node;

impl Reader<'_> {
    pub fn block(&self, node: Node) {
        let outer = self.block_end.replace(node.span().end + 1);
        node.children().for_each(|child| self.statement(child));
        self.block_end.set(outer);
    }

    pub fn statement(&self, node: Node) {
        let b = self.b;
        match node.kind() {
            "block" => self.block(node),
            "expression_statement" if node.first().is("string") && !node.first().has("interpolation") => {
                _ = b.inert(node)
            }
            "expression_statement" => {
                node.children().for_each(|child| _ = b.place(self.expression(child), Place::Discarded))
            }
            "function_definition" | "class_definition" => self.definition(node, node),
            "decorated_definition" => self.definition(node.field("definition"), node),
            "import_statement" => node.fields("name").for_each(|name| self.import(name, node)),
            "import_from_statement" => self.import_from(node),
            "future_import_statement" => _ = b.inert(node),
            "return_statement" => b.returned(self.expression(node.first())),
            "global_statement" | "nonlocal_statement" => {
                for name in node.children() {
                    self.outer_names.borrow_mut().push(name.span());
                    self.expression(name);
                }
            }
            "for_statement" => {
                let item = b.derive(Form::Element(self.expression(node.field("right"))));
                self.bind_in(node.field("left"), item, node.field("body"));
                self.block(node.field("body"));
                self.statement(node.field("alternative"));
            }
            "with_item" if node.first().is("as_pattern") => {
                let entered = b.derive(Form::Entered(self.expression(node.first().first())));
                self.bind(node.first().field("alias").first(), entered, node);
            }
            "except_clause" if node.first().is("as_pattern") => {
                let caught = b.instance(self.any_type(node.first().first()));
                self.bind_in(node.first().field("alias").first(), caught, node.last());
                self.block(node.last());
            }
            "case_clause" => {
                let outer = self.block_end.replace(node.span().end);
                node.children().for_each(|child| self.statement(child));
                self.block_end.set(outer);
            }
            "case_pattern" => self.pattern(node, Expr::UNKNOWN),
            "type_alias_statement" => {
                let left = node.field("left").first();
                let alias = b.define(Kind::TypeAlias, left.first().or(left), node);
                alias.inside(|| {
                    self.type_parameters(left.child("type_parameter"));
                    alias.declared(self.annotation(node.field("right")));
                });
            }
            kind if kind.ends_with("_statement") || kind.ends_with("_clause") || kind == "ERROR" => {
                node.children().for_each(|child| self.statement(child));
            }
            _ => _ = self.expression(node),
        }
    }

    fn module(&self, name: impl Into<Span>) -> Expr {
        self.b.add(Form::Module, name)
    }

    fn import(&self, name: Node, statement: Node) {
        let b = self.b;
        let path = name.field("name").or(name);
        b.inert(path);
        let module = self.module(path);
        match name.field("alias") {
            alias if alias.exists() => b.define(Kind::Alias, alias, statement).value(module),
            _ if path.nth(1).exists() => {
                b.define(Kind::Alias, path.first(), statement).value(self.module(path.first()))
            }
            _ => b.define(Kind::Alias, path, statement).value(module),
        };
    }

    fn import_from(&self, node: Node) {
        let b = self.b;
        b.inert(node.field("module_name"));
        let module = self.module(node.field("module_name"));
        if node.has("wildcard_import") {
            b.import_all(module, node);
        }
        for name in node.fields("name") {
            let original = name.field("name").or(name);
            let member = b.place(b.member(module, original, Space::Any), Place::Imported);
            b.define(Kind::Alias, name.field("alias").or(original), node).value(member);
        }
    }

    pub fn assignment(&self, node: Node) -> Expr {
        let b = self.b;
        let (left, right) = (node.field("left"), node.field("right"));
        if left.text() == "__all__" {
            self.expression(left);
            for name in right.descendants().filter(|it| it.is("string_content")) {
                b.place(b.name(name, Space::Any), Place::Imported);
            }
            return Expr::PLAIN;
        }
        if node.is("augmented_assignment") {
            self.expression(right);
            return b.place(self.expression(left), Place::Written);
        }
        let declared = self.annotation(node.field("type"));
        let value = self.expression(right);
        if left.is("identifier") && last_name(right) == "TypeVar" {
            let bound = keyword_value(right.field("arguments"), "bound");
            b.define(Kind::TypeParameter, left, node).bases([self.annotation(bound)]);
            return value;
        }
        let is_field = b.owner_kind() == Some(Kind::Class);
        // A descriptor or a metaclass may put something else in its place.
        let held = if is_field && right.is("call") { b.either([value, Expr::UNKNOWN]) } else { value };
        let is_alias = last_name(node.field("type")) == "TypeAlias";
        let drafts = self.bind_all(left, held, node, self.onward(node.span().end));
        if let ([draft], false) = (&drafts[..], is_alias) {
            let arguments = right.field("arguments");
            let is_described = matches!(last_name(right), "field" | "Field") && right.is("call");
            let has_default = if is_described {
                arguments.text().contains("default")
                    || arguments.text().contains("init=")
                    || !matches!(arguments.first().kind(), "keyword_argument" | "ellipsis" | "")
            } else {
                right.exists()
            };
            let is_shared = !declared.exists() || last_name(node.field("type")) == "ClassVar";
            draft
                .declared(declared)
                .flag_if(has_default, Flags::OPTIONAL)
                .flag_if(is_field && is_shared, Flags::STATIC);
        }
        value
    }

    pub fn bind(&self, target: Node, value: Expr, statement: Node) {
        self.bind_all(target, value, statement, self.onward(statement.span().end));
    }

    pub fn bind_in(&self, target: Node, value: Expr, body: Node) {
        self.bind_all(target, value, target, body.span());
    }

    fn bind_all(&self, target: Node, value: Expr, statement: Node, reach: Span) -> Vec<Draft<'_>> {
        let b = self.b;
        match target.kind() {
            "identifier" if self.outer_names.borrow().iter().all(|name| name.of(b.text) != target.text()) => {
                let kind = match b.owner_kind() {
                    Some(Kind::Class) if self.is_in_enum.get() => Kind::Variant,
                    Some(Kind::Class) => Kind::Field,
                    _ => Kind::Variable,
                };
                vec![b.define(kind, target, statement).flag(Flags::ASSIGNED).reach(reach).value(value)]
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
                let is_starred = target.has("list_splat_pattern");
                if !is_starred {
                    b.place(value, Place::Unpacked(target.children().count() as u32));
                }
                for (position, part) in (0..).zip(target.children()) {
                    let form = if is_starred { Form::Element(value) } else { Form::Part(value, position) };
                    self.bind_all(part, b.derive(form), statement, reach);
                }
                Vec::new()
            }
            "list_splat_pattern" => self.bind_all(target.first(), b.list_of([value]), statement, reach),
            "parenthesized_expression" => self.bind_all(target.first(), value, statement, reach),
            _ => {
                b.assign(self.expression(target), value);
                let is_own = |(name, _): &(Span, _)| {
                    target.is("attribute") && name.of(b.text) == target.field("object").text()
                };
                let define = |class: Draft| {
                    b.in_scope(class.scope(), || b.define(Kind::Field, target.field("attribute"), statement))
                };
                let field = self.receiver.get().filter(is_own).map(|(_, class)| define(class));
                field.map(|it| it.flag(Flags::ASSIGNED | Flags::UNBOUND).value(value)).into_iter().collect()
            }
        }
    }

    fn pattern(&self, node: Node, subject: Expr) {
        let b = self.b;
        let dotted = |path: Node| {
            path.children()
                .skip(1)
                .fold(b.name(path.first(), Space::Any), |owner, name| b.member(owner, name, Space::Any))
        };
        match node.kind() {
            "dotted_name" if node.nth(1).exists() => _ = dotted(node),
            "dotted_name" => self.bind(node.first(), subject, node),
            "identifier" => self.bind(node, subject, node),
            "class_pattern" => {
                let object = b.instance(dotted(node.first()));
                for part in node.children().skip(1).map(Node::first) {
                    match part.kind() {
                        "keyword_pattern" => {
                            self.pattern(part.nth(1), b.member(object, part.first(), Space::Any))
                        }
                        _ => self.pattern(part, Expr::UNKNOWN),
                    }
                }
            }
            "string" => _ = self.expression(node),
            "case_pattern" => self.pattern(node.first(), subject),
            _ => node.children().for_each(|part| self.pattern(part, Expr::UNKNOWN)),
        }
    }
}
