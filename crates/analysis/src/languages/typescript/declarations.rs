use super::reader::{Reader, is_function, key_of};
use super::statements::exported_or;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Space};
use crate::span::Span;
use crate::tree::Node;

impl<'a> Reader<'a> {
    pub fn declaration(&self, node: Node) -> Option<Draft<'a>> {
        let b = self.b;
        let define = |kind| b.define(kind, node.field("name"), exported_or(node));
        Some(match node.kind() {
            "function_declaration" | "generator_function_declaration" => {
                self.function(define(Kind::Function), node)
            }
            "function_signature" => self.function(define(Kind::Function).flag(Flags::PROTOTYPE), node),
            "class_declaration" | "abstract_class_declaration" => self.class(define(Kind::Class), node),
            "interface_declaration" => {
                let interface = define(Kind::Interface);
                interface.inside(|| {
                    self.type_parameters(node);
                    interface.bases(node.child("extends_type_clause").children().map(|it| self.type_of(it)));
                    self.members(node.field("body"), interface);
                })
            }
            "type_alias_declaration" => {
                let alias = define(Kind::TypeAlias);
                // Without a scope of its own, other files can reach the members of its literals.
                let read = || _ = alias.declared(self.type_of(node.field("value")));
                if node.field("type_parameters").exists() {
                    alias.inside(|| self.type_parameters(node)).inside(read);
                } else {
                    read();
                }
                alias
            }
            "enum_declaration" => define(Kind::Class).inside(|| {
                for member in node.field("body").children() {
                    b.define(Kind::Variant, key_of(member.field("name").or(member)), member);
                    self.expression(member.field("value"));
                }
            }),
            "internal_module" | "module" => {
                let name = node.field("name");
                let name = if name.is("string") {
                    b.inert(name);
                    name.absent()
                } else {
                    name.field("property").or(name)
                };
                let namespace = b.define(Kind::Namespace, name, exported_or(node));
                let is_ambient = node.parent().is("ambient_declaration");
                namespace.inside(|| {
                    for member in b.defined_by(|| self.statements(node.field("body"))) {
                        member.flag_if(is_ambient, Flags::EXPORTED);
                    }
                })
            }
            _ => return None,
        })
    }

    pub fn type_parameters(&self, owner: Node) {
        for parameter in owner.field("type_parameters").children() {
            let draft = self.b.define(Kind::TypeParameter, parameter.field("name"), parameter);
            draft.bases([self.type_of(parameter.field("constraint"))]);
            self.type_of(parameter.field("value"));
        }
    }

    /// A function with a `this` of its own.
    pub fn function(&self, function: Draft<'a>, node: Node) -> Draft<'a> {
        if node.is("arrow_function") {
            return self.method(function, node);
        }
        let b = self.b;
        let builds_objects = !self.is_typed && function.get().name.of(b.text).starts_with(char::is_uppercase);
        let holder = builds_objects.then(|| {
            b.anonymous(Kind::Extension, node)
                .declared(b.name(b.implied(function.get().name.of(b.text)), Space::Value))
        });
        self.with_this(holder, || self.method(function, node))
    }

    pub fn with_this<T>(&self, holder: Option<Draft<'a>>, read: impl FnOnce() -> T) -> T {
        let outer = self.this.replace(holder);
        let result = read();
        self.this.set(outer);
        result
    }

    pub fn method(&self, function: Draft<'a>, node: Node) -> Draft<'a> {
        let b = self.b;
        let tags = self.tags_of(node);
        let literal = if is_function(node) || node.parent().is("object") {
            function.get().literal.or(function.expr())
        } else {
            Expr::NONE
        };
        function.flag_if(node.has("async"), Flags::ASYNC).flag_if(!self.is_typed, Flags::LENIENT);
        let outer = self.function_scope.replace(function.scope());
        function.function(|| {
            self.type_parameters(node);
            let single = Some(node.field("parameter")).filter(|it| it.exists());
            let parameters = node
                .field("parameters")
                .children()
                .chain(single)
                .filter(|it| !it.field("pattern").is("this"));
            for (position, parameter) in (0..).zip(parameters) {
                let given =
                    if literal.exists() { b.derive(Form::Given(literal, position)) } else { Expr::UNKNOWN };
                self.parameter(parameter, given, self.documented_parameter(&tags, parameter));
            }
            if let Some(this) = node.field("parameters").children().find(|it| it.field("pattern").is("this"))
            {
                self.type_of(this.field("type"));
            }
            let stated = self.type_of(node.field("return_type").or(node.field("type")));
            function.declared(stated.or(self.documented_result(&tags)));
            match node.field("body") {
                body if body.is("statement_block") => self.statements(body),
                body => b.returned(self.expression(body)),
            }
        });
        self.function_scope.set(outer);
        function.flag_if(
            !self.is_typed && crate::words::has_word(node.field("body").text(), "arguments"),
            Flags::WRAPPED,
        )
    }

    fn parameter(&self, node: Node, given: Expr, (documented, is_optional): (Expr, bool)) {
        let b = self.b;
        node.fields("decorator").for_each(|it| _ = self.expression(it));
        let pattern = node.field("pattern").or(node);
        let name = if pattern.is("rest_pattern") { pattern.first() } else { pattern };
        let parameter = if name.is("identifier") {
            b.define(Kind::Parameter, name, node)
        } else {
            b.anonymous(Kind::Parameter, node)
        };
        let declared = self.type_of(node.field("type")).or(documented);
        let default = self.expression(node.field("value"));
        parameter.declared(declared).value(default).flag_if(pattern.is("rest_pattern"), Flags::REST);
        parameter.flag_if(is_optional || default.exists() || node.is("optional_parameter"), Flags::OPTIONAL);
        if !declared.exists() {
            parameter.value(if pattern.is("rest_pattern") {
                b.list_of([given])
            } else {
                b.derive(Form::Either(b.list([default, given].into_iter().filter(|it| it.exists()))))
            });
        }
        if !name.is("identifier") {
            self.bind(name, parameter.expr(), Kind::Variable, node);
        }
        if let Some(class) =
            self.this.get().filter(|_| node.has("accessibility_modifier") || node.has("readonly"))
        {
            b.in_scope(class.scope(), || b.define(Kind::Field, name, node).declared(declared).value(default));
        }
    }

    pub fn class(&self, class: Draft<'a>, node: Node) -> Draft<'a> {
        node.fields("decorator").for_each(|it| _ = self.expression(it));
        class.flag_if(node.has("abstract"), Flags::ABSTRACT).inside(|| {
            self.type_parameters(node);
            let heritage = node.child("class_heritage");
            let extended = heritage.child("extends_clause");
            let base = self.applied(self.expression(extended.field("value")), extended);
            let implemented = heritage.child("implements_clause").children().map(|it| self.type_of(it));
            class.bases(std::iter::once(base).chain(implemented));
            self.members(node.field("body"), class);
        });
        class
    }

    pub fn members(&self, body: Node, owner: Draft<'a>) {
        let is_class = owner.get().kind == Kind::Class;
        let holder = if is_class || !owner.get().name.is_empty() { Some(owner) } else { self.this.get() };
        // A method's decorators are its siblings in the tree.
        let starts = body.children().scan(None, |first: &mut Option<u32>, node| {
            let start = first.take().unwrap_or(node.span().start);
            *first = node.is("decorator").then_some(start);
            Some((node, Span { start, ..node.span() }))
        });
        self.with_this(holder, || starts.for_each(|(member, extent)| self.member(member, extent, is_class)));
    }

    fn member(&self, node: Node, extent: Span, is_class: bool) {
        let b = self.b;
        let (name, value) = (node.field("name"), node.field("value"));
        node.fields("decorator").for_each(|it| _ = self.expression(it));
        if name.is("computed_property_name") {
            self.expression(name);
        }
        let define = |kind| {
            let member = b.define(kind, key_of(name), extent).flag_if(node.has("?"), Flags::OPTIONAL);
            member.flag_if(node.has("abstract") || !(is_class || node.has("?")), Flags::ABSTRACT);
            member.flag_if(node.child("accessibility_modifier").text() == "private", Flags::PRIVATE);
            member
                .flag_if(node.has("static"), Flags::STATIC)
                .flag_if(node.has("override_modifier"), Flags::OVERRIDE);
            member.flag_if(node.has("get"), Flags::GETTER).flag_if(node.has("set"), Flags::SETTER)
        };
        match node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                let kind =
                    if is_class && name.text() == "constructor" { Kind::Constructor } else { Kind::Function };
                self.method(
                    define(kind).flag_if(is_class && node.is("method_signature"), Flags::PROTOTYPE),
                    node,
                );
            }
            "public_field_definition" if is_function(value) && !node.field("type").exists() => {
                self.method(define(Kind::Function), value);
            }
            "public_field_definition" | "property_signature" => {
                let field = define(Kind::Field);
                field
                    .declared(self.type_of(node.field("type")).or(self.documented_type(node)))
                    .value(self.expression(value));
            }
            "call_signature" | "construct_signature" => {
                _ = self.method(b.define(Kind::Function, b.implied("()"), node).flag(Flags::ABSTRACT), node)
            }
            "index_signature" => {
                let mapped = node.child("mapped_type_clause");
                let index = b.define(Kind::Function, b.implied("[]"), node).flag(Flags::WRAPPED);
                index.inside(|| {
                    b.define(Kind::TypeParameter, mapped.field("name").or(name), node);
                    self.type_of(node.field("index_type").or(mapped.field("type")));
                    self.type_of(mapped.field("alias"));
                    index.declared(self.type_of(node.field("type")));
                });
            }
            _ => self.statement(node),
        }
    }
}
