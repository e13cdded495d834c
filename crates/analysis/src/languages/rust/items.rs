use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place, Space};
use crate::span::Span;
use crate::tree::Node;

impl<'a> Reader<'a> {
    /// Gives the value of its last expression.
    pub fn block(&self, node: Node) -> Expr {
        let mut last = Expr::NONE;
        let mut attributes = Vec::new();
        for child in node.children() {
            if child.kind().ends_with("attribute_item") {
                self.attribute_arguments(child.first());
                attributes.push(child.span());
                continue;
            }
            self.b.place(last, Place::Discarded);
            self.attributes.replace(std::mem::take(&mut attributes));
            last = match child.kind() {
                "expression_statement" if child.has(";") => {
                    self.b.place(self.expression(child.first()), Place::Discarded);
                    Expr::NOTHING
                }
                "expression_statement" => self.expression(child.first()),
                _ if self.item(child).is_some() => Expr::NONE,
                _ => self.expression(child),
            };
        }
        last
    }

    fn attribute(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.attributes.borrow().iter().map(|it| it.of(self.b.text)).find(|it| is_wanted(it))
    }

    fn define(&self, kind: Kind, node: Node) -> Draft<'a> {
        let start =
            self.attributes.borrow().first().map_or(node.span().start, |it| it.start.min(node.span().start));
        let holder = node.parent().parent();
        let is_of_trait = holder.field("trait").exists();
        let is_open = node.has("visibility_modifier")
            || is_of_trait
            || holder.is("trait_item")
            || holder.is("enum_variant");
        let draft = self.b.define(kind, node.field("name"), Span { start, ..node.span() });
        draft
            .flag_if(!is_open && !matches!(kind, Kind::Variant | Kind::Macro), Flags::PRIVATE)
            .flag_if(is_of_trait, Flags::OVERRIDE)
            .flag_if(self.attribute(|it| it.starts_with("#[cfg(")).is_some(), Flags::CONDITIONAL)
    }

    fn item(&self, node: Node) -> Option<()> {
        let b = self.b;
        let body = node.field("body");
        match node.kind() {
            "use_declaration" => self.import(node.field("argument"), Expr::NONE, node),
            "extern_crate_declaration" => {
                let name = node.field("name");
                let module =
                    if name.text() == "self" { b.module("crate") } else { b.add(Form::Module, name) };
                b.define(Kind::Alias, node.field("alias").or(name), node).value(module);
            }
            "mod_item" if body.exists() => {
                _ = self.define(Kind::Namespace, node).inside(|| _ = self.block(body))
            }
            "mod_item" => {
                let mut path: Vec<_> = b.enclosing().iter().map(|it| it.get().name.of(b.text)).collect();
                path.reverse();
                path.push(node.field("name").text().trim_start_matches("r#"));
                let stated =
                    self.attribute(|it| it.starts_with("#[path")).and_then(|it| it.split('"').nth(1));
                let name =
                    stated.map_or_else(|| format!("mod {}", path.join("/")), |it| format!("path {it}"));
                self.define(Kind::Alias, node).value(b.module(&name));
            }
            "function_item" | "function_signature_item" => {
                let is_test = self.attribute(|it| it.contains("test") && !it.contains("cfg")).is_some();
                let function = self.define(Kind::Function, node).flag_if(is_test, Flags::TEST);
                function.flag_if(node.child("function_modifiers").has("async"), Flags::ASYNC);
                self.function(
                    function
                        .flag_if(!body.exists() && b.owner_kind() == Some(Kind::Interface), Flags::ABSTRACT),
                    node,
                );
            }
            "struct_item" | "union_item" => {
                let class = self.define(Kind::Class, node).flag_if(node.is("union_item"), Flags::LENIENT);
                self.fields(class.inside(|| self.type_parameters(node)), body);
            }
            "enum_item" => {
                let class = self.define(Kind::Class, node).flag(Flags::RECORD);
                self.attributes.take();
                class.inside(|| {
                    self.type_parameters(node);
                    for variant in body.all("enum_variant") {
                        let draft = self.define(Kind::Variant, variant).flag(Flags::ABSTRACT);
                        self.expression(variant.field("value"));
                        if variant.field("body").exists() {
                            self.fields(draft.bases([class.expr()]), variant.field("body"));
                        }
                    }
                });
            }
            "trait_item" => {
                let interface = self.define(Kind::Interface, node);
                interface.inside(|| {
                    self.type_parameters(node);
                    interface.bases(self.bounds(node.field("bounds")));
                    self.block(body);
                });
            }
            "impl_item" => {
                let extension = b.anonymous(Kind::Extension, node);
                extension.inside(|| {
                    self.type_parameters(node);
                    extension
                        .declared(self.type_of(node.field("type")))
                        .bases([self.type_of(node.field("trait"))]);
                    self.block(body);
                });
            }
            "const_item" | "static_item" => {
                let is_required = b.owner_kind() == Some(Kind::Interface) && !node.field("value").exists();
                let constant = self.define(Kind::Variable, node).flag_if(is_required, Flags::ABSTRACT);
                constant
                    .declared(self.type_of(node.field("type")))
                    .value(self.expression(node.field("value")));
            }
            "type_item" | "associated_type" => {
                let is_target = node.parent().parent().field("trait").text().ends_with("Deref");
                let alias = self.define(Kind::TypeAlias, node).flag_if(is_target, Flags::EMBEDDED);
                alias.flag_if(node.is("associated_type"), Flags::ABSTRACT).inside(|| {
                    self.type_parameters(node);
                    alias.declared(
                        self.type_of(node.field("type")).or(b.either(self.bounds(node.field("bounds")))),
                    );
                });
            }
            "macro_definition" => _ = self.define(Kind::Macro, node),
            "foreign_mod_item" => _ = self.block(body),
            "let_declaration" => {
                let (stated, value) =
                    (self.type_of(node.field("type")), self.expression(node.field("value")));
                self.expression(node.field("alternative"));
                self.bind(
                    node.field("pattern"),
                    if stated.exists() { b.cast(value, stated) } else { value },
                    node.span().end,
                );
            }
            _ => return None,
        }
        Some(())
    }

    fn fields(&self, owner: Draft, list: Node) {
        let b = self.b;
        self.attributes.take();
        owner.flag(Flags::RECORD).inside(|| {
            for field in list.all("field_declaration") {
                self.define(Kind::Field, field)
                    .flag(Flags::ABSTRACT)
                    .declared(self.type_of(field.field("type")));
            }
            for (position, stated) in list.fields("type").enumerate() {
                b.define(Kind::Field, b.implied(&position.to_string()), stated)
                    .declared(self.type_of(stated));
            }
        });
    }

    pub fn function(&self, function: Draft<'a>, node: Node) -> Draft<'a> {
        let b = self.b;
        let literal = if node.is("closure_expression") { function.expr() } else { Expr::NONE };
        let body = node.field("body");
        function.function(|| {
            self.type_parameters(node);
            let parameters = node
                .field("parameters")
                .tokens()
                .filter(|it| it.is("_") || !matches!(it.kind(), "(" | ")" | "|" | "," | "attribute_item"));
            for (position, parameter) in (0..).zip(parameters) {
                let pattern = parameter.field("pattern").or(parameter);
                if pattern.is("self") || pattern.is("self_parameter") {
                    self.type_of(parameter.field("type"));
                    b.anonymous(Kind::Parameter, parameter).flag(Flags::RECEIVER);
                } else if node.is("function_type") && !parameter.is("parameter") {
                    b.anonymous(Kind::Parameter, parameter).declared(self.type_of(parameter));
                } else {
                    let name = if pattern.is("identifier") { pattern } else { pattern.absent() };
                    let draft = b.define(Kind::Parameter, name, parameter).starts_at(if body.exists() {
                        body.span().start
                    } else {
                        u32::MAX
                    });
                    draft
                        .declared(self.type_of(parameter.field("type")))
                        .flag_if(parameter.is("variadic_parameter"), Flags::REST);
                    draft.value(if literal.exists() {
                        b.derive(Form::Given(literal, position))
                    } else {
                        Expr::UNKNOWN
                    });
                    if !name.exists() {
                        self.bind(pattern, draft.expr(), pattern.span().end);
                    }
                }
            }
            function.declared(self.type_of(node.field("return_type")).or(if literal.exists() {
                Expr::NONE
            } else {
                Expr::PLAIN
            }));
            b.returned(self.expression(body));
        })
    }

    fn import(&self, node: Node, prefix: Expr, whole: Node) {
        let b = self.b;
        match node.kind() {
            "use_list" => node.children().for_each(|child| self.import(child, prefix, whole)),
            "scoped_use_list" => self.import(
                node.field("list"),
                self.path(node.field("path"), prefix, Space::Type).or(prefix),
                whole,
            ),
            "use_wildcard" => {
                _ = b.import_all(self.path(node.first(), prefix, Space::Type).or(prefix), whole)
            }
            _ => {
                let path = if node.is("use_as_clause") { node.field("path") } else { node };
                let value = if path.is("self") && prefix.exists() {
                    prefix
                } else {
                    self.path(path, prefix, Space::Any)
                };
                let name = match node.field("alias").or(path.field("name")).or(path) {
                    name if name.is("self") => b.span(value),
                    name => name.span(),
                };
                let alias = b
                    .define(Kind::Alias, name, whole)
                    .flag_if(whole.has("visibility_modifier"), Flags::EXPORTED);
                alias.value(b.place(value, Place::Imported));
            }
        }
    }
}
