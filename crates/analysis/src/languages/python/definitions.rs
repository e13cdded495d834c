use ruff_python_ast::{self as ast, AnyParameterRef, ArgOrKeyword, Expr as Node};

use super::reader::{Reader, is_of_typing, keyword_value, last_name, quoted, span_of_block, subscripts};
use super::syntax::span;
use crate::outline::{Draft, Expr, Flags, Form, Kind};
use crate::span::Span;
use crate::words::{has_word, is_among, words};

/// They leave a function's parameters as they are.
const TRANSPARENT_DECORATORS: &str = "override final cache lru_cache wraps contextmanager asynccontextmanager deprecated total_ordering runtime_checkable implementer";
const TEST_MARKS: &str = "mark patch skip skipIf skipUnless expectedFailure";

fn flags_of(decorator: &Node) -> Flags {
    let is_true = |value: &Node| value.as_boolean_literal_expr().is_some_and(|it| it.value);
    match last_name(decorator) {
        "staticmethod" | "classmethod" => Flags::STATIC,
        "abstractmethod" => Flags::ABSTRACT,
        "overload" => Flags::PROTOTYPE,
        "override" => Flags::OVERRIDE,
        "setter" | "deleter" => Flags::SETTER,
        "fixture" if keyword_value(decorator, "autouse").is_some_and(is_true) => {
            Flags::INJECTED | Flags::AMBIENT
        }
        "fixture" => Flags::INJECTED,
        "dataclass" | "define" | "frozen" => Flags::RECORD,
        name if name.ends_with("property") => Flags::GETTER,
        name if is_among(TRANSPARENT_DECORATORS, name) => Flags::empty(),
        _ => Flags::WRAPPED,
    }
}

