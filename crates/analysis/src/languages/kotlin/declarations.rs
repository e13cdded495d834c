use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place, Space};
use crate::span::Span;
use crate::tree::Node;

fn flags_of(node: Node) -> Flags {
    let flag = |modifier: Node| match modifier.text() {
        "private" => Flags::PRIVATE,
        "abstract" | "sealed" => Flags::ABSTRACT,
        "override" => Flags::OVERRIDE,
        "vararg" => Flags::REST,
        "@Test" => Flags::TEST,
        _ => Flags::empty(),
    };
    node.child("modifiers").children().map(flag).fold(Flags::empty(), Flags::union)
}

/// The grammar has no fields, so a part is known by its kind.
pub fn stated_in(node: Node) -> Node {
    node.children()
        .find(|it| it.kind().ends_with("_type") && !it.is("receiver_type"))
        .unwrap_or(node.absent())
}

impl<'a> Reader<'a> {
    pub fn file(&self, root: Node) {
        let path: Vec<Span> =
            root.child("package_header").child("identifier").children().map(Node::span).collect();
        self.b.in_namespace(&path, root.span(), &mut || _ = self.statements(root));
    }

    /// Gives the value of the last.
    pub fn statements(&self, node: Node) -> Expr {
        let mut last = Expr::NONE;
        for child in node.children() {
            self.b.place(last, if node.is("statements") { Place::Discarded } else { Place::Other });
            last = if self.declaration(child).is_some() { Expr::NONE } else { self.expression(child) };
        }
        last
    }

