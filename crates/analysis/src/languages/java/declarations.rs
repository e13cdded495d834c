use super::lombok;
use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place, Space};
use crate::span::Span;
use crate::tree::Node;

fn flags_of(node: Node) -> Flags {
    let flag = |modifier: Node| match modifier.kind() {
        "static" => Flags::STATIC,
        "private" => Flags::PRIVATE,
        "abstract" => Flags::ABSTRACT,
        _ => match modifier.field("name").text() {
            "Override" => Flags::OVERRIDE,
            name if name.ends_with("Test") => Flags::TEST,
            _ => Flags::empty(),
        },
    };
    node.child("modifiers").tokens().map(flag).fold(Flags::empty(), Flags::union)
}

impl<'a> Reader<'a> {
    pub fn file(&self, root: Node) {
        let package = root.child("package_declaration").last();
        let path: Vec<Span> =
            package.descendants().filter(|it| it.is("identifier")).map(Node::span).collect();
        self.b.in_namespace(&path, root.span(), &mut || self.statements(root));
    }

    pub fn import(&self, node: Node) {
        let b = self.b;
        let names: Vec<_> = node.first().descendants().filter(|it| it.is("identifier")).collect();
        let value = names.iter().fold(b.module(""), |owner, &name| b.member(owner, name, Space::Any));
        match names.last() {
            Some(&name) if !node.has("asterisk") => {
                b.define(Kind::Alias, name, node).value(b.place(value, Place::Imported))
            }
            _ => b.import_all(value, node),
        };
    }

    fn define(&self, kind: Kind, name: Node, node: Node) -> Draft<'a> {
        self.b.define(kind, name, node).flag(flags_of(node))
    }

    pub fn declaration(&self, node: Node) -> Option<()> {
        let b = self.b;
        let (name, body) = (node.field("name"), node.field("body"));
        match node.kind() {
            "class_declaration" | "enum_declaration" | "record_declaration" => {
                self.class(self.define(Kind::Class, name, node), node)
            }
            "interface_declaration" | "annotation_type_declaration" => {
                self.class(self.define(Kind::Interface, name, node), node)
            }
            "method_declaration" | "annotation_type_element_declaration" => {
                let is_required = !body.exists() && b.owner_kind() == Some(Kind::Interface);
                self.function(
                    self.define(Kind::Function, name, node).flag_if(is_required, Flags::ABSTRACT),
                    node,
                );
                self.expression(node.field("value"));
            }
            "constructor_declaration" => self.function(self.define(Kind::Constructor, name, node), node),
            "compact_constructor_declaration" => self.statement(body),
            "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
                self.variables(node)
            }
            "enum_constant" => {
                self.define(Kind::Variant, name, node);
                let class = b.derive(Form::OwnType);
                b.construct(node, class, self.all(node.field("arguments")));
                self.anonymous_class(class, body);
            }
            _ => return None,
        }
        self.statements(node.child("modifiers"));
        Some(())
    }

    fn class(&self, class: Draft<'a>, node: Node) {
        let b = self.b;
        class.flag_if(lombok::writes_more(node), Flags::WRAPPED).reach(node.field("body").span()).inside(
            || {
                self.type_parameters(node);
                let interfaces = node.field("interfaces").or(node.child("extends_interfaces")).first();
                let library_base = node.is("enum_declaration").then_some(Expr::PLAIN);
                class.bases(
                    self.all(node.field("superclass"))
                        .into_iter()
                        .chain(self.all(interfaces))
                        .chain(library_base),
                );
                self.all(node.field("permits").first());
                for component in node.field("parameters").children() {
                    let declared = self.expression(component.field("type"));
                    class.flag(Flags::RECORD);
                    b.define(Kind::Field, component.field("name"), component).declared(declared);
                    b.define(Kind::Function, component.field("name"), component)
                        .flag(Flags::IMPLIED)
                        .declared(declared);
                }
                self.statements(node.field("body"));
                // A constructor that calls no other calls its base's without arguments.
                let mut constructors = node.field("body").all("constructor_declaration").peekable();
                let implied = constructors.peek().is_none().then_some(node);
                for caller in constructors
                    .filter(|it| !it.field("body").has("explicit_constructor_invocation"))
                    .chain(implied)
                {
                    b.call(caller.field("name"), b.derive(Form::Super), []);
                }
            },
        );
    }

    pub fn anonymous_class(&self, base: Expr, body: Node) {
        if body.exists() {
            let class = self.b.anonymous(Kind::Class, body);
            class
                .bases([self.b.derive(Form::TypeOf(self.b.instance(base)))])
                .inside(|| self.statements(body));
        }
    }

    fn type_parameters(&self, owner: Node) {
        for parameter in owner.field("type_parameters").children() {
            let draft = self.b.define(Kind::TypeParameter, parameter.child("type_identifier"), parameter);
            draft.bases(self.all(parameter.child("type_bound")));
        }
    }

    pub fn function(&self, function: Draft<'a>, node: Node) {
        let b = self.b;
        let literal = if node.is("lambda_expression") { function.expr() } else { Expr::NONE };
        let list = node.field("parameters");
        let parameters: Vec<_> = if list.is("identifier") {
            vec![list]
        } else {
            list.children().filter(|it| !it.is("receiver_parameter")).collect()
        };
        function.function(|| {
            self.type_parameters(node);
            for (position, parameter) in (0..).zip(parameters) {
                let is_rest = parameter.is("spread_parameter");
                let named = if is_rest { parameter.last() } else { parameter };
                let draft = b
                    .define(Kind::Parameter, named.field("name").or(named), parameter)
                    .flag_if(is_rest, Flags::REST);
                self.statements(parameter.child("modifiers"));
                match parameter.children().find(|it| !it.is("modifiers")) {
                    Some(stated) if is_rest => draft.declared(b.list_of([self.expression(stated)])),
                    Some(_) => draft.declared(self.stated(parameter.field("type"), parameter)),
                    None => draft.value(b.derive(Form::Given(literal, position))),
                };
            }
            function.declared(self.expression(node.field("type")));
            self.all(node.child("throws"));
            match node.field("body") {
                body if matches!(body.kind(), "block" | "constructor_body" | "") => self.statements(body),
                body => b.returned(self.expression(body)),
            }
        });
    }

    /// `NONE` for `var`. Brackets may follow the variable's name.
    pub fn stated(&self, stated: Node, named: Node) -> Expr {
        match stated.text() {
            "var" => Expr::NONE,
            _ if named.has("dimensions") => self.b.list_of([self.expression(stated)]),
            _ => self.expression(stated),
        }
    }

    fn variables(&self, node: Node) {
        let b = self.b;
        for declarator in node.fields("declarator") {
            let name = declarator.field("name");
            let is_local = node.is("local_variable_declaration");
            let variable = if is_local {
                b.local(name, name).extent(node)
            } else {
                self.define(Kind::Field, name, node)
            };
            let declared = self.stated(node.field("type"), declarator);
            variable.declared(declared).value(self.expression(declarator.field("value")));
            if !is_local {
                lombok::define_accessors(b, node, name.text(), declared);
            }
        }
    }
}
