//! Imports and exports, of ECMAScript and of CommonJS.

use oxc_ast::ast::{
    self, ExportDefaultDeclarationKind, Expression, ImportDeclarationSpecifier, ModuleDeclaration,
    TSModuleReference,
};
use oxc_span::GetSpan;

use super::functions::Function;
use super::objects::Purpose;
use super::reader::Reader;
use crate::outline::{DEFAULT, Draft, Expr, Flags, Form, Kind, Place, ScopeId, Space, WHOLE};
use crate::span::Span;
use crate::words::occurrences;

const EXPORT: Flags = Flags::EXPORTED.union(Flags::UNBOUND);

impl<'a> Reader<'a> {
    pub fn module(&self, quoted: &impl GetSpan) -> Expr {
        self.b.inert(self.span(quoted));
        match self.unquoted(quoted) {
            name if name.is_empty() => Expr::UNKNOWN,
            name => self.b.add(Form::Module, name),
        }
    }

    pub fn module_named_by(&self, name: &Expression) -> Expr {
        if self.quoted(name).is_some() {
            return self.module(name);
        }
        self.expression(name);
        Expr::UNKNOWN
    }

    /// The keys of the object that a mock's factory gives. Like strings, they name exports that need not exist.
    pub fn mocked_exports(&self, module: Expr, factory: &Expression) {
        let made =
            Function::literal(factory).and_then(|it| it.last_result()).map(Expression::without_parentheses);
        let Some(Expression::ObjectExpression(object)) = made else { return };
        for part in object
            .properties
            .iter()
            .filter_map(|it| it.as_property())
            .filter(|it| !it.computed && !it.shorthand)
        {
            let name = self.unquoted(&part.key);
            self.b.string(name);
            self.b.member(module, name, Space::Any);
        }
    }

    pub fn is_exports(&self, code: &str) -> bool {
        code == "module.exports" || (code == "exports" && !self.has_export_statement)
    }

    pub fn own_module(&self) -> Expr {
        self.b.derive(Form::Module)
    }

    fn imported(&self, module: Expr, name: Span) -> Expr {
        self.b.place(self.b.member(module, name, Space::Any), Place::Imported)
    }

