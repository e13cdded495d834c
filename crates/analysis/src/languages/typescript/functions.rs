use oxc_ast::ast::{self, BindingPattern, Expression};

use super::jsdoc::Tag;
use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Space};
use crate::span::Span;
use crate::words::has_word;

/// What functions, arrows, methods and the types of functions have in common.
pub struct Function<'n, 't> {
    pub span: oxc_span::Span,
    pub name: Option<&'n ast::BindingIdentifier<'t>>,
    pub is_arrow: bool,
    is_async: bool,
    /// It is written as a value, so its place may say what its parameters are.
    is_literal: bool,
    type_parameters: Option<&'n ast::TSTypeParameterDeclaration<'t>>,
    this: Option<&'n ast::TSThisParameter<'t>>,
    parameters: &'n ast::FormalParameters<'t>,
    result: Option<&'n ast::TSTypeAnnotation<'t>>,
    body: Option<&'n ast::FunctionBody<'t>>,
    /// The body of an arrow that has no braces.
    returned: Option<&'n Expression<'t>>,
}

impl<'n, 't> Function<'n, 't> {
    pub fn signature(
        span: oxc_span::Span,
        type_parameters: Option<&'n ast::TSTypeParameterDeclaration<'t>>,
        this: Option<&'n ast::TSThisParameter<'t>>,
        parameters: &'n ast::FormalParameters<'t>,
        result: Option<&'n ast::TSTypeAnnotation<'t>>,
    ) -> Self {
        let (is_arrow, is_async, is_literal) = (false, false, false);
        let (name, body, returned) = (None, None, None);
        Self {
            span,
            name,
            is_arrow,
            is_async,
            is_literal,
            type_parameters,
            this,
            parameters,
            result,
            body,
            returned,
        }
    }

