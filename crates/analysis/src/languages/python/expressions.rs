use std::sync::LazyLock;

use super::reader::{GRAMMAR, Reader, last_name};
use crate::outline::{Expr, Form, Kind, Space};
use crate::span::Span;
use crate::tree::Node;
use crate::words::is_among;

impl Reader<'_> {
    pub fn annotation(&self, node: Node) -> Expr {
        let outer = self.is_in_annotation.replace(true);
        let read = self.expression(node);
        self.is_in_annotation.set(outer);
        read
    }

    /// A tuple of types means any of them.
    pub fn any_type(&self, node: Node) -> Expr {
        if node.is("tuple") { self.b.either(self.all(node)) } else { self.expression(node) }
    }

    fn all(&self, node: Node) -> Vec<Expr> {
        node.children().map(|child| self.expression(child)).collect()
    }

    pub fn expression(&self, node: Node) -> Expr {
        let b = self.b;
        let field = |name| self.expression(node.field(name));
        match node.kind() {
            "" => Expr::NONE,
            "identifier" | "attribute" if self.is_in_annotation.get() && last_name(node) == "Self" => {
                b.derive(Form::OwnType)
            }
            "identifier" => b.name(node, Space::Any),
            "attribute" if node.field("attribute").text() == "__class__" => {
                b.derive(Form::TypeOf(field("object")))
            }
            "attribute" => b.member(field("object"), node.field("attribute"), Space::Any),
            "member_type" => b.member(self.expression(node.first()), node.last(), Space::Any),
            "call" => self.call(node),
            "keyword_argument" => b.keyword(node.field("name"), field("value")),
            "list_splat" | "dictionary_splat" => b.derive(Form::Spread(self.expression(node.first()))),
            "subscript" => self.subscript(node.field("value"), node.fields("subscript").collect()),
            "generic_type" => self.subscript(node.first(), node.last().children().collect()),
            "string" => self.string(node),
            "none" => Expr::NOTHING,
            "integer" | "float" | "true" | "false" => Expr::PLAIN,
            "type" | "parenthesized_expression" => self.expression(node.first()),
            "await" => b.awaited(self.expression(node.first())),
            "assignment" | "augmented_assignment" => self.assignment(node),
            "named_expression" => {
                let value = field("value");
                self.bind(node.field("name"), value, node);
                value
            }
            "conditional_expression" => {
                self.expression(node.nth(1));
                b.either([self.expression(node.first()), self.expression(node.nth(2))])
            }
            "boolean_operator" | "union_type" => b.either(self.all(node)),
            "binary_operator" => match (node.field("operator").kind(), field("left"), field("right")) {
                ("|", left, right) => b.either([left, right]),
                ("%" | "+", Expr::PLAIN, _) => Expr::PLAIN,
                _ => Expr::UNKNOWN,
            },
            "comparison_operator" | "not_operator" | "concatenated_string" => {
                self.all(node);
                Expr::PLAIN
            }
            "list" | "set" => b.list_of(self.all(node)),
            "tuple" | "expression_list" => b.tuple(self.all(node)),
            "dictionary" => {
                let entry = |it: Node| match it.kind() {
                    "pair" => (self.expression(it.field("key")), self.expression(it.field("value"))),
                    _ => (self.expression(it), Expr::UNKNOWN),
                };
                let (keys, values): (Vec<_>, Vec<_>) = node.children().map(entry).unzip();
                b.derive(Form::Map(b.either(keys), b.either(values)))
            }
            "list_comprehension"
            | "set_comprehension"
            | "generator_expression"
            | "dictionary_comprehension" => b.block(|| self.comprehension(node)),
            "lambda" => {
                let function = b.anonymous(Kind::Function, node);
                self.parameters(node.field("parameters"), function, None, &|_| false);
                function.function(|| b.returned(field("body"))).expr()
            }
            "yield" => {
                let value = self.expression(node.first()).or(Expr::NOTHING);
                b.yielded(if node.has("from") { b.derive(Form::Element(value)) } else { value });
                Expr::UNKNOWN
            }
            _ => {
                node.children().for_each(|child| self.statement(child));
                Expr::UNKNOWN
            }
        }
    }

    fn comprehension(&self, node: Node) -> Expr {
        let b = self.b;
        for clause in node.children().skip(1) {
            if clause.is("for_in_clause") {
                let sources: Vec<_> = clause.fields("right").map(|it| self.expression(it)).collect();
                self.bind_in(clause.field("left"), b.derive(Form::Element(b.either(sources))), node);
            } else {
                self.all(clause);
            }
        }
        match node.field("body") {
            pair if pair.is("pair") => {
                b.derive(Form::Map(self.expression(pair.field("key")), self.expression(pair.field("value"))))
            }
            body => b.list_of([self.expression(body)]),
        }
    }

    fn subscript(&self, generic: Node, arguments: Vec<Node>) -> Expr {
        let (b, name) = (self.b, last_name(generic));
        let head = self.expression(generic);
        let outer = self.is_in_annotation.get();
        let mut read = Vec::new();
        for (position, &argument) in arguments.iter().enumerate() {
            self.is_in_annotation.set(outer && name != "Literal" && (name != "Annotated" || position == 0));
            let argument = if argument.is("type") { argument.first() } else { argument };
            match argument.kind() {
                "list" if name == "Callable" => read.extend(self.all(argument)),
                "ellipsis" => {}
                _ => read.push(self.expression(argument)),
            }
        }
        self.is_in_annotation.set(outer);
        match arguments[..] {
            _ if name == "Literal" => Expr::PLAIN,
            [only] if only.is("slice") => head,
            [only] if only.is("integer") => {
                b.derive(Form::Part(head, only.text().parse().unwrap_or_default()))
            }
            _ => b.apply(head, read),
        }
    }

    fn string(&self, node: Node) -> Expr {
        let b = self.b;
        let content = node.child("string_content");
        let is_simple = content.exists() && node.children().count() == 3;
        if is_simple
            && self.is_in_annotation.get()
            && let Some(tree) = b.parse_between(LazyLock::force(&GRAMMAR), "(", content.span(), ")")
        {
            return self.expression(tree.root().first().first());
        }
        for part in node.children() {
            match part.kind() {
                "interpolation" => _ = self.all(part),
                _ => _ = b.string(part),
            }
        }
        // Settings and patches name code by its dotted path.
        let path = content.text();
        let is_name = |part: &str| {
            !part.is_empty()
                && !part.starts_with(|it: char| it.is_ascii_digit())
                && part.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        if is_simple && path.contains('.') && path.split(['.', ':']).all(is_name) {
            let mut parts = path.split(['.', ':']).map(|part| b.span_of(part));
            let top = b.add(Form::Module, parts.next().unwrap_or_default());
            parts.fold(top, |owner, name| b.member(owner, name, Space::Any));
        }
        Expr::PLAIN
    }

    fn call(&self, node: Node) -> Expr {
        let b = self.b;
        let (function, list) = (node.field("function"), node.field("arguments"));
        let name = last_name(function);
        if function.text() == "super" {
            self.all(list);
            return b.derive(Form::Super);
        }
        let callee = self.expression(function);
        let outer = self.is_in_annotation.replace(false);
        let arguments = match (list.kind(), name) {
            ("argument_list", "isinstance") => list.children().map(|it| self.any_type(it)).collect(),
            ("argument_list", "cast") if list.nth(1).exists() => {
                vec![self.annotation(list.first()), self.expression(list.nth(1))]
            }
            ("argument_list", _) => self.all(list),
            _ => vec![self.expression(list)],
        };
        self.is_in_annotation.set(outer);
        let quoted = |position| list.nth(position).child("string_content");
        match (name, &arguments[..]) {
            ("isinstance", &[_, class]) if list.first().is("identifier") => {
                b.narrow(list.first().text(), class, self.guarded_by(node))
            }
            ("usefixtures" | "getfixturevalue", _) => {
                (0..arguments.len()).for_each(|position| _ = b.add(Form::Injected, quoted(position)));
            }
            (_, &[object, _, ..])
                if is_among("getattr setattr hasattr delattr object spy", name) && quoted(1).exists() =>
            {
                b.member(object, quoted(1), Space::Any);
            }
            ("import_module", &[_]) if quoted(0).exists() && list.first().children().count() == 3 => {
                return b.add(Form::Module, quoted(0));
            }
            _ => {}
        }
        b.call(node, callee, arguments)
    }

    /// Where a condition is known to hold.
    fn guarded_by(&self, condition: Node) -> Span {
        let (parent, from) = (condition.parent(), condition.span().end);
        match parent.kind() {
            "parenthesized_expression" => self.guarded_by(parent),
            "boolean_operator" if parent.has("and") => {
                Span { start: from, end: self.guarded_by(parent).end.max(parent.span().end) }
            }
            "if_statement" | "elif_clause" => {
                Span { start: from, end: parent.field("consequence").span().end }
            }
            "conditional_expression" => parent.first().span(),
            "assert_statement" => self.onward(from),
            "not_operator" if parent.parent().is("if_statement") => {
                let body = parent.parent().field("consequence");
                let leaves =
                    is_among("return_statement raise_statement continue_statement", body.last().kind());
                if leaves { self.onward(body.span().end) } else { Span::default() }
            }
            _ => Span::default(),
        }
    }
}