impl Reader<'_> {
    fn decorators(&self, decorators: &[ast::Decorator]) -> Flags {
        for decorator in decorators {
            self.b.call(span(decorator), self.expression(&decorator.expression), [Expr::UNKNOWN]);
        }
        decorators.iter().map(|it| flags_of(&it.expression)).collect()
    }

    /// Whether a statement of a module or a class is under no condition.
    fn always_runs(&self, statement: Span) -> bool {
        let indentation = |at: u32| self.b.text[..at as usize].rsplit('\n').next().unwrap_or_default().len();
        match self.b.owner_kind() {
            None => indentation(statement.start) == 0,
            kind => {
                kind == Some(Kind::Class)
                    && indentation(statement.start) == indentation(self.class_body_start.get())
            }
        }
    }

    /// asyncio and Twisted have ordinary classes of that name.
    fn is_typings_protocol(&self, base: &Node) -> bool {
        let named = base.as_subscript_expr().map_or(base, |it| &it.value);
        last_name(named) == "Protocol"
            && match named {
                Node::Attribute(it) => is_of_typing(last_name(&it.value)),
                _ => !self.imports_other_protocol.get(),
            }
    }

    /// Its methods are written without `self`. By custom its name has an `I` in front.
    fn is_zope_interface(&self, class: Draft) -> bool {
        let name = class.get().name.of(self.b.text).trim_start_matches('_');
        name.strip_prefix('I').is_some_and(|it| it.starts_with(char::is_uppercase))
            && self.b.text.contains("zope")
    }

    pub fn class(&self, node: &ast::StmtClassDef) {
        let (b, flags) = (self.b, self.decorators(&node.decorator_list));
        let listed = node.arguments.as_deref();
        let has_base = |names| node.bases().iter().any(|base| is_among(names, last_name(base)));
        let lists = |word| listed.is_some_and(|it| self.text(it).contains(word));
        let class = b.define(Kind::Class, span(&node.name), span(node)).flag(flags);
        class.flag_if(has_base("NamedTuple TypedDict BaseModel"), Flags::RECORD);
        class.flag_if(node.decorator_list.is_empty() && self.always_runs(span(node)), Flags::HIDING);
        let is_protocol = node.bases().iter().any(|it| self.is_typings_protocol(it));
        class.flag_if(is_protocol || has_base("ABC") || lists("ABCMeta"), Flags::ABSTRACT);
        class.flag_if(
            listed.is_some_and(|it| it.find_keyword("total").is_some()) || lists("BaseModel"),
            Flags::LENIENT,
        );
        let is_enum =
            node.bases().iter().map(last_name).any(|it| it.ends_with("Enum") || it.ends_with("Flag"));
        let outer = (self.is_in_enum.replace(is_enum), self.outer_names.take());
        let outer_start = self.class_body_start.replace(span_of_block(&node.body).start);
        class.inside(|| self.type_parameters(node.type_params.as_deref()));
        let base = |argument: ArgOrKeyword| {
            let read = self.argument(&argument);
            let ArgOrKeyword::Arg(base) = argument else { return Expr::NONE };
            if !is_among("object ABC Generic", last_name(base)) && !self.is_typings_protocol(base) {
                return read;
            }
            for parameter in base.as_subscript_expr().map(subscripts).unwrap_or_default() {
                class.inside(|| {
                    _ = b.define(Kind::TypeParameter, b.implied(self.text(parameter)), span(parameter))
                });
            }
            Expr::NONE
        };
        class.bases(listed.into_iter().flat_map(ast::Arguments::iter_source_order).map(base)).inside(|| {
            for member in b.defined_by(|| self.block(&node.body)).into_iter().filter(|_| is_protocol) {
                let text = member.get().extent.of(b.text);
                member.flag_if(
                    text.ends_with("...") || text.ends_with("pass") || !text.contains(['=', '\n']),
                    Flags::ABSTRACT,
                );
            }
        });
        if is_protocol {
            class.kind(Kind::Interface);
        }
        self.class_body_start.set(outer_start);
        self.is_in_enum.set(outer.0);
        self.outer_names.replace(outer.1);
    }

    pub fn type_parameters(&self, list: Option<&ast::TypeParams>) {
        for parameter in list.into_iter().flatten() {
            let bound = parameter.as_type_var().and_then(|it| it.bound.as_deref());
            self.b
                .define(Kind::TypeParameter, span(parameter.name()), span(parameter))
                .bases([self.annotation(bound)]);
            self.annotation(parameter.default());
        }
    }

    pub fn function(&self, node: &ast::StmtFunctionDef) {
        let (b, name, flags) = (self.b, node.name.as_str(), self.decorators(&node.decorator_list));
        let decorators = |wanted| {
            node.decorator_list.iter().map(|it| &it.expression).filter(move |it| last_name(it) == wanted)
        };
        let has_decorator = |wanted| decorators(wanted).next().is_some();
        let class = b.enclosing().first().copied().filter(|_| b.owner_kind() == Some(Kind::Class));
        let kind = if class.is_some() && name == "__init__" { Kind::Constructor } else { Kind::Function };
        let function =
            b.define(kind, span(&node.name), span(node)).flag(flags).flag_if(node.is_async, Flags::ASYNC);
        function.flag_if(name.starts_with("test"), Flags::TEST);
        // A runner finds a test by its name alone, so what marks or patches one has not registered it.
        let is_marked_test = name.starts_with("test")
            && node.decorator_list.iter().all(|it| {
                words(self.text(it).split('(').next().unwrap_or_default()).any(|it| is_among(TEST_MARKS, it))
            });
        function.flag_if(
            (is_marked_test || flags.difference(Flags::STATIC).is_empty()) && self.always_runs(span(node)),
            Flags::HIDING,
        );
        let calls_base = || span_of_block(&node.body).of(b.text).contains(&format!("super().{name}("));
        function.flag_if(class.is_some() && calls_base(), Flags::OVERRIDE);

        let first = node.parameters.posonlyargs.iter().chain(&node.parameters.args).next();
        let receiver = class.zip(first).filter(|(class, first)| {
            !has_decorator("staticmethod")
                && (is_among("self cls", first.name()) || !self.is_zope_interface(*class))
        });
        let outer = (self.receiver.get(), self.outer_names.take());
        if class.is_some() {
            self.receiver.set(receiver.map(|(class, first)| (span(first.name()), class)));
        }
        let is_injected = |parameter: &str| {
            let names = decorators("parametrize")
                .filter_map(|it| it.as_call_expr()?.arguments.iter_source_order().next());
            function.get().is(Flags::TEST | Flags::INJECTED)
                && !names.into_iter().any(|it| has_word(self.text(it.value()), parameter))
        };
        let is_of_class = has_decorator("classmethod") || is_among("__new__ __init_subclass__", name);
        let object = receiver.map(|_| if is_of_class { Form::OwnType } else { Form::This });
        let signature = || {
            self.type_parameters(node.type_params.as_deref());
            self.parameters(&node.parameters, function, object, &is_injected);
            function.declared(self.annotation(node.returns.as_deref()));
        };
        // Annotations and defaults see the scope around the function, unless it has type parameters.
        if node.type_params.is_some() {
            _ = function.inside(signature)
        } else {
            signature()
        }
        function.function(|| self.block(&node.body));
        self.receiver.set(outer.0);
        self.outer_names.replace(outer.1);

        if let Some(given) = decorators("fixture").find_map(|it| quoted(keyword_value(it, "name")?)) {
            let made = function.get();
            b.define(Kind::Function, given, span(node))
                .flag(made.flags)
                .declared(made.declared)
                .value(made.value);
        }
    }

    /// `object` is what the first parameter stands for, in a method.
    pub fn parameters(
        &self,
        list: &ast::Parameters,
        function: Draft,
        object: Option<Form>,
        is_injected: &dyn Fn(&str) -> bool,
    ) {
        let (b, positional) = (self.b, list.posonlyargs.len() + list.args.len());
        for (position, parameter) in list.iter().enumerate() {
            let (name, stated) = (parameter.name(), self.annotation(parameter.annotation()));
            let default = self.optional(parameter.default());
            let (flags, declared) = match parameter {
                AnyParameterRef::NonVariadic(_) if position < list.posonlyargs.len() => {
                    (Flags::POSITIONAL_ONLY, stated)
                }
                AnyParameterRef::NonVariadic(_) if position < positional => (Flags::empty(), stated),
                AnyParameterRef::NonVariadic(_) => (Flags::KEYWORD_ONLY, stated),
                _ if position == positional && list.vararg.is_some() => (Flags::REST, b.list_of([stated])),
                _ => (Flags::REST | Flags::KEYWORD_ONLY, b.derive(Form::Map(Expr::PLAIN, stated))),
            };
            function.inside(|| {
                let draft = b.define(Kind::Parameter, span(name), span(parameter));
                draft.flag(flags).flag_if(default.exists(), Flags::OPTIONAL);
                match object.filter(|_| position == 0) {
                    Some(object) => draft.flag(Flags::RECEIVER).value(b.derive(object)),
                    None if !default.exists() && is_injected(name) => {
                        draft.declared(declared).value(b.add(Form::Injected, span(name)))
                    }
                    None => draft.declared(declared).value(b.either([default, Expr::UNKNOWN])),
                };
            });
        }
    }
}
