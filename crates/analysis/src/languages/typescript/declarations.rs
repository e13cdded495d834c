use oxc_ast::ast::{self, Declaration, TSModuleDeclarationBody, TSModuleDeclarationName};

use super::functions::Function;
use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Kind};
use crate::span::Span;

impl<'a> Reader<'a> {
    /// `whole` is the statement with its `export`.
    pub fn declaration(&self, node: &Declaration, whole: Span) {
        let b = self.b;
        match node {
            Declaration::VariableDeclaration(it) => self.variables(it, whole),
            Declaration::FunctionDeclaration(it) => _ = self.declared_function(it, whole),
            Declaration::ClassDeclaration(it) => _ = self.declared_class(it, whole),
            Declaration::TSInterfaceDeclaration(it) => _ = self.interface(it, whole),
            Declaration::TSTypeAliasDeclaration(it) => {
                let alias = b.define(Kind::TypeAlias, self.span(&it.id), whole);
                // Without a scope of its own, other files can reach the members of its literals.
                let read = || _ = alias.declared(self.type_of(&it.type_annotation));
                match it.type_parameters.as_deref() {
                    None => read(),
                    generics => _ = alias.inside(|| self.type_parameters(generics)).inside(read),
                }
            }
            Declaration::TSEnumDeclaration(it) => {
                b.define(Kind::Class, self.span(&it.id), whole).inside(|| {
                    for member in &it.body.members {
                        b.define(Kind::Variant, self.unquoted(&member.id), self.span(member));
                        self.optional(member.initializer.as_ref());
                    }
                });
            }
            Declaration::TSModuleDeclaration(it) => _ = self.namespace(it, whole, it.declare),
            Declaration::TSGlobalDeclaration(it) => self.block(&it.body.body),
            Declaration::TSImportEqualsDeclaration(it) => self.import_equals(it, whole),
        }
    }

    pub fn declared_function(&self, node: &ast::Function, whole: Span) -> Draft<'a> {
        self.pass_documentation(whole, self.span(node));
        let function = self.b.define(Kind::Function, self.own_name(node.id.as_ref()), whole);
        function.flag_if(
            node.body.is_some() && (self.is_typed || self.b.is_at_top() && whole != self.span(node)),
            Flags::UNIQUE,
        );
        self.function(function.flag_if(node.body.is_none(), Flags::PROTOTYPE), &Function::declared(node))
    }

    pub fn declared_class(&self, node: &ast::Class, whole: Span) -> Draft<'a> {
        // Decorators may stand before `export`.
        let start = node.decorators.first().map_or(whole.start, |it| self.span(it).start.min(whole.start));
        self.class(
            self.b
                .define(Kind::Class, self.own_name(node.id.as_ref()), Span { start, ..whole })
                .flag(Flags::UNIQUE),
            node,
        )
    }

    pub fn interface(&self, node: &ast::TSInterfaceDeclaration, whole: Span) -> Draft<'a> {
        let interface = self.b.define(Kind::Interface, self.span(&node.id), whole);
        interface.inside(|| {
            self.type_parameters(node.type_parameters.as_deref());
            interface.bases(node.extends.iter().map(|it| self.extended_type(it)));
            self.with_this(Some(interface), || self.signatures(&node.body.body));
        })
    }

    fn namespace(&self, node: &ast::TSModuleDeclaration, whole: Span, is_ambient: bool) -> Draft<'a> {
        let b = self.b;
        let name = match &node.id {
            TSModuleDeclarationName::Identifier(name) => self.span(name),
            TSModuleDeclarationName::StringLiteral(module) => {
                b.inert(self.span(module));
                Span::default()
            }
        };
        b.define(Kind::Namespace, name, whole).inside(|| match &node.body {
            Some(TSModuleDeclarationBody::TSModuleDeclaration(inner)) => {
                self.nested(|| {
                    self.namespace(inner, whole, is_ambient).flag(Flags::EXPORTED);
                    Expr::NONE
                });
            }
            Some(TSModuleDeclarationBody::TSModuleBlock(block)) => {
                for member in b.defined_by(|| self.statements(&block.body)) {
                    member.flag_if(is_ambient, Flags::EXPORTED);
                }
            }
            None => {}
        })
    }

    pub fn type_parameters(&self, list: Option<&ast::TSTypeParameterDeclaration>) {
        list.iter().flat_map(|it| &it.params).for_each(|it| _ = self.type_parameter(it));
    }

    pub fn type_parameter(&self, node: &ast::TSTypeParameter) -> Draft<'a> {
        let parameter = self.b.define(Kind::TypeParameter, self.span(&node.name), self.span(node));
        parameter.bases(node.constraint.iter().map(|it| self.type_of(it)));
        node.default.iter().for_each(|it| _ = self.type_of(it));
        parameter
    }
}
