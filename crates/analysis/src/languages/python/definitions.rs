use super::reader::{Reader, keyword_value, last_name};
use crate::outline::{Draft, Expr, Flags, Form, Kind};
use crate::tree::Node;
use crate::words::is_among;

/// They leave a function's parameters as they are.
const TRANSPARENT_DECORATORS: &str = "override final cache lru_cache wraps contextmanager asynccontextmanager deprecated total_ordering runtime_checkable";

fn flags_of(decorator: Node) -> Flags {
    match last_name(decorator) {
        "staticmethod" | "classmethod" => Flags::STATIC,
        "abstractmethod" => Flags::ABSTRACT,
        "overload" => Flags::PROTOTYPE,
        "override" => Flags::OVERRIDE,
        "setter" | "deleter" => Flags::SETTER,
        "fixture" if keyword_value(decorator.first().field("arguments"), "autouse").is("true") => {
            Flags::INJECTED | Flags::AMBIENT
        }
        "fixture" => Flags::INJECTED,
        "dataclass" | "define" | "frozen" => Flags::RECORD,
        name if name.ends_with("property") => Flags::GETTER,
        name if is_among(TRANSPARENT_DECORATORS, name) => Flags::empty(),
        _ => Flags::WRAPPED,
    }
}

impl<'a> Reader<'a> {
    /// `whole` has the decorators.
    pub fn definition(&self, node: Node, whole: Node) {
        let decorators = whole.all("decorator");
        for decorator in decorators.clone() {
            self.b.call(decorator, self.expression(decorator.first()), [Expr::UNKNOWN]);
        }
        let flags = decorators.map(flags_of).fold(Flags::empty(), Flags::union);
        match node.kind() {
            "class_definition" => self.class(node, whole, flags),
            "function_definition" => self.function(node, whole, flags),
            _ => {}
        }
    }

    fn class(&self, node: Node, whole: Node, flags: Flags) {
        let b = self.b;
        let listed = node.field("superclasses");
        let has_base = |names| listed.children().any(|base| is_among(names, last_name(base)));
        let class = b.define(Kind::Class, node.field("name"), whole).flag(flags);
        class.flag_if(has_base("NamedTuple TypedDict BaseModel"), Flags::RECORD);
        class.flag_if(has_base("ABC Protocol") || listed.text().contains("ABCMeta"), Flags::ABSTRACT);
        class.flag_if(
            keyword_value(listed, "total").exists() || listed.text().contains("BaseModel"),
            Flags::LENIENT,
        );
        let is_enum = listed.children().map(last_name).any(|it| it.ends_with("Enum") || it.ends_with("Flag"));
        let outer = (self.is_in_enum.replace(is_enum), self.outer_names.take());
        class.inside(|| self.type_parameters(node.field("type_parameters")));
        let base = |base: Node| {
            if !is_among("object ABC Generic Protocol", last_name(base)) {
                let read = self.expression(base);
                return if base.is("keyword_argument") { Expr::NONE } else { read };
            }
            self.expression(base);
            for parameter in base.fields("subscript") {
                class.inside(|| _ = b.define(Kind::TypeParameter, b.implied(parameter.text()), parameter));
            }
            Expr::NONE
        };
        class.bases(listed.children().map(base)).inside(|| {
            for member in
                b.defined_by(|| self.block(node.field("body"))).into_iter().filter(|_| has_base("Protocol"))
            {
                let text = member.get().extent.of(b.text);
                member.flag_if(
                    text.ends_with("...") || text.ends_with("pass") || !text.contains(['=', '\n']),
                    Flags::ABSTRACT,
                );
            }
        });
        if has_base("Protocol") {
            class.kind(Kind::Interface);
        }
        self.is_in_enum.set(outer.0);
        self.outer_names.replace(outer.1);
    }

    pub fn type_parameters(&self, list: Node) {
        for parameter in list.children().map(Node::first) {
            let name = parameter.descendants().find(|it| it.is("identifier")).unwrap_or(parameter);
            self.b.define(Kind::TypeParameter, name, parameter).bases([self.annotation(parameter.nth(1))]);
        }
    }