    fn define(&self, kind: Kind, name: Node, node: Node) -> Draft<'a> {
        self.statements(node.child("modifiers"));
        self.b.define(kind, name, node).flag(flags_of(node))
    }

    fn declaration(&self, node: Node) -> Option<()> {
        let b = self.b;
        let class_name = node.child("type_identifier");
        match node.kind() {
            "package_header" | "label" => _ = b.inert(node),
            "import_header" => {
                let path = node.child("identifier");
                let value =
                    path.children().fold(b.module(""), |owner, name| b.member(owner, name, Space::Any));
                if node.has("wildcard_import") {
                    b.import_all(value, node)
                } else {
                    b.define(Kind::Alias, node.child("import_alias").first().or(path.last()), node)
                        .value(b.place(value, Place::Imported))
                };
            }
            "class_declaration" => {
                _ = self.class(
                    self.define(
                        if node.has("interface") { Kind::Interface } else { Kind::Class },
                        class_name,
                        node,
                    ),
                    node,
                )
            }
            "object_declaration" => _ = self.class(self.define(Kind::Object, class_name, node), node),
            "companion_object" => {
                let name = if class_name.exists() { class_name.span() } else { b.implied("Companion") };
                let companion = b.define(Kind::Object, name, node).flag(Flags::EMBEDDED);
                self.class(companion.declared(companion.expr()), node);
            }
            "enum_entry" => {
                self.define(Kind::Variant, node.child("simple_identifier"), node);
                b.construct(node, b.derive(Form::OwnType), self.all(node.child("value_arguments")));
                if node.has("class_body") {
                    b.anonymous(Kind::Object, node)
                        .bases([b.derive(Form::OwnType)])
                        .inside(|| _ = self.statements(node.child("class_body")));
                }
            }
            "type_alias" => {
                let alias = self.define(Kind::TypeAlias, class_name, node);
                alias
                    .inside(|| self.type_parameters(node))
                    .inside(|| _ = alias.declared(self.expression(node.last())));
            }
            "secondary_constructor" => _ = self.function(b.anonymous(Kind::Constructor, node), node),
            "function_declaration" => self.extending(node, &|| {
                let is_required = b.owner_kind() == Some(Kind::Interface) && !node.has("function_body");
                self.function(
                    self.define(Kind::Function, node.child("simple_identifier"), node)
                        .flag_if(is_required, Flags::ABSTRACT),
                    node,
                );
            }),
            "property_declaration" => self.extending(node, &|| self.property(node)),
            _ => return None,
        }
        Some(())
    }

    fn extending(&self, node: Node, read: &dyn Fn()) {
        match node.field("receiver") {
            receiver if receiver.exists() => {
                _ = self
                    .b
                    .anonymous(Kind::Extension, node)
                    .declared(self.expression(receiver.first()))
                    .inside(read)
            }
            _ => read(),
        }
    }

    fn property(&self, node: Node) {
        let b = self.b;
        let value = self.expression(node.after("=").or(node.child("property_delegate").first()));
        let value = if node.has("property_delegate") && !node.text().contains("by lazy") {
            Expr::UNKNOWN
        } else {
            value
        };
        let variable = node.child("variable_declaration");
        let is_member = b.owner_kind().is_some_and(Kind::has_members);
        if !variable.exists() || (b.is_in_function() && !is_member) {
            return self.bind(variable.or(node.child("multi_variable_declaration")), value, node.span().end);
        }
        let is_required = b.owner_kind() == Some(Kind::Interface) && !node.has("getter");
        let property =
            self.define(if is_member { Kind::Field } else { Kind::Variable }, variable.first(), node);
        property
            .flag_if(is_required, Flags::ABSTRACT)
            .declared(self.expression(stated_in(variable)))
            .value(value);
        node.children()
            .filter(|it| it.is("getter") || it.is("setter"))
            .for_each(|it| _ = self.expression(it));
    }

    pub fn bind(&self, target: Node, value: Expr, from: u32) {
        let b = self.b;
        if target.is("variable_declaration") {
            b.define(Kind::Variable, target.first(), target)
                .starts_at(from)
                .declared(self.expression(stated_in(target)))
                .value(value);
        }
        for (position, part) in (0..).zip(target.all("variable_declaration")) {
            self.bind(part, b.derive(Form::Part(value, position)), from);
        }
    }

    pub fn class(&self, class: Draft<'a>, node: Node) -> Draft<'a> {
        let b = self.b;
        let primary = node.child("primary_constructor");
        class
            .reach(Span {
                start: node.all("delegation_specifier").last().map_or(0, |it| it.span().end),
                ..node.span()
            })
            .inside(|| {
                self.type_parameters(node);
                class.bases(node.all("delegation_specifier").map(|base| match base.first() {
                    inner if inner.is("explicit_delegation") => {
                        self.all(inner).first().copied().unwrap_or(Expr::UNKNOWN)
                    }
                    inner => self.expression(inner),
                }));
                if primary.exists() {
                    self.function(b.anonymous(Kind::Constructor, primary), primary);
                }
                for parameter in primary.all("class_parameter") {
                    let field = b
                        .define(Kind::Field, parameter.child("simple_identifier"), parameter)
                        .flag(flags_of(parameter));
                    field.declared(self.expression(stated_in(parameter)));
                }
                self.statements(node.child("class_body").or(node.child("enum_class_body")));
            })
    }

    fn type_parameters(&self, owner: Node) {
        for parameter in owner.child("type_parameters").children() {
            self.b
                .define(Kind::TypeParameter, parameter.child("type_identifier"), parameter)
                .bases([self.expression(stated_in(parameter))]);
        }
    }

    pub fn function(&self, function: Draft<'a>, node: Node) -> Draft<'a> {
        let b = self.b;
        function.function(|| {
            self.type_parameters(node);
            let mut last: Option<Draft> = None;
            let mut is_rest = false;
            let list =
                if node.is("primary_constructor") { node } else { node.child("function_value_parameters") };
            for part in list.children() {
                match part.kind() {
                    "parameter" | "class_parameter" => {
                        let is_rest = std::mem::take(&mut is_rest) || flags_of(part).contains(Flags::REST);
                        let stated = self.expression(stated_in(part));
                        let parameter = b
                            .define(Kind::Parameter, part.child("simple_identifier"), part)
                            .flag_if(is_rest, Flags::REST);
                        parameter.declared(if is_rest { b.list_of([stated]) } else { stated });
                        last = Some(
                            parameter.flag_if(self.expression(part.after("=")).exists(), Flags::OPTIONAL),
                        );
                    }
                    "parameter_modifiers" | "modifiers" => is_rest = part.text().contains("vararg"),
                    _ => _ = last.map(|it| it.flag(Flags::OPTIONAL).value(self.expression(part))),
                }
            }
            function.declared(self.expression(stated_in(node)));
            let chained = node.child("constructor_delegation_call");
            if chained.exists() {
                b.call(
                    chained,
                    b.derive(if chained.has("super") { Form::Super } else { Form::OwnType }),
                    self.all(chained.first()),
                );
            }
            self.statements(node.child("statements"));
            match node.child("function_body") {
                body if body.has("=") => b.returned(self.expression(body.first())),
                body => _ = self.statements(body),
            }
        })
    }
}
