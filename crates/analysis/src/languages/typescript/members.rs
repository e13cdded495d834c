//! Classes, and the members of interfaces and of the literals of types.

use oxc_ast::ast::{
    self, ClassElement, Expression, MethodDefinitionKind, TSAccessibility, TSMethodSignatureKind, TSSignature,
};

use super::functions::Function;
use super::reader::Reader;
use crate::outline::{Draft, Flags, Kind};
use crate::span::Span;

impl<'a> Reader<'a> {
    pub fn class(&self, class: Draft<'a>, node: &ast::Class) -> Draft<'a> {
        self.decorators(&node.decorators);
        class.flag_if(node.r#abstract, Flags::ABSTRACT).inside(|| {
            self.type_parameters(node.type_parameters.as_deref());
            let base =
                self.applied(self.optional(node.super_class.as_ref()), node.super_type_arguments.as_deref());
            let implemented = (node.implements.iter())
                .map(|it| self.applied(self.type_name(&it.expression), it.type_arguments.as_deref()));
            class.bases(std::iter::once(base).chain(implemented));
            self.with_this(Some(class), || node.body.body.iter().for_each(|it| self.class_member(it)));
        })
    }

    fn class_member(&self, node: &ClassElement) {
        let define = |key, decorators, is_optional, is_override| {
            self.decorators(decorators);
            (self.b.define(Kind::Field, self.key(key, node.computed()), self.span(node)))
                .flag_if(node.is_abstract(), Flags::ABSTRACT)
                .flag_if(node.r#static(), Flags::STATIC)
                .flag_if(node.accessibility() == Some(TSAccessibility::Private), Flags::PRIVATE)
                .flag_if(is_optional, Flags::OPTIONAL)
                .flag_if(is_override, Flags::OVERRIDE)
        };
        match node {
            ClassElement::MethodDefinition(it) => {
                let method = define(&it.key, &it.decorators, it.optional, it.r#override)
                    .kind(if it.kind.is_constructor() { Kind::Constructor } else { Kind::Function })
                    .flag_if(it.kind == MethodDefinitionKind::Get, Flags::GETTER)
                    .flag_if(it.kind == MethodDefinitionKind::Set, Flags::SETTER)
                    .flag_if(it.value.body.is_none() && !node.is_abstract(), Flags::PROTOTYPE);
                method.flag_if(it.value.body.is_some(), Flags::UNIQUE);
                self.pass_documentation(self.span(node), self.span(&*it.value));
                self.method(method, &Function::declared(&it.value));
            }
            ClassElement::PropertyDefinition(it) => {
                let field = define(&it.key, &it.decorators, it.optional, it.r#override);
                self.field(field, it.type_annotation.as_deref(), it.value.as_ref());
            }
            ClassElement::AccessorProperty(it) => {
                let field = define(&it.key, &it.decorators, false, it.r#override);
                self.field(field, it.type_annotation.as_deref(), it.value.as_ref());
            }
            ClassElement::StaticBlock(it) => self.block(&it.body),
            ClassElement::TSIndexSignature(it) => self.index_signature(it),
        }
    }

    fn field(&self, field: Draft<'a>, stated: Option<&ast::TSTypeAnnotation>, value: Option<&Expression>) {
        let span = field.get().extent;
        value.iter().for_each(|&it| self.pass_documentation(span, self.span(it)));
        match value.and_then(Function::literal).filter(|_| stated.is_none()) {
            Some(function) => self.method(field.kind(Kind::Function), &function),
            None => field
                .declared(self.annotation(stated).or(self.documented_type(span)))
                .value(self.optional(value)),
        };
    }

    pub fn signatures(&self, members: &[TSSignature]) {
        members.iter().for_each(|it| self.signature(it));
    }

    fn signature(&self, node: &TSSignature) {
        let (b, span) = (self.b, self.span(node));
        let define = |kind, name: Span, is_optional| {
            b.define(kind, name, span).flag(if is_optional { Flags::OPTIONAL } else { Flags::ABSTRACT })
        };
        let call = |head| _ = self.method(define(Kind::Function, b.implied("()"), false), &head);
        match node {
            TSSignature::TSPropertySignature(it) => {
                let field = define(Kind::Field, self.key(&it.key, it.computed), it.optional);
                field.declared(self.annotation(it.type_annotation.as_deref()));
            }
            TSSignature::TSMethodSignature(it) => {
                let method = define(Kind::Function, self.key(&it.key, it.computed), it.optional)
                    .flag_if(it.kind == TSMethodSignatureKind::Get, Flags::GETTER)
                    .flag_if(it.kind == TSMethodSignatureKind::Set, Flags::SETTER);
                let (generics, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
                self.method(
                    method,
                    &Function::signature(it.span, generics, it.this_param.as_deref(), &it.params, result),
                );
            }
            TSSignature::TSCallSignatureDeclaration(it) => {
                let (generics, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
                call(Function::signature(it.span, generics, it.this_param.as_deref(), &it.params, result));
            }
            TSSignature::TSConstructSignatureDeclaration(it) => {
                let (generics, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
                call(Function::signature(it.span, generics, None, &it.params, result));
            }
            TSSignature::TSIndexSignature(it) => self.index_signature(it),
        }
    }

    fn index_signature(&self, node: &ast::TSIndexSignature) {
        let index = self.any_member(self.span(node));
        index.inside(|| {
            for key in &node.parameters {
                let span = self.span(key);
                self.b.inert(Span { end: span.start + key.name.len() as u32, ..span });
                self.annotation(Some(&key.type_annotation));
            }
            index.declared(self.annotation(Some(&node.type_annotation)));
        });
    }

    pub fn mapped_members(&self, node: &ast::TSMappedType) {
        let index = self.any_member(self.span(node));
        index.inside(|| {
            self.b.define(Kind::TypeParameter, self.span(&node.key), self.span(node));
            self.type_of(&node.constraint);
            node.name_type.iter().for_each(|it| _ = self.type_of(it));
            node.type_annotation.iter().for_each(|it| _ = index.declared(self.type_of(it)));
        });
    }

    /// What answers for the members that its owner does not name.
    fn any_member(&self, span: Span) -> Draft<'a> {
        self.b.define(Kind::Function, self.b.implied("[]"), span).flag(Flags::WRAPPED)
    }
}