    fn function(&self, node: Node, whole: Node, flags: Flags) {
        let b = self.b;
        let (name, body) = (node.field("name"), node.field("body"));
        let decorator = |wanted| whole.all("decorator").find(|it| last_name(*it) == wanted);
        let class = b.enclosing().first().copied().filter(|_| b.owner_kind() == Some(Kind::Class));
        let kind =
            if class.is_some() && name.text() == "__init__" { Kind::Constructor } else { Kind::Function };
        let function = b.define(kind, name, whole).flag(flags).flag_if(node.has("async"), Flags::ASYNC);
        function.flag_if(name.text().starts_with("test"), Flags::TEST);
        function.flag_if(
            class.is_some() && body.text().contains(&format!("super().{}(", name.text())),
            Flags::OVERRIDE,
        );

        let parameters = node.field("parameters");
        let receiver = class
            .filter(|_| decorator("staticmethod").is_none() && !parameters.first().kind().contains("splat"));
        let outer = (self.receiver.get(), self.outer_names.take());
        if class.is_some() {
            let first = parameters.first();
            self.receiver.set(receiver.map(|class| (first.first().or(first).span(), class)));
        }
        let is_injected = |parameter: Node| {
            let is_listed = |it: Node| {
                last_name(it) == "parametrize"
                    && crate::words::has_word(it.first().field("arguments").first().text(), parameter.text())
            };
            function.get().is(Flags::TEST | Flags::INJECTED) && !whole.all("decorator").any(is_listed)
        };
        let is_of_class =
            decorator("classmethod").is_some() || is_among("__new__ __init_subclass__", name.text());
        let object = receiver.map(|_| if is_of_class { Form::OwnType } else { Form::This });
        // Annotations and defaults see the scope around the function, unless it has type parameters.
        let generics = node.field("type_parameters");
        let signature = || {
            self.type_parameters(generics);
            self.parameters(parameters, function, object, &is_injected);
            function.declared(self.annotation(node.field("return_type")));
        };
        if generics.exists() {
            _ = function.inside(signature)
        } else {
            signature()
        }
        function.function(|| self.block(body));
        self.receiver.set(outer.0);
        self.outer_names.replace(outer.1);

        let given = decorator("fixture")
            .map(|it| keyword_value(it.first().field("arguments"), "name").child("string_content"));
        if let Some(given) = given.filter(|it| it.exists()) {
            let made = function.get();
            b.define(Kind::Function, given, whole).flag(made.flags).declared(made.declared).value(made.value);
        }
    }

    pub fn parameters(
        &self,
        list: Node,
        function: Draft,
        object: Option<Form>,
        is_injected: &dyn Fn(Node) -> bool,
    ) {
        let b = self.b;
        let mut later = Flags::empty();
        for (position, parameter) in list.children().enumerate() {
            let pattern = match parameter.kind() {
                "typed_parameter" => parameter.first(),
                _ => parameter.field("name").or(parameter),
            };
            let (name, stated) = (pattern.first().or(pattern), self.annotation(parameter.field("type")));
            let default = self.expression(parameter.field("value"));
            let (flags, declared) = match pattern.kind() {
                "identifier" => (later, stated),
                "list_splat_pattern" => (Flags::REST, b.list_of([stated])),
                "dictionary_splat_pattern" => {
                    (Flags::REST | Flags::KEYWORD_ONLY, b.derive(Form::Map(Expr::PLAIN, stated)))
                }
                kind => {
                    later = if kind == "keyword_separator" { Flags::KEYWORD_ONLY } else { later };
                    continue;
                }
            };
            if flags.contains(Flags::REST) {
                later = Flags::KEYWORD_ONLY;
            }
            function.inside(|| {
                let draft = b
                    .define(Kind::Parameter, name, parameter)
                    .flag(flags)
                    .flag_if(default.exists(), Flags::OPTIONAL);
                match object.filter(|_| position == 0) {
                    Some(object) => draft.flag(Flags::RECEIVER).value(b.derive(object)),
                    None if !default.exists() && is_injected(name) => {
                        draft.declared(declared).value(b.add(Form::Injected, name))
                    }
                    None => draft.declared(declared).value(b.either([default, Expr::UNKNOWN])),
                };
            });
        }
    }
}