    pub fn import_or_export(&self, node: &ModuleDeclaration) {
        let (b, whole) = (self.b, self.span(node));
        node.with_clause().iter().for_each(|&it| _ = b.inert(self.span(it)));
        match node {
            // In TypeScript an import may be of a type alone, beside a value of its name.
            ModuleDeclaration::ImportDeclaration(it) => self.import(it, whole, !self.is_typed),
            ModuleDeclaration::ExportNamedDeclaration(it) => self.named_exports(it, whole),
            ModuleDeclaration::ExportDefaultDeclaration(it) => self.default_export(&it.declaration, whole),
            ModuleDeclaration::ExportAllDeclaration(it) => {
                let module = self.module(&it.source);
                match &it.exported {
                    Some(name) => {
                        b.define(Kind::Alias, self.unquoted(name), whole).flag(EXPORT).value(module)
                    }
                    None => b.import_all(module, whole).flag(EXPORT),
                };
            }
            ModuleDeclaration::TSExportAssignment(it) => {
                _ = self.exported(b.implied(WHOLE), &it.expression, whole)
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    pub fn import(&self, node: &ast::ImportDeclaration, whole: Span, is_value: bool) {
        let b = self.b;
        let module = self.module(&node.source);
        for part in node.specifiers.iter().flatten() {
            b.define(Kind::Alias, self.span(part.local()), whole).flag_if(is_value, Flags::UNIQUE).value(
                match part {
                    ImportDeclarationSpecifier::ImportSpecifier(it) => {
                        self.imported(module, self.unquoted(&it.imported))
                    }
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                        self.imported(module, b.implied(DEFAULT))
                    }
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
                },
            );
        }
    }

    pub fn import_equals(&self, node: &ast::TSImportEqualsDeclaration, whole: Span) {
        self.b.define(Kind::Alias, self.span(&node.id), whole).value(match &node.module_reference {
            TSModuleReference::ExternalModuleReference(it) => self.module(&it.expression),
            TSModuleReference::IdentifierReference(it) => self.b.name(self.span(&**it), Space::Any),
            TSModuleReference::QualifiedName(it) => self.qualified(it, Space::Any),
        });
    }

    fn named_exports(&self, node: &ast::ExportNamedDeclaration, whole: Span) {
        let b = self.b;
        if let Some(declaration) = &node.declaration {
            for made in b.defined_by(|| self.declaration(declaration, whole)) {
                made.flag_if(!made.get().name.is_empty(), Flags::EXPORTED);
            }
        }
        let module = node.source.as_ref().map(|it| self.module(it));
        for part in &node.specifiers {
            let original = self.unquoted(&part.local);
            let value = match module {
                Some(module) => self.imported(module, original),
                None => b.place(b.name(original, Space::Any), Place::Imported),
            };
            b.define(Kind::Alias, self.unquoted(&part.exported), whole).flag(EXPORT).value(value);
        }
    }

    fn default_export(&self, node: &ExportDefaultDeclarationKind, whole: Span) {
        let (b, text) = (self.b, whole.of(self.b.text));
        let keyword =
            occurrences(text, DEFAULT).find(|&at| text[..at as usize].trim_end().ends_with("export"));
        let name =
            keyword.map_or_else(|| b.implied(DEFAULT), |at| b.span_of(&text[at as usize..][..DEFAULT.len()]));
        let made = match node {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => self.declared_function(it, whole),
            ExportDefaultDeclarationKind::ClassDeclaration(it) => self.declared_class(it, whole),
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => self.interface(it, whole),
            _ => {
                self.exported(name, node.to_expression(), whole);
                return;
            }
        };
        if made.get().name.is_empty() {
            made.named(name).flag(EXPORT);
        } else {
            b.define(Kind::Alias, name, whole).flag(EXPORT).value(made.expr());
        }
    }

    /// `module.exports = value` or `exports.name = value`.
    pub fn assigned_export(&self, node: &ast::AssignmentExpression) -> Option<Expr> {
        if self.text(&node.left) == "exports" && !self.has_export_statement {
            return Some(self.expression(&node.right));
        }
        let (object, member) = self.dotted(node.left.as_member_expression()?)?;
        let name = match self.text(&node.left) {
            "module.exports" => self.b.implied(WHOLE),
            _ if self.is_exports(self.text(object)) => member,
            _ => return None,
        };
        self.b.inert(self.span(object));
        let (export, value) = self.exported(name, &node.right, self.span(node));
        export.flag(Flags::ASSIGNED);
        Some(value)
    }

    fn exported(&self, name: Span, value: &Expression, whole: Span) -> (Draft<'a>, Expr) {
        let b = self.b;
        let define = |kind| b.in_scope(ScopeId::FILE, || b.define(kind, name, whole)).flag(EXPORT);
        let stands_for_module = matches!(name.of(b.text), "" | DEFAULT);
        let itself = |export: Draft<'a>| (export, export.expr());
        self.pass_documentation(whole, self.span(value));
        match (value, Function::literal(value)) {
            (_, Some(function)) if function.name.is_some() && stands_for_module => {
                let (export, own) =
                    (define(Kind::Alias), b.define(Kind::Function, self.own_name(function.name), whole));
                let read = self.function(own, &function).expr();
                (export.value(read), read)
            }
            (_, Some(function)) => itself(self.function(define(Kind::Function), &function)),
            (Expression::ClassExpression(class), _) if class.id.is_some() => {
                let (export, read) = (define(Kind::Alias), self.declared_class(class, whole).expr());
                (export.value(read), read)
            }
            (Expression::ClassExpression(class), _) => itself(self.class(define(Kind::Class), class)),
            _ => {
                let export = define(Kind::Variable).declared(self.documented_type(whole));
                let read = match value {
                    Expression::ObjectExpression(object) => self.object(object, Purpose::Exports),
                    _ => self.expression(value),
                };
                if matches!(b.form(read), Form::Name(_) | Form::Module | Form::Member(..)) {
                    export.kind(Kind::Alias);
                }
                (export.value(read), read)
            }
        }
    }
}
