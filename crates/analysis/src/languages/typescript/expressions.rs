use super::modules::is_exports;
use super::reader::{Reader, is_function, key_of};
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::span::Span;
use crate::tree::Node;
use crate::words::is_among;

impl Reader<'_> {
    pub fn all(&self, node: Node) -> Vec<Expr> {
        node.children().map(|child| self.expression(child)).collect()
    }

    pub fn expression(&self, node: Node) -> Expr {
        let b = self.b;
        let field = |name| self.expression(node.field(name));
        match node.kind() {
            "" => Expr::NONE,
            "identifier" | "member_expression" if is_exports(node) => self.own_module(),
            "identifier" | "shorthand_property_identifier_pattern" | "shorthand_property_identifier" => {
                b.name(node, if node.role() == "module" { Space::Any } else { Space::Value })
            }
            "member_expression" if node.field("property").text() == "prototype" => {
                b.instance(field("object"))
            }
            // The grammar ends the type of `x as a.b.C` after `b`.
            "member_expression"
                if matches!(node.field("object").kind(), "as_expression" | "satisfies_expression") =>
            {
                let (cast, stated) = (node.field("object"), self.type_of(node.field("object").last()));
                b.cast(self.expression(cast.first()), b.member(stated, node.field("property"), Space::Type))
            }
            "member_expression" | "nested_identifier" => {
                b.member(field("object"), node.field("property"), Space::Any)
            }
            "subscript_expression" => match (field("object"), node.field("index")) {
                (object, index) if index.is("string") && !key_of(index).is_empty() => {
                    b.member(object, key_of(index), Space::Any)
                }
                (object, index) if index.is("number") => {
                    b.derive(Form::Part(object, index.text().parse().unwrap_or_default()))
                }
                (object, index) => self.ignored(index).or(b.derive(Form::Index(object))),
            },
            "call_expression" => self.call(node),
            "new_expression" => {
                b.construct(node, self.applied(field("constructor"), node), self.all(node.field("arguments")))
            }
            "instantiation_expression" => self.applied(self.expression(node.first()), node),
            "this" => self.this(Form::This),
            "super" => self.this(Form::Super),
            "string" | "regex" | "string_fragment" => b.string(node),
            "jsx_text" => b.inert(node),
            "number" | "true" | "false" => Expr::PLAIN,
            "null" | "undefined" => Expr::NOTHING,
            "template_string" | "unary_expression" => {
                self.all(node).first().map_or(Expr::PLAIN, |_| Expr::PLAIN)
            }
            "update_expression" => b.place(field("argument"), Place::Written),
            "parenthesized_expression" | "sequence_expression" | "non_null_expression" | "jsx_expression" => {
                let value = self.all(node).pop().unwrap_or(Expr::UNKNOWN);
                match self.documented_cast(node) {
                    stated if stated.exists() => b.cast(value, stated),
                    _ => value,
                }
            }
            "await_expression" => {
                let value = self.expression(node.first());
                match b.form(value) {
                    Form::Promise(module) => module,
                    _ => b.awaited(value),
                }
            }
            "as_expression" if node.has("const") => self.expression(node.first()),
            "as_expression" => b.cast(self.expression(node.first()), self.type_of(node.last())),
            "type_assertion" => b.cast(self.expression(node.last()), self.type_of(node.first().first())),
            "satisfies_expression" => {
                let value = self.expression(node.first());
                b.place(value, Place::Typed(self.type_of(node.last())))
            }
            "ternary_expression" => {
                field("condition");
                b.either([field("consequence"), field("alternative")])
            }
            "binary_expression" => self.binary(node),
            "assignment_expression" => self.assignment(node),
            "augmented_assignment_expression" => b.assign(field("left"), field("right")),
            "spread_element" => b.derive(Form::Spread(self.expression(node.first()))),
            "array" => {
                let item = |it: Node| match it.kind() {
                    "spread_element" => b.derive(Form::Element(self.expression(it.first()))),
                    _ => self.expression(it),
                };
                b.list_of(node.children().map(item))
            }
            "object" => self.object(node, false),
            "class" => b.block(|| self.class(b.define(Kind::Class, node.field("name"), node), node).expr()),
            _ if is_function(node) && node.field("name").exists() => b.block(|| {
                self.function(b.define(Kind::Function, node.field("name"), node), node).get().literal
            }),
            _ if is_function(node) => self.function(b.anonymous(Kind::Function, node), node).get().literal,
            "yield_expression" => {
                let value = self.expression(node.first());
                b.yielded(if node.has("*") { b.derive(Form::Element(value)) } else { value });
                Expr::UNKNOWN
            }
            "jsx_element" | "jsx_self_closing_element" => self.element(node),
            "internal_module" => self.declaration(node).map_or(Expr::UNKNOWN, |_| Expr::UNKNOWN),
            "type_identifier" | "type_annotation" | "type_arguments" => self.type_of(node),
            _ => {
                self.statements(node);
                Expr::UNKNOWN
            }
        }
    }

    fn binary(&self, node: Node) -> Expr {
        let (left, right) = (self.expression(node.field("left")), self.expression(node.field("right")));
        match node.field("operator").kind() {
            "||" | "??" => self.b.either([left, right]),
            "&&" => right,
            "instanceof" if node.field("left").is("identifier") => {
                self.b.narrow(node.field("left").text(), right, guarded_by(node));
                Expr::PLAIN
            }
            _ => Expr::PLAIN,
        }
    }

    fn call(&self, node: Node) -> Expr {
        let b = self.b;
        let (function, list) = (node.field("function"), node.field("arguments"));
        let method = function.field("property").text();
        match function.text() {
            "require" => return self.module(list.first()),
            // As a type, it is the module itself.
            "import"
                if node.parent().is("type_query")
                    || (node.role() == "object"
                        && !is_among("then catch finally", node.parent().field("property").text())) =>
            {
                return self.module(list.first());
            }
            "import" => return b.derive(Form::Promise(self.module(list.first()))),
            "Object.create" => return b.anonymous(Kind::Object, node).bases(self.all(list)).expr(),
            "jest.mock" | "vi.mock" | "jest.requireActual" | "require.resolve" => {
                let module = self.module(list.first());
                list.children().skip(1).for_each(|it| _ = self.expression(it));
                return if method == "requireActual" { module } else { Expr::PLAIN };
            }
            _ => {}
        }
        let callee = self.applied(self.expression(function), node);
        if !list.is("arguments") {
            return b.call(node, callee, [b.derive(Form::Spread(self.expression(list)))]);
        }
        let arguments = self.all(list);
        if let (true, &[object, _, ..]) =
            (is_among("spyOn stub spy method", method) && list.nth(1).is("string"), &arguments[..])
        {
            b.member(object, key_of(list.nth(1)), Space::Any);
        }
        let call = b.call(node, callee, arguments);
        match b.form(callee) {
            Form::Member(bound, _) if method == "bind" && !list.nth(1).exists() => bound,
            _ => call,
        }
    }
}

/// Where a condition is known to hold.
fn guarded_by(condition: Node) -> Span {
    let (parent, start) = (condition.parent(), condition.span().end);
    match parent.kind() {
        "parenthesized_expression" => guarded_by(parent),
        "binary_expression" if parent.has("&&") => {
            Span { start, end: guarded_by(parent).end.max(parent.span().end) }
        }
        "if_statement" | "ternary_expression" if condition.role() == "condition" => {
            parent.field("consequence").span()
        }
        "unary_expression" if parent.has("!") && parent.parent().parent().is("if_statement") => {
            let guard = parent.parent().parent();
            let body = guard.field("consequence");
            let last = if body.is("statement_block") { body.last() } else { body };
            let leaves = is_among("return_statement throw_statement continue_statement", last.kind());
            if leaves {
                Span { start: body.span().end, end: guard.parent().span().end }
            } else {
                Span::default()
            }
        }
        _ => Span::default(),
    }
}
