//! A pointer or an array counts as what it holds.

use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Kind, ScopeId, Space};
use crate::tree::Node;

impl<'a> Reader<'a> {
    pub fn type_of(&self, node: Node) -> Expr {
        match node.kind() {
            "" | "placeholder_type_specifier" => Expr::NONE,
            "primitive_type" if node.text() == "void" => Expr::UNKNOWN,
            "primitive_type" => Expr::PLAIN,
            "sized_type_specifier" => self.type_of(node.field("type")).or(Expr::PLAIN),
            "type_descriptor" => {
                self.statements(node.field("declarator"));
                self.type_of(node.field("type"))
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier"
                if node.field("body").exists() =>
            {
                self.class(node).expr()
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                self.path(node.field("name"), Expr::NONE, Space::Tag)
            }
            // The grammar cannot tell a type from a value, or from a macro, in every place.
            _ => self.path(
                node,
                Expr::NONE,
                if node.parent().is("type_descriptor") || !self.is_cpp { Space::Any } else { Space::Type },
            ),
        }
    }

    /// A name that may be qualified, or have template arguments.
    pub fn path(&self, node: Node, owner: Expr, space: Space) -> Expr {
        let b = self.b;
        match node.kind() {
            "" => Expr::UNKNOWN,
            "qualified_identifier" => {
                let scope = node.field("scope");
                let owner = if scope.exists() { self.path(scope, owner, Space::Type) } else { b.module("") };
                self.path(node.field("name"), owner, space)
            }
            "nested_namespace_specifier" => {
                node.children().fold(owner, |owner, part| self.path(part, owner, Space::Type))
            }
            "template_type" | "template_function" | "template_method" => b.apply(
                self.path(node.field("name"), owner, space),
                node.field("arguments").children().map(|it| self.expression(it)),
            ),
            kind if kind.ends_with("identifier") && owner.exists() => b.member(owner, node, space),
            kind if kind.ends_with("identifier") => b.name(node, space),
            _ => {
                self.statements(node);
                Expr::UNKNOWN
            }
        }
    }

    fn class(&self, node: Node) -> Draft<'a> {
        let b = self.b;
        let (name, body) = (node.field("name"), node.field("body"));
        let name = name
            .descendants()
            .filter(|it| it.is("type_identifier"))
            .find(|it| it.role() == "name")
            .unwrap_or(name);
        let whole = if node.parent().is("template_declaration") { node.parent() } else { node };
        let define = |kind, name, whole: Node| {
            if self.is_cpp || b.is_in_function() {
                b.define(kind, name, whole)
            } else {
                b.in_scope(ScopeId::FILE, || b.define(kind, name, whole))
            }
        };
        let class = define(Kind::Class, name, whole).reach(body.span());
        if node.is("enum_specifier") {
            for enumerator in body.descendants().filter(|it| it.is("enumerator")) {
                let name = enumerator.field("name");
                if node.has("class") || node.has("struct") {
                    class.inside(|| _ = b.define(Kind::Variant, name, enumerator));
                } else {
                    let constant = define(Kind::Variant, name, enumerator);
                    class.inside(|| {
                        _ = b.define(Kind::Alias, b.implied(name.text()), enumerator).value(constant.expr())
                    });
                }
                self.expression(enumerator.field("value"));
            }
            return class;
        }
        class.inside(|| {
            self.template_parameters(whole);
            class.bases(
                node.child("base_class_clause")
                    .children()
                    .filter(|it| !it.is("access_specifier"))
                    .map(|it| self.type_of(it)),
            );
            let members = b.defined_by(|| self.statements(body));
            class.flag_if(members.iter().any(|it| it.get().is(Flags::ABSTRACT)), Flags::ABSTRACT);
        })
    }

    pub fn template_parameters(&self, template: Node) {
        let template = if template.is("template_declaration") { template } else { template.absent() };
        for parameter in template.field("parameters").children() {
            let name = parameter
                .field("declarator")
                .or(parameter.field("name"))
                .or(parameter.child("type_identifier"));
            self.b.define(Kind::TypeParameter, name, parameter);
            self.type_of(parameter.field("default_type"));
            self.expression(parameter.field("default_value"));
        }
    }
}
