use super::reader::Reader;
use crate::outline::{Expr, Form, Kind, Space};
use crate::tree::Node;

impl Reader<'_> {
    /// `prefix` is what a `use` has named before it.
    pub fn path(&self, node: Node, prefix: Expr, space: Space) -> Expr {
        let b = self.b;
        let modules = || b.enclosing().into_iter().filter(|it| it.get().kind == Kind::Namespace);
        let module = |up: usize| match modules().nth(up) {
            Some(module) => module.expr(),
            None if modules().count() == up => b.module("self"),
            None => b.module("super"),
        };
        match node.kind() {
            "" => Expr::NONE,
            "crate" => b.module("crate"),
            "self" => module(0),
            "super" if !prefix.exists() => module(1),
            "identifier" | "type_identifier" | "super" if prefix.exists() => b.member(prefix, node, space),
            "identifier" | "type_identifier" if node.text() == "Self" => b.derive(Form::OwnType),
            "identifier" | "type_identifier" => b.name(node, space),
            "scoped_identifier" | "scoped_type_identifier" => {
                let ups = node.text().split("::").count();
                if node.text().split("::").all(|it| it == "super") && !prefix.exists() {
                    let beyond = ups.saturating_sub(modules().count());
                    return if beyond < 2 { module(ups) } else { b.module(&format!("super {beyond}")) };
                }
                match self.path(node.field("path"), prefix, Space::Type) {
                    Expr::NONE => b.add(Form::Module, node.field("name")),
                    owner => b.member(owner, node.field("name"), space),
                }
            }
            _ => self.type_of(node),
        }
    }

    pub fn bounds(&self, list: Node) -> Vec<Expr> {
        list.children().map(|it| self.type_of(it)).filter(|it| it.exists()).collect()
    }

    pub fn type_parameters(&self, owner: Node) {
        let b = self.b;
        let parameters = owner.field("type_parameters").children();
        let predicates = owner.child("where_clause").children();
        let mut drafts = Vec::new();
        for parameter in parameters.clone() {
            match parameter.kind() {
                "type_parameter" => drafts
                    .push((parameter, b.define(Kind::TypeParameter, parameter.field("name"), parameter))),
                "const_parameter" => _ = b.define(Kind::TypeParameter, parameter.field("name"), parameter),
                _ => _ = b.inert(parameter),
            }
        }
        let later: Vec<_> = predicates
            .map(|it| {
                (it.field("left").text(), self.type_of(it.field("left")), self.bounds(it.field("bounds")))
            })
            .collect();
        for (parameter, draft) in drafts {
            self.type_of(parameter.field("default_type"));
            let more = later
                .iter()
                .filter(|it| it.0 == parameter.field("name").text())
                .flat_map(|it| it.2.iter().copied());
            draft.bases(self.bounds(parameter.field("bounds")).into_iter().chain(more));
        }
    }

    pub fn type_of(&self, node: Node) -> Expr {
        let b = self.b;
        let field = |name| self.type_of(node.field(name));
        match node.kind() {
            "" => Expr::NONE,
            "lifetime" => {
                b.inert(node);
                Expr::NONE
            }
            "type_identifier" | "scoped_type_identifier" | "identifier" | "scoped_identifier" => {
                // A constant among type arguments looks like a type.
                let space = if node.parent().is("type_arguments")
                    && node.text().chars().all(|it| !it.is_lowercase())
                {
                    Space::Any
                } else {
                    Space::Type
                };
                self.path(node, Expr::NONE, space)
            }
            "generic_type" | "generic_type_with_turbofish" => {
                b.apply(field("type"), self.bounds(node.field("type_arguments")))
            }
            "primitive_type" | "unit_type" => Expr::PLAIN,
            "never_type" => Expr::NOTHING,
            "reference_type" | "pointer_type" | "higher_ranked_trait_bound" => {
                self.type_of(node.child("lifetime"));
                field("type")
            }
            "type_binding" => field("type"),
            "dynamic_type" | "abstract_type" => field("trait"),
            "bounded_type" | "bracketed_type" => b.either(self.bounds(node)),
            "qualified_type" => {
                field("type");
                field("alias")
            }
            "array_type" => {
                self.expression(node.field("length"));
                b.list_of([field("element")])
            }
            "tuple_type" => b.tuple(self.bounds(node)),
            "function_type" => {
                field("trait");
                self.function(b.anonymous(Kind::Function, node), node).expr()
            }
            _ => self.expression(node),
        }
    }
}
