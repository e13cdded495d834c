//! What gives names their values: assignments, and the patterns of `match`.

use ruff_python_ast::{self as ast, Expr as Node, Pattern};

use super::reader::{Reader, keyword_value, last_name, quoted};
use super::syntax::span;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place, Space};
use crate::span::Span;

pub struct Assignment<'a> {
    pub targets: &'a [Node],
    pub stated: Option<&'a Node>,
    pub value: Option<&'a Node>,
    pub whole: Span,
}

impl Reader<'_> {
    /// Reads an assignment to `__all__`, if it is one.
    pub fn lists_exports(&self, target: &Node, value: Option<&Node>) -> bool {
        if self.text(target) != "__all__" {
            return false;
        }
        self.expression(target);
        let mut open: Vec<_> = value.into_iter().collect();
        while let Some(part) = open.pop() {
            match (part, quoted(part)) {
                (_, Some(name)) => _ = self.b.place(self.b.name(name, Space::Any), Place::Imported),
                (
                    Node::List(ast::ExprList { elts, .. })
                    | Node::Tuple(ast::ExprTuple { elts, .. })
                    | Node::Set(ast::ExprSet { elts, .. }),
                    _,
                ) => {
                    open.extend(elts);
                }
                (Node::BinOp(sum), _) => open.extend([&*sum.left, &sum.right]),
                (Node::Call(call), _) if call.arguments.keywords.is_empty() => {
                    self.expression(&call.func);
                    open.extend(&call.arguments.args);
                }
                _ => _ = self.expression(part),
            }
        }
        true
    }

    pub fn assignment(&self, Assignment { targets, stated, value: right, whole }: Assignment) {
        let b = self.b;
        if targets.first().is_some_and(|first| self.lists_exports(first, right)) {
            return;
        }
        let (declared, value) = (self.annotation(stated), self.optional(right));
        if let ([Node::Name(name)], Some(right)) = (targets, right)
            && last_name(right) == "TypeVar"
        {
            b.define(Kind::TypeParameter, span(name), whole)
                .bases([self.annotation(keyword_value(right, "bound"))]);
            return;
        }
        let (is_field, stated_name) = (b.owner_kind() == Some(Kind::Class), stated.map_or("", last_name));
        // A descriptor or a metaclass may put something else in its place.
        let held = if is_field && right.is_some_and(Node::is_call_expr) {
            b.either([value, Expr::UNKNOWN])
        } else {
            value
        };
        let is_shared = is_field && (stated.is_none() || stated_name == "ClassVar");
        for target in targets.iter().rev() {
            if let Some(draft) =
                self.bind(target, held, whole, self.onward(whole.end)).filter(|_| stated_name != "TypeAlias")
            {
                let has_default = right.is_some_and(|it| self.gives_default(it));
                draft
                    .declared(declared)
                    .flag_if(has_default, Flags::OPTIONAL)
                    .flag_if(is_shared, Flags::STATIC);
            }
        }
        b.place(value, Place::Discarded);
    }

    /// Any value does, but for a `field()` of dataclasses or pydantic that only describes the field.
    fn gives_default(&self, value: &Node) -> bool {
        let Some(call) = value.as_call_expr().filter(|_| matches!(last_name(value), "field" | "Field"))
        else {
            return true;
        };
        let arguments = self.text(&call.arguments);
        arguments.contains("default")
            || arguments.contains("init=")
            || call.arguments.args.first().is_some_and(|it| !it.is_ellipsis_literal_expr())
            || call.arguments.keywords.first().is_some_and(|it| it.arg.is_none())
    }

    /// `reach` is where the name surely has this value.
    pub fn bind_name(&self, name: Span, value: Expr, statement: Span, reach: Span) -> Option<Draft<'_>> {
        let b = self.b;
        if name.is_empty()
            || self.outer_names.borrow().iter().any(|outer| outer.of(b.text) == name.of(b.text))
        {
            b.assign(b.name(name, Space::Any), value);
            return None;
        }
        let kind = match b.owner_kind() {
            Some(Kind::Class) if self.is_in_enum.get() => Kind::Variant,
            Some(Kind::Class) => Kind::Field,
            _ => Kind::Variable,
        };
        Some(b.define(kind, name, statement).flag(Flags::ASSIGNED).reach(reach).value(value))
    }

    /// Gives the definition that it makes, if the target is one name or one field.
    pub fn bind(&self, target: &Node, value: Expr, statement: Span, reach: Span) -> Option<Draft<'_>> {
        let b = self.b;
        match target {
            Node::Name(name) => self.bind_name(span(name), value, statement, reach),
            Node::Tuple(ast::ExprTuple { elts, .. }) | Node::List(ast::ExprList { elts, .. }) => {
                let is_starred = elts.iter().any(Node::is_starred_expr);
                if !is_starred {
                    b.place(value, Place::Unpacked(elts.len() as u32));
                }
                for (position, part) in (0..).zip(elts) {
                    let form = if is_starred { Form::Element(value) } else { Form::Part(value, position) };
                    self.bind(part, b.derive(form), statement, reach);
                }
                None
            }
            Node::Starred(rest) => self.bind(&rest.value, b.list_of([value]), statement, reach),
            _ => {
                b.assign(self.expression(target), value);
                let (attribute, (receiver, class)) = (target.as_attribute_expr()?, self.receiver.get()?);
                (receiver.of(b.text) == self.text(&*attribute.value)).then(|| {
                    let field =
                        b.in_scope(class.scope(), || b.define(Kind::Field, span(&attribute.attr), statement));
                    field.flag(Flags::ASSIGNED | Flags::UNBOUND).value(value)
                })
            }
        }
    }

    pub fn pattern(&self, node: &Pattern, subject: Expr) {
        let b = self.b;
        let parts = |patterns: &[Pattern]| patterns.iter().for_each(|part| self.pattern(part, Expr::UNKNOWN));
        let capture = |name: &Option<ast::Identifier>, value| {
            name.iter()
                .map(span)
                .for_each(|name| _ = self.bind_name(name, value, name, self.onward(name.end)));
        };
        match node {
            Pattern::MatchValue(it) => _ = self.expression(&it.value),
            Pattern::MatchSingleton(_) => {}
            Pattern::MatchSequence(it) => parts(&it.patterns),
            Pattern::MatchOr(it) => parts(&it.patterns),
            Pattern::MatchStar(it) => capture(&it.name, Expr::UNKNOWN),
            Pattern::MatchMapping(it) => {
                self.all(&it.keys);
                parts(&it.patterns);
                capture(&it.rest, Expr::UNKNOWN);
            }
            Pattern::MatchAs(it) => {
                it.pattern.iter().for_each(|inner| self.pattern(inner, Expr::UNKNOWN));
                capture(&it.name, if it.pattern.is_some() { Expr::UNKNOWN } else { subject });
            }
            Pattern::MatchClass(it) => {
                let object = b.instance(self.expression(&it.cls));
                parts(&it.arguments.patterns);
                for keyword in &it.arguments.keywords {
                    self.pattern(&keyword.pattern, b.member(object, span(&keyword.attr), Space::Any));
                }
            }
        }
    }
}
