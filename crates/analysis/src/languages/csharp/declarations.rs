use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place, Space};
use crate::span::Span;
use crate::tree::Node;

fn flags_of(node: Node) -> Flags {
    let flag = |modifier: Node| match modifier.text() {
        "static" | "const" => Flags::STATIC,
        "abstract" => Flags::ABSTRACT,
        "override" => Flags::OVERRIDE,
        "partial" => Flags::PARTIAL,
        "async" => Flags::ASYNC,
        _ => Flags::empty(),
    };
    node.all("modifier").map(flag).fold(Flags::empty(), Flags::union)
}

impl<'a> Reader<'a> {
    pub fn statements(&self, node: Node) {
        node.children().for_each(|child| self.statement(child));
    }

    fn define(&self, kind: Kind, node: Node) -> Draft<'a> {
        let is_required = self.b.owner_kind() == Some(Kind::Interface)
            && !node.text().contains("=>")
            && !node.field("body").exists();
        node.all("attribute_list").for_each(|it| self.statements(it));
        self.b
            .define(kind, node.field("name"), node)
            .flag(flags_of(node))
            .flag_if(is_required, Flags::ABSTRACT)
    }

    pub fn statement(&self, node: Node) {
        let b = self.b;
        match node.kind() {
            "using_directive" => {
                let value = b.place(self.rooted(node.last()), Place::Imported);
                if node.field("name").exists() && node.has("=") {
                    b.define(Kind::Alias, node.field("name"), node).value(value)
                } else {
                    b.import_all(value, node)
                };
            }
            "namespace_declaration" | "file_scoped_namespace_declaration" => {
                let path: Vec<Span> = node
                    .field("name")
                    .descendants()
                    .filter(|it| it.is("identifier"))
                    .map(Node::span)
                    .collect();
                b.in_namespace(&path, node.span(), &mut || {
                    node.children().filter(|it| it.role() != "name").for_each(|it| self.statement(it))
                });
            }
            "class_declaration" | "struct_declaration" | "record_declaration" | "enum_declaration" => {
                self.class(self.define(Kind::Class, node), node)
            }
            "interface_declaration" => self.class(self.define(Kind::Interface, node), node),
            "enum_member_declaration" => {
                _ = self.define(Kind::Variant, node).value(self.expression(node.field("value")))
            }
            "method_declaration"
                if node.field("parameters").first().children().any(|it| it.text() == "this") =>
            {
                let extension = b.anonymous(Kind::Extension, node).reach(Span::default());
                extension.inside(|| {
                    let method = self.function(self.define(Kind::Function, node), node);
                    method.inside(|| {
                        _ = extension.declared(self.type_of(node.field("parameters").first().field("type")))
                    });
                });
            }
            "method_declaration"
            | "local_function_statement"
            | "operator_declaration"
            | "destructor_declaration" => {
                self.function(self.define(Kind::Function, node), node);
            }
            "indexer_declaration" => _ = self.function(b.define(Kind::Function, b.implied("[]"), node), node),
            "constructor_declaration" => _ = self.function(self.define(Kind::Constructor, node), node),
            "delegate_declaration" => {
                let alias = self.define(Kind::TypeAlias, node);
                alias.declared(self.function(b.anonymous(Kind::Function, node), node).expr());
            }
            "property_declaration" | "event_declaration" => {
                let declared = self.type_of(node.field("type"));
                self.define(Kind::Field, node).declared(declared).function(|| {
                    b.define(Kind::Parameter, b.implied("value"), node).declared(declared);
                    self.statements(node.field("accessors"));
                    b.returned(self.expression(node.field("value")));
                });
            }
            "variable_declaration" => self.variables(node),
            "foreach_statement" => b.block(|| {
                let item = b.derive(Form::Element(self.expression(node.field("right"))));
                self.bind(node.field("left"), self.type_of(node.field("type")), item);
                self.statement(node.field("body"));
            }),
            "expression_statement" => _ = b.place(self.expression(node.first()), Place::Discarded),
            "return_statement" => b.returned(self.expression(node.first())),
            "block"
            | "for_statement"
            | "using_statement"
            | "catch_clause"
            | "switch_section"
            | "switch_expression_arm" => b.block(|| self.statements(node)),
            "goto_statement" | "preproc_region" | "preproc_endregion" | "preproc_pragma" => _ = b.inert(node),
            _ => _ = self.expression(node),
        }
    }

    /// A `using` names its namespace from the root.
    fn rooted(&self, node: Node) -> Expr {
        match node.kind() {
            "identifier" => self.b.member(self.b.module(""), node, Space::Type),
            "qualified_name" => {
                self.named(node.field("name"), self.rooted(node.field("qualifier")), Space::Type)
            }
            _ => self.type_of(node),
        }
    }

    fn class(&self, class: Draft<'a>, node: Node) {
        let b = self.b;
        let parameters = node.child("parameter_list");
        class.reach(node.field("body").span()).inside(|| {
            self.type_parameters(node);
            let base = |base: Node| match base.kind() {
                "primary_constructor_base_type" => {
                    b.construct(base, self.type_of(base.first()), self.all(base.last()))
                }
                "argument_list" => self.all(base).first().map_or(Expr::NONE, |_| Expr::NONE),
                _ => self.type_of(base),
            };
            class.bases(node.child("base_list").children().map(base));
            if parameters.exists() {
                self.function(b.anonymous(Kind::Constructor, parameters), parameters);
            }
            for parameter in parameters.children() {
                b.define(Kind::Field, parameter.field("name"), parameter)
                    .declared(self.type_of(parameter.field("type")));
            }
            self.statements(node.field("body"));
        });
    }

    fn type_parameters(&self, owner: Node) {
        for parameter in owner.child("type_parameter_list").children() {
            let clauses = owner
                .all("type_parameter_constraints_clause")
                .filter(|it| it.first().text() == parameter.field("name").text());
            let draft = self.b.define(Kind::TypeParameter, parameter.field("name"), parameter);
            draft.bases(clauses.flat_map(Node::children).map(|it| self.type_of(it.field("type"))));
        }
    }

    pub fn function(&self, function: Draft<'a>, node: Node) -> Draft<'a> {
        let b = self.b;
        let literal = if node.kind().ends_with("_expression") { function.expr() } else { Expr::NONE };
        let list = if node.is("parameter_list") { node } else { node.field("parameters") };
        function.function(|| {
            self.type_parameters(node);
            let alone = Some(list).filter(|it| it.is("implicit_parameter"));
            for (position, parameter) in (0..).zip(list.all("parameter").chain(alone)) {
                let draft = b.define(Kind::Parameter, parameter.field("name").or(parameter), parameter);
                draft.flag_if(parameter.children().any(|it| it.text() == "this"), Flags::RECEIVER);
                draft.flag_if(self.expression(parameter.after("=")).exists(), Flags::OPTIONAL);
                draft
                    .declared(self.type_of(parameter.field("type")))
                    .value(b.derive(Form::Given(literal, position)));
            }
            if list.has("params") {
                b.define(Kind::Parameter, list.field("name"), list)
                    .flag(Flags::REST)
                    .declared(self.type_of(list.field("type")));
            }
            if node.is("parameter_list") {
                return;
            }
            function.declared(self.type_of(node.field("returns").or(node.field("type"))));
            self.type_of(node.child("explicit_interface_specifier").first());
            let chained = node.child("constructor_initializer");
            if node.is("constructor_declaration") && !chained.exists() && !function.get().is(Flags::STATIC) {
                b.call(node.field("name"), b.derive(Form::Super), []);
            } else if chained.exists() {
                b.call(
                    chained,
                    b.derive(if chained.has("base") { Form::Super } else { Form::OwnType }),
                    self.all(chained.last()),
                );
            }
            self.statements(node.field("accessors"));
            match node.field("body").or(node.field("value")).or(node.child("block")) {
                body if body.is("block") => self.statements(body),
                body => b.returned(self.expression(body)),
            }
        })
    }

    fn variables(&self, node: Node) {
        let declared = self.type_of(node.field("type"));
        for declarator in node.all("variable_declarator") {
            let value = self.expression(declarator.after("="));
            if node.parent().kind().ends_with("field_declaration") {
                self.b
                    .define(Kind::Field, declarator.field("name"), node.parent())
                    .flag(flags_of(node.parent()))
                    .declared(declared)
                    .value(value);
            } else {
                self.bind(declarator.first(), declared, value);
            }
        }
    }

    pub fn bind(&self, target: Node, declared: Expr, value: Expr) {
        if target.is("identifier") {
            self.b.local(target, target).declared(declared).value(value);
        }
        for (position, part) in (0..).zip(target.children()) {
            self.bind(part, Expr::NONE, self.b.derive(Form::Part(value, position)));
        }
    }
}
