use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Space};
use crate::tree::Node;

impl<'a> Reader<'a> {
    pub fn define(&self, kind: Kind, name: Node, whole: Node) -> Draft<'a> {
        self.b
            .define(kind, name, whole)
            .flag_if(self.b.is_at_top() && name.text() != "init", Flags::UNIQUE)
            .flag_if(self.is_conditional, Flags::CONDITIONAL)
            .flag_if(!name.text().starts_with(char::is_uppercase), Flags::PRIVATE)
    }

    pub fn import(&self, node: Node) {
        let b = self.b;
        let (path, name) = (node.field("path").first(), node.field("name"));
        b.inert(path);
        let module = b.add(Form::Module, path);
        if name.is("dot") {
            b.import_all(module, node);
        } else if name.exists() {
            b.define(Kind::Alias, name, node).value(module);
        } else {
            // A last part such as `v2` is the package's name, or else its version.
            let is_version = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
            let parts = path.text().rsplit('/');
            for part in parts.clone().take(1 + parts.take(1).filter(|it| is_version(it)).count()) {
                let name = part.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(part);
                b.define(Kind::Alias, b.implied(name), node).value(module);
            }
        }
    }

    pub fn named_type(&self, node: Node) {
        let whole = if node.parent().nth(1).exists() { node } else { node.parent() };
        let (defined, underlying) = (self.define(Kind::Class, node.field("name"), whole), node.field("type"));
        if node.is("type_alias") {
            defined.kind(Kind::TypeAlias).declared(self.expression(underlying));
            return;
        }
        defined.inside(|| self.type_parameters(node));
        match underlying.kind() {
            "struct_type" | "interface_type" => self.members(defined, underlying),
            _ => defined.inside(|| _ = defined.bases([self.expression(underlying)])),
        };
    }

    pub fn members(&self, owner: Draft<'a>, node: Node) -> Draft<'a> {
        if node.is("interface_type") {
            return owner.kind(Kind::Interface).inside(|| {
                for method in node.all("method_elem") {
                    self.function(
                        self.define(Kind::Function, method.field("name"), method).flag(Flags::ABSTRACT),
                        method,
                    );
                }
                owner.bases(node.all("type_elem").map(|it| self.expression(it)));
            });
        }
        owner.flag(Flags::RECORD).inside(|| {
            for field in node.first().all("field_declaration") {
                let (stated, mut names) = (field.field("type"), field.fields("name").peekable());
                let is_embedded = names.peek().is_none();
                let fields: Vec<_> = names.map(|name| self.define(Kind::Field, name, field)).collect();
                let declared = self.expression(stated);
                fields.into_iter().for_each(|it| _ = it.declared(declared));
                if is_embedded {
                    let head = stated.field("type").or(stated);
                    self.define(Kind::Field, head.field("name").or(head), field)
                        .flag(Flags::EMBEDDED | Flags::IMPLIED)
                        .declared(declared);
                }
                self.b.string(field.field("tag"));
            }
        })
    }

    fn type_parameters(&self, owner: Node) {
        for group in owner.field("type_parameters").children() {
            let names: Vec<_> =
                group.fields("name").map(|name| self.b.define(Kind::TypeParameter, name, group)).collect();
            let bound = self.expression(group.field("type"));
            names.into_iter().for_each(|it| _ = it.bases([bound]));
        }
    }

    pub fn method(&self, node: Node) {
        let b = self.b;
        let receiver = node.field("receiver").first();
        let stated = receiver.field("type");
        let stated = if stated.is("pointer_type") { stated.first() } else { stated };
        let extension = b.anonymous(Kind::Extension, node);
        extension.inside(|| {
            let generics = stated
                .field("type_arguments")
                .children()
                .map(|it| b.define(Kind::TypeParameter, it, it).expr());
            let (class, generics) =
                (b.name(stated.field("type").or(stated), Space::Type), generics.collect::<Vec<_>>());
            extension.declared(if generics.is_empty() { class } else { b.apply(class, generics) });
            let method = self.define(Kind::Function, node.field("name"), node);
            method.inside(|| {
                _ = b
                    .define(Kind::Parameter, receiver.field("name"), receiver)
                    .flag(Flags::RECEIVER)
                    .value(b.derive(Form::This))
            });
            self.function(method, node);
        });
    }

    pub fn function(&self, function: Draft<'a>, node: Node) -> Draft<'a> {
        let (result, body) = (node.field("result"), node.field("body"));
        function.function(|| {
            self.type_parameters(node);
            self.parameters(node.field("parameters"), Kind::Parameter, body);
            function.declared(match result.kind() {
                "" => self.b.tuple([]),
                "parameter_list" => match self.parameters(result, Kind::Variable, body)[..] {
                    [only] => only,
                    ref several => self.b.tuple(several.iter().copied()),
                },
                _ => self.expression(result),
            });
            self.statements(body);
        })
    }

    /// Gives their types.
    fn parameters(&self, list: Node, kind: Kind, body: Node) -> Vec<Expr> {
        let mut types = Vec::new();
        for group in list.children() {
            let is_rest = group.is("variadic_parameter_declaration");
            let stated = self.expression(group.field("type"));
            let declared = if is_rest { self.b.list_of([stated]) } else { stated };
            for name in
                group.fields("name").chain(Some(group.absent()).filter(|_| !group.field("name").exists()))
            {
                self.b
                    .define(kind, name, group)
                    .declared(declared)
                    .flag_if(is_rest, Flags::REST)
                    .starts_at(if body.exists() { body.span().start } else { u32::MAX });
                types.push(declared);
            }
        }
        types
    }
}
