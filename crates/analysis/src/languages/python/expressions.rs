use ruff_python_ast::{self as ast, ArgOrKeyword, BoolOp, CmpOp, Expr as Node, Operator, UnaryOp};

use super::reader::{Reader, last_name, quoted, subscripts};
use super::syntax::{MAX_DEPTH, span};
use crate::outline::{Expr, Form, Kind, Space};
use crate::span::Span;
use crate::words::is_among;

impl Reader<'_> {
    pub fn annotation(&self, node: Option<&Node>) -> Expr {
        let outer = self.is_in_annotation.replace(true);
        let read = self.optional(node);
        self.is_in_annotation.set(outer);
        read
    }

    /// A tuple of types means any of them.
    pub fn any_type(&self, node: &Node) -> Expr {
        match node {
            Node::Tuple(tuple) => self.b.either(self.all(&tuple.elts)),
            _ => self.expression(node),
        }
    }

    pub fn all(&self, nodes: &[Node]) -> Vec<Expr> {
        nodes.iter().map(|node| self.expression(node)).collect()
    }

    pub fn optional(&self, node: Option<&Node>) -> Expr {
        node.map_or(Expr::NONE, |node| self.expression(node))
    }

    pub fn expression(&self, node: &Node) -> Expr {
        if self.depth.get() == MAX_DEPTH {
            self.b.refuse_as_too_deep();
            return Expr::UNKNOWN;
        }
        self.depth.update(|depth| depth + 1);
        let read = self.read_expression(node);
        self.depth.update(|depth| depth - 1);
        read
    }

    fn read_expression(&self, node: &Node) -> Expr {
        let (b, whole) = (self.b, span(node));
        match node {
            Node::Name(_) | Node::Attribute(_)
                if self.is_in_annotation.get() && last_name(node) == "Self" =>
            {
                // It must still be imported.
                if node.is_name_expr() {
                    b.name(whole, Space::Any);
                }
                b.derive(Form::OwnType)
            }
            Node::Name(_) => b.name(whole, Space::Any),
            Node::Attribute(it) if &it.attr == "__class__" => {
                b.derive(Form::TypeOf(self.expression(&it.value)))
            }
            Node::Attribute(it) => b.member(self.expression(&it.value), span(&it.attr), Space::Any),
            Node::Call(it) => self.call(it),
            Node::Starred(it) => b.derive(Form::Spread(self.expression(&it.value))),
            Node::Subscript(it) => self.subscript(it),
            Node::StringLiteral(_) | Node::BytesLiteral(_) | Node::FString(_) | Node::TString(_) => {
                self.string(node)
            }
            Node::NoneLiteral(_) => Expr::NOTHING,
            Node::NumberLiteral(_) | Node::BooleanLiteral(_) => Expr::PLAIN,
            Node::EllipsisLiteral(_) | Node::IpyEscapeCommand(_) => Expr::UNKNOWN,
            Node::Await(it) => b.awaited(self.expression(&it.value)),
            Node::Named(it) => {
                let value = self.expression(&it.value);
                let bind = || self.bind(&it.target, value, whole, self.onward(whole.end));
                b.outside_blocks(bind);
                value
            }
            Node::If(it) => {
                self.guard(&it.test, span(&*it.body));
                self.expression(&it.test);
                b.either([self.expression(&it.body), self.expression(&it.orelse)])
            }
            Node::BoolOp(it) => {
                self.guard(node, Span::default());
                b.either(self.all(&it.values))
            }
            Node::BinOp(it) => match (it.op, self.expression(&it.left), self.expression(&it.right)) {
                (Operator::BitOr, left, right) => b.either([left, right]),
                (Operator::Mod | Operator::Add, Expr::PLAIN, _) => Expr::PLAIN,
                _ => Expr::UNKNOWN,
            },
            Node::UnaryOp(it) => {
                self.expression(&it.operand);
                if it.op == UnaryOp::Not { Expr::PLAIN } else { Expr::UNKNOWN }
            }
            Node::Compare(it) => {
                self.expression(&it.left);
                self.all(&it.comparators);
                // An array or a query's column gives another of its kind.
                let is_fixed = |it: &CmpOp| matches!(it, CmpOp::Is | CmpOp::IsNot | CmpOp::In | CmpOp::NotIn);
                if it.ops.iter().all(is_fixed) { Expr::PLAIN } else { Expr::UNKNOWN }
            }
            Node::Slice(it) => {
                [&it.lower, &it.upper, &it.step]
                    .into_iter()
                    .for_each(|part| _ = self.optional(part.as_deref()));
                Expr::UNKNOWN
            }
            Node::List(ast::ExprList { elts, .. }) | Node::Set(ast::ExprSet { elts, .. }) => {
                b.list_of(self.all(elts))
            }
            Node::Tuple(it) => b.tuple(self.all(&it.elts)),
            Node::Dict(it) => {
                let (keys, values): (Vec<_>, Vec<_>) =
                    it.items.iter().map(|it| self.entry(it.key.as_ref(), &it.value)).unzip();
                b.derive(Form::Map(b.either(keys), b.either(values)))
            }
            Node::ListComp(ast::ExprListComp { elt, generators, .. })
            | Node::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Node::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(generators, whole, || b.list_of([self.expression(elt)]))
            }
            Node::DictComp(it) => self.comprehension(&it.generators, whole, || {
                let (key, value) = self.entry(it.key.as_deref(), &it.value);
                b.derive(Form::Map(key, value))
            }),
            Node::Lambda(it) => {
                let function = b.anonymous(Kind::Function, whole);
                it.parameters.iter().for_each(|list| self.parameters(list, function, None, &|_| false));
                function.function(|| b.returned(self.expression(&it.body))).expr()
            }
            Node::Yield(it) => {
                b.yielded(self.optional(it.value.as_deref()).or(Expr::NOTHING));
                Expr::UNKNOWN
            }
            Node::YieldFrom(it) => {
                b.yielded(b.derive(Form::Element(self.expression(&it.value))));
                Expr::UNKNOWN
            }
        }
    }

    /// With no key, it is `**value`.
    fn entry(&self, key: Option<&Node>, value: &Node) -> (Expr, Expr) {
        match key {
            Some(key) => (self.expression(key), self.expression(value)),
            None => (self.b.derive(Form::Spread(self.expression(value))), Expr::UNKNOWN),
        }
    }

    fn comprehension(
        &self,
        clauses: &[ast::Comprehension],
        whole: Span,
        item: impl FnOnce() -> Expr,
    ) -> Expr {
        self.b.block(|| {
            for clause in clauses {
                let element = self.b.derive(Form::Element(self.expression(&clause.iter)));
                self.bind(&clause.target, element, span(&clause.target), whole);
                self.all(&clause.ifs);
            }
            item()
        })
    }

    fn subscript(&self, node: &ast::ExprSubscript) -> Expr {
        let (b, name, arguments) = (self.b, last_name(&node.value), subscripts(node));
        let head = self.expression(&node.value);
        let outer = self.is_in_annotation.get();
        let mut read = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            self.is_in_annotation.set(outer && name != "Literal" && (name != "Annotated" || position == 0));
            match argument {
                Node::List(parameters) if name == "Callable" => read.extend(self.all(&parameters.elts)),
                Node::EllipsisLiteral(_) => {}
                _ => read.push(self.expression(argument)),
            }
        }
        self.is_in_annotation.set(outer);
        match arguments {
            _ if name == "Literal" => Expr::PLAIN,
            [Node::Slice(_)] => head,
            [Node::NumberLiteral(it)] if it.value.is_int() => {
                b.derive(Form::Part(head, self.text(it).parse().unwrap_or_default()))
            }
            _ => b.apply(head, read),
        }
    }

    pub fn argument(&self, argument: &ArgOrKeyword) -> Expr {
        let value = self.expression(argument.value());
        match argument {
            ArgOrKeyword::Arg(_) => value,
            ArgOrKeyword::Keyword(ast::Keyword { arg: Some(label), .. }) => {
                self.b.keyword(span(label), value)
            }
            ArgOrKeyword::Keyword(_) => self.b.derive(Form::Spread(value)),
        }
    }

    fn call(&self, node: &ast::ExprCall) -> Expr {
        let (b, name, given) = (self.b, last_name(&node.func), &*node.arguments.args);
        let all = || node.arguments.iter_source_order().map(|it| self.argument(&it)).collect::<Vec<_>>();
        if self.text(&*node.func) == "super" {
            all();
            // Given another class, it goes on after that one.
            let own = self.receiver.get().map(|(_, class)| class.get().name.of(b.text));
            let is_own = given.first().is_none_or(|it| Some(self.text(it)) == own);
            return if is_own { b.derive(Form::Super) } else { Expr::UNKNOWN };
        }
        let callee = self.expression(&node.func);
        let outer = self.is_in_annotation.replace(false);
        let arguments = match (name, given) {
            _ if !node.arguments.keywords.is_empty() => all(),
            ("isinstance", _) => given.iter().map(|it| self.any_type(it)).collect(),
            ("cast", [to, value]) => vec![self.annotation(Some(to)), self.expression(value)],
            _ => all(),
        };
        self.is_in_annotation.set(outer);
        match (name, given, &arguments[..]) {
            ("isinstance", [Node::Name(variable), _], &[_, class]) => {
                let reach = self.guarded.borrow().get(&span(node)).copied();
                b.narrow(self.text(variable), class, reach.unwrap_or_default());
            }
            ("usefixtures" | "getfixturevalue", ..) => {
                given.iter().filter_map(quoted).for_each(|it| _ = b.add(Form::Injected, it))
            }
            (_, [_, member, ..], &[object, ..])
                if is_among("getattr setattr hasattr delattr object spy", name) =>
            {
                quoted(member).into_iter().for_each(|member| _ = b.member(object, member, Space::Any));
            }
            ("import_module", [module], [_]) => {
                if let Some(module) = quoted(module) {
                    return b.add(Form::Module, module);
                }
            }
            _ => {}
        }
        b.call(span(node), callee, arguments)
    }

    /// Notes where a condition, and each part of it that is joined by `and`, is known to hold.
    pub fn guard(&self, condition: &Node, reach: Span) {
        match condition {
            Node::Call(_) if last_name(condition) == "isinstance" => {
                self.guarded.borrow_mut().entry(span(condition)).or_insert(reach);
            }
            Node::BoolOp(all) if all.op == BoolOp::And => {
                for part in &all.values {
                    self.guard(part, Span { start: span(part).end, end: reach.end.max(span(all).end) });
                }
            }
            _ => {}
        }
    }
}
