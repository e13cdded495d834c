use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place, Space};
use crate::span::Span;
use crate::tree::Node;

/// What a declarator declares, and the innermost declarator that gives it parameters.
struct Declared<'t> {
    name: Node<'t>,
    function: Node<'t>,
    is_function: bool,
}

fn has_storage(node: Node, class: &str) -> bool {
    node.all("storage_class_specifier").any(|it| it.text() == class)
}

impl<'a> Reader<'a> {
    pub fn statements(&self, node: Node) {
        node.children().for_each(|child| self.statement(child));
    }

    pub fn statement(&self, node: Node) {
        let b = self.b;
        match node.kind() {
            "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
                self.declaration(node)
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                _ = self.type_of(node)
            }
            "template_declaration" => self.statement(node.last()),
            "friend_declaration" => {}
            "namespace_definition" => {
                let path: Vec<Span> = node
                    .field("name")
                    .descendants()
                    .filter(|it| it.is("namespace_identifier"))
                    .map(Node::span)
                    .collect();
                b.in_namespace(if node.has("inline") { &[] } else { &path }, node.span(), &mut || {
                    self.statements(node.field("body"))
                });
            }
            "using_declaration" if node.has("namespace") => {
                _ = b.import_all(self.path(node.last(), Expr::NONE, Space::Type), node)
            }
            "using_declaration" | "namespace_alias_definition" => {
                let value = b.place(self.path(node.last(), Expr::NONE, Space::Any), Place::Imported);
                let name =
                    if node.field("name").exists() { node.field("name").span() } else { b.span(value) };
                b.define(Kind::Alias, name, node).value(value);
            }
            "alias_declaration" => {
                let alias = b.define(Kind::TypeAlias, node.field("name"), node);
                alias
                    .inside(|| self.template_parameters(node.parent()))
                    .inside(|| _ = alias.declared(self.type_of(node.field("type"))));
            }
            "expression_statement" => _ = b.place(self.expression(node.first()), Place::Discarded),
            "return_statement" => b.returned(self.expression(node.first())),
            "for_range_loop" => b.block(|| {
                let item = b.derive(Form::Element(self.expression(node.field("right"))));
                self.local(
                    self.declared(node.field("declarator")).name,
                    self.type_of(node.field("type")),
                    item,
                    node,
                );
                self.statement(node.field("body"));
            }),
            "parameter_declaration" => {
                let name = self.declared(node.field("declarator")).name;
                b.local(name, node).declared(self.type_of(node.field("type")));
            }
            "compound_statement" | "for_statement" | "if_statement" | "while_statement" | "catch_clause" => {
                b.block(|| self.statements(node))
            }
            "statement_identifier" => _ = b.inert(node),
            kind if kind.starts_with("preproc_") => self.directive(node),
            _ => _ = self.expression(node),
        }
    }

    fn declared<'t>(&self, declarator: Node<'t>) -> Declared<'t> {
        let mut found = Declared { name: declarator, function: declarator.absent(), is_function: false };
        while found.name.kind().ends_with("_declarator") && !found.name.is("structured_binding_declarator") {
            let outer = found.name;
            self.expression(outer.field("size"));
            if outer.kind().ends_with("function_declarator") {
                self.statements(found.function.field("parameters"));
                found.function = outer;
            }
            found.is_function = outer.is("function_declarator")
                || (found.is_function && outer.is("parenthesized_declarator"));
            let is_unnamed = outer.kind().starts_with("abstract_");
            found.name = if is_unnamed {
                outer.field("declarator")
            } else {
                outer.field("declarator").or(outer.last())
            };
        }
        found
    }

    fn declaration(&self, node: Node) {
        let b = self.b;
        let whole = if node.parent().is("template_declaration") { node.parent() } else { node };
        let declarators: Vec<_> = node.fields("declarator").map(|it| (it, self.declared(it))).collect();
        // A function reads its result's type itself, where its template's parameters are known.
        let is_function = matches!(&declarators[..], [(_, only)] if only.is_function);
        if let [(_, only)] = &declarators[..]
            && node.is("function_definition")
            && !node.field("type").exists()
            && !only.name.text().contains(char::is_lowercase)
            && b.owner_kind() != Some(Kind::Class)
            && only.name.is("identifier")
        {
            // A macro that opens a body, as a test does. Its arguments stay unread.
            self.expression(only.name);
            b.anonymous(Kind::Function, node).function(|| self.statement(node.field("body")));
            return;
        }
        let stated = if is_function { Expr::NONE } else { self.type_of(node.field("type")) };
        let is_member = b.owner_kind() == Some(Kind::Class);
        if declarators.is_empty() && is_member && !node.field("type").field("name").exists() {
            b.anonymous(Kind::Field, node).flag(Flags::EMBEDDED).declared(stated);
        }
        node.children()
            .filter(|it| it.is("ERROR") || it.is("bitfield_clause"))
            .for_each(|it| self.statements(it));
        for (declarator, declared) in declarators {
            let (owner, name) = self.qualified(declared.name);
            let name = if name.is("destructor_name") {
                b.name(name.first(), Space::Type);
                name.absent()
            } else {
                name
            };
            let is_definition = node.is("function_definition");
            let define = |kind| {
                let draft =
                    b.define(kind, name, whole).flag_if(has_storage(node, "extern"), Flags::PROTOTYPE);
                draft.flag_if(
                    has_storage(node, "static"),
                    if is_member { Flags::STATIC } else { Flags::PRIVATE },
                )
            };
            let read = || {
                if node.is("type_definition") {
                    let alias = define(Kind::TypeAlias);
                    alias.declared(self.pointed_function(&declared, node, stated));
                } else if declared.is_function && (is_definition || !b.is_in_function() || !self.is_cpp) {
                    let is_constructor = !node.field("type").exists()
                        && name.is("identifier")
                        && (is_member || owner.exists());
                    let function = define(if is_constructor { Kind::Constructor } else { Kind::Function });
                    function.flag_if(!is_definition, Flags::PROTOTYPE).flag_if(
                        node.field("default_value").exists() || node.has("pure_virtual_clause"),
                        Flags::ABSTRACT,
                    );
                    function.flag_if(declared.function.child("virtual_specifier").exists(), Flags::OVERRIDE);
                    self.function(function, declared.function, node, stated);
                } else {
                    let stated = if declared.is_function {
                        self.type_of(node.field("type"))
                    } else {
                        self.pointed_function(&declared, node, stated)
                    };
                    let initial =
                        declarator.field("value").or(node.field("default_value")).or(node.field("value"));
                    let value = match initial.kind() {
                        "initializer_list" => self.initializer(initial, b.instance(stated)),
                        "argument_list" => b.construct(declarator, stated, self.all(initial)),
                        _ => self.expression(initial),
                    };
                    if is_member || !b.is_in_function() || has_storage(node, "extern") {
                        _ = define(if is_member || owner.exists() { Kind::Field } else { Kind::Variable })
                            .declared(stated)
                            .value(value)
                    } else {
                        self.local(name, stated, value, node)
                    }
                    self.statement(node.field("body"));
                }
            };
            if owner.exists() {
                _ = b.anonymous(Kind::Extension, whole).declared(owner).inside(read)
            } else {
                read()
            }
        }
    }

    /// Splits `Cart::total` into its owner and its name.
    fn qualified<'t>(&self, mut name: Node<'t>) -> (Expr, Node<'t>) {
        let mut owner = Expr::NONE;
        while name.is("qualified_identifier") {
            let scope = name.field("scope");
            owner = if scope.exists() {
                self.path(scope.field("name").or(scope), owner, Space::Type)
            } else {
                owner
            };
            name = name.field("name");
        }
        (owner, if name.is("template_function") { name.field("name") } else { name })
    }

    fn pointed_function(&self, declared: &Declared, node: Node, stated: Expr) -> Expr {
        if declared.function.exists() {
            self.function(
                self.b.anonymous(Kind::Function, declared.function),
                declared.function,
                node,
                stated,
            )
            .expr()
        } else {
            stated
        }
    }

    fn local(&self, name: Node, stated: Expr, value: Expr, whole: Node) {
        let b = self.b;
        if !name.is("structured_binding_declarator") {
            b.local(name, name).extent(whole).declared(stated).value(value);
        }
        for (position, part) in (0..).zip(name.all("identifier")) {
            b.local(part, name).value(b.derive(Form::Part(value, position)));
        }
    }

    pub fn function(&self, function: Draft<'a>, declarator: Node, node: Node, stated: Expr) -> Draft<'a> {
        let b = self.b;
        let list = declarator.field("parameters");
        function.function(|| {
            self.template_parameters(node.parent());
            for parameter in list.tokens().filter(|it| !matches!(it.text(), "(" | ")" | "," | "void")) {
                let declared = self.declared(parameter.field("declarator"));
                let draft =
                    b.define(Kind::Parameter, declared.name, parameter).starts_at(parameter.span().end);
                draft.flag_if(parameter.kind().starts_with("variadic") || parameter.is("..."), Flags::REST);
                draft.declared(
                    self.pointed_function(&declared, parameter, self.type_of(parameter.field("type")))
                        .or(Expr::UNKNOWN),
                );
                draft.flag_if(self.expression(parameter.field("default_value")).exists(), Flags::OPTIONAL);
            }
            let trailing = self.type_of(declarator.child("trailing_return_type").first());
            function.declared(trailing.or(if stated.exists() {
                stated
            } else {
                self.type_of(node.field("type"))
            }));
            if function.get().extent.end >= node.span().end {
                self.statements(node.child("field_initializer_list"));
                self.statements(node.field("body"));
            }
        })
    }
}