    pub fn declared(it: &'n ast::Function<'t>) -> Self {
        let (generics, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
        let head = Self::signature(it.span, generics, it.this_param.as_deref(), &it.params, result);
        Self { name: it.id.as_ref(), is_async: it.r#async, body: it.body.as_deref(), ..head }
    }

    pub fn literal(node: &'n Expression<'t>) -> Option<Self> {
        match node {
            Expression::FunctionExpression(it) => Some(Self { is_literal: true, ..Self::declared(it) }),
            Expression::ArrowFunctionExpression(it) => Some(Self {
                is_arrow: true,
                is_async: it.r#async,
                is_literal: true,
                body: Some(&it.body),
                returned: it.get_expression(),
                ..Self::signature(
                    it.span,
                    it.type_parameters.as_deref(),
                    None,
                    &it.params,
                    it.return_type.as_deref(),
                )
            }),
            _ => None,
        }
    }

    /// What it gives if it runs to its end.
    pub fn last_result(&self) -> Option<&'n Expression<'t>> {
        match self.body?.statements.last()? {
            ast::Statement::ReturnStatement(it) => it.argument.as_ref(),
            _ => self.returned,
        }
    }
}

impl<'a> Reader<'a> {
    /// Empty if it has none.
    pub fn own_name(&self, name: Option<&ast::BindingIdentifier>) -> Span {
        name.map_or(Span::default(), |it| self.span(it))
    }

    pub fn function_literal(&self, node: &Function) -> Expr {
        let define = || self.b.define(Kind::Function, self.own_name(node.name), self.span(&node.span));
        let read = || self.function(define(), node).get().literal;
        if node.name.is_some() { self.b.block(read) } else { read() }
    }

    /// A function with a `this` of its own.
    pub fn function(&self, function: Draft<'a>, node: &Function) -> Draft<'a> {
        if node.is_arrow {
            return self.method(function, node);
        }
        let (b, name) = (self.b, function.get().name.of(self.b.text));
        let builds_objects = !self.is_typed && name.starts_with(char::is_uppercase);
        let holder = builds_objects.then(|| {
            let class = b.name(b.implied(name), Space::Value);
            b.anonymous(Kind::Extension, self.span(&node.span)).declared(class)
        });
        self.with_this(holder, || self.method(function, node))
    }

    pub fn with_this<T>(&self, holder: Option<Draft<'a>>, read: impl FnOnce() -> T) -> T {
        let outer = self.this.replace(holder);
        let result = read();
        self.this.set(outer);
        result
    }

    pub fn method(&self, function: Draft<'a>, node: &Function) -> Draft<'a> {
        let b = self.b;
        let tags = self.tags_of(self.span(&node.span));
        let literal = if node.is_literal { function.get().literal.or(function.expr()) } else { Expr::NONE };
        function.flag_if(node.is_async, Flags::ASYNC).flag_if(!self.is_typed, Flags::LENIENT);
        let outer = self.function_scope.replace(function.scope());
        function.function(|| {
            // In `a.load = function run() {}`, the body can still call `run`.
            if let Some(own) = node.name.filter(|&it| node.is_literal && self.span(it) != function.get().name)
            {
                b.define(Kind::Variable, b.implied(&own.name), self.span(own)).value(function.expr());
            }
            self.type_parameters(node.type_parameters);
            self.parameters(node.parameters, literal, &tags);
            self.annotation(node.this.and_then(|it| it.type_annotation.as_deref()));
            function.declared(self.annotation(node.result).or(self.documented_result(&tags)));
            match (node.returned, node.body) {
                (Some(value), _) => b.returned(self.expression(value)),
                (_, Some(body)) => {
                    body.directives.iter().for_each(|it| _ = b.string(self.span(&it.expression)));
                    self.statements(&body.statements);
                }
                (None, None) => {}
            }
        });
        self.function_scope.set(outer);
        let takes_any = !self.is_typed && node.body.is_some_and(|it| has_word(self.text(it), "arguments"));
        function.flag_if(takes_any, Flags::WRAPPED)
    }

    fn parameters(&self, list: &ast::FormalParameters, literal: Expr, tags: &[Tag]) {
        let b = self.b;
        let given = |position: usize| match literal {
            Expr::NONE => Expr::UNKNOWN,
            _ => b.derive(Form::Given(literal, position as u32)),
        };
        for (position, node) in list.items.iter().enumerate() {
            self.parameter(node, given(position), tags);
        }
        if let Some(node) = &list.rest {
            self.decorators(&node.decorators);
            self.with_parameter(&node.rest.argument, self.span(&**node), |rest| {
                let declared = self.annotation(node.type_annotation.as_deref());
                rest.flag(Flags::REST).declared(declared);
                if !declared.exists() {
                    rest.value(b.list_of([given(list.items.len())]));
                }
            });
        }
    }

    fn parameter(&self, node: &ast::FormalParameter, given: Expr, tags: &[Tag]) {
        let (b, span) = (self.b, self.span(node));
        let (documented, is_documented_as_optional) =
            self.documented_parameter(tags, self.text(&node.pattern));
        self.decorators(&node.decorators);
        self.with_parameter(&node.pattern, span, |parameter| {
            let declared = self.annotation(node.type_annotation.as_deref()).or(documented);
            let default = self.optional(node.initializer.as_deref());
            parameter.declared(declared).value(default);
            parameter
                .flag_if(is_documented_as_optional || default.exists() || node.optional, Flags::OPTIONAL);
            if !declared.exists() {
                parameter.value(
                    b.derive(Form::Either(b.list([default, given].into_iter().filter(|it| it.exists())))),
                );
            }
            if let Some(class) = self.this.get().filter(|_| node.has_modifier()) {
                let name = self.span(&node.pattern);
                b.in_scope(class.scope(), || {
                    b.define(Kind::Field, name, span).declared(declared).value(default)
                });
            }
        });
    }

    /// Defines a parameter, and after `describe` the names in its pattern.
    fn with_parameter(&self, pattern: &BindingPattern, span: Span, describe: impl FnOnce(Draft<'a>)) {
        let name =
            self.own_name(pattern.get_binding_identifier().filter(|_| pattern.is_binding_identifier()));
        let parameter = self.b.define(Kind::Parameter, name, span);
        describe(parameter);
        if name.is_empty() {
            self.bind(pattern, parameter.expr(), span);
        }
    }

    pub fn decorators(&self, list: &[ast::Decorator]) {
        list.iter().for_each(|it| _ = self.expression(&it.expression));
    }
}
