//! Imports and exports, of ECMAScript and of CommonJS.

use super::reader::{Reader, is_function, key_of};
use crate::outline::{DEFAULT, Draft, Expr, Flags, Form, Kind, Place, ScopeId, Space, WHOLE};
use crate::span::Span;
use crate::tree::Node;

const EXPORT: Flags = Flags::EXPORTED.union(Flags::UNBOUND);

pub fn is_exports(node: Node) -> bool {
    matches!(node.text(), "exports" | "module.exports")
}

impl<'a> Reader<'a> {
    pub fn module(&self, quoted: Node) -> Expr {
        match key_of(quoted) {
            name if name.is_empty() || !quoted.kind().ends_with("string") => {
                self.ignored(quoted).or(Expr::UNKNOWN)
            }
            name => {
                self.b.inert(quoted);
                self.b.add(Form::Module, name)
            }
        }
    }

    pub fn own_module(&self) -> Expr {
        self.b.derive(Form::Module)
    }

    fn imported(&self, module: Expr, name: impl Into<Span>) -> Expr {
        self.b.place(self.b.member(module, name, Space::Any), Place::Imported)
    }

    pub fn import(&self, node: Node) {
        let b = self.b;
        if node.is("import_alias") {
            b.define(Kind::Alias, node.first(), node).value(self.expression(node.last()));
            return;
        }
        let required = node.child("import_require_clause");
        let module = self.module(required.or(node).field("source"));
        for part in node.child("import_clause").children().chain(Some(required).filter(|it| it.exists())) {
            match part.kind() {
                "identifier" => {
                    _ = b.define(Kind::Alias, part, node).value(self.imported(module, b.implied(DEFAULT)))
                }
                "named_imports" => {
                    for name in part.all("import_specifier") {
                        let local = name.field("alias").or(name.field("name"));
                        b.define(Kind::Alias, local, node)
                            .value(self.imported(module, key_of(name.field("name"))));
                    }
                }
                _ => _ = b.define(Kind::Alias, part.first(), node).value(module),
            }
        }
    }

    pub fn export(&self, node: Node) {
        let b = self.b;
        let (declaration, default) = (node.field("declaration"), node.child("default"));
        node.fields("decorator").for_each(|it| _ = self.expression(it));
        if declaration.exists() {
            for made in b
                .defined_by(|| self.statement(declaration))
                .into_iter()
                .filter(|it| !it.get().name.is_empty())
            {
                let made = if node.field("decorator").exists() { made.extent(node) } else { made };
                if default.exists() {
                    b.define(Kind::Alias, default, node).flag(EXPORT).value(made.expr())
                } else {
                    made.flag(Flags::EXPORTED)
                };
            }
            return;
        }
        let module = node.field("source").exists().then(|| self.module(node.field("source")));
        let clause = node.child("export_clause");
        for name in clause.all("export_specifier") {
            let original = key_of(name.field("name"));
            let value = module.map_or_else(
                || b.place(b.name(original, Space::Any), Place::Imported),
                |it| self.imported(it, original),
            );
            b.define(Kind::Alias, key_of(name.field("alias").or(name.field("name"))), node)
                .flag(EXPORT)
                .value(value);
        }
        match module {
            _ if clause.exists() => {}
            Some(module) if node.has("namespace_export") => {
                b.define(Kind::Alias, key_of(node.child("namespace_export").first()), node)
                    .flag(EXPORT)
                    .value(module);
            }
            Some(module) => _ = b.import_all(module, node).flag(EXPORT),
            None if default.exists() => _ = self.exported(default.span(), node.field("value"), node),
            None if node.has("=") => _ = self.exported(b.implied(WHOLE), node.last(), node),
            None => {}
        }
    }

    /// `module.exports = value` or `exports.name = value`.
    pub fn assigned_export(&self, node: Node) -> Option<Expr> {
        let (left, right) = (node.field("left"), node.field("right"));
        let name = match left.text() {
            "module.exports" => self.b.implied(WHOLE),
            "exports" => return Some(self.expression(right)),
            _ if left.is("member_expression") && is_exports(left.field("object")) => {
                left.field("property").span()
            }
            _ => return None,
        };
        self.b.inert(left.field("object"));
        let (export, value) = self.exported(name, right, node);
        export.flag(Flags::ASSIGNED);
        Some(value)
    }

    fn exported(&self, name: Span, value: Node, whole: Node) -> (Draft<'a>, Expr) {
        let b = self.b;
        let define = |kind| b.in_scope(ScopeId::FILE, || b.define(kind, name, whole)).flag(EXPORT);
        let stands_for_module = matches!(name.of(b.text), "" | DEFAULT);
        let has_own_name = value.field("name").exists() && (stands_for_module || value.is("class"));
        if (is_function(value) || value.is("class")) && !has_own_name {
            let export = if value.is("class") {
                self.class(define(Kind::Class), value)
            } else {
                self.function(define(Kind::Function), value)
            };
            return (export, export.expr());
        }
        let export = define(Kind::Variable).declared(self.documented_type(whole));
        let read = match value.kind() {
            "object" => self.object(value, true),
            "class" => self.class(b.define(Kind::Class, value.field("name"), whole), value).expr(),
            _ if is_function(value) => {
                self.function(b.define(Kind::Function, value.field("name"), whole), value).expr()
            }
            _ => self.expression(value),
        };
        if has_own_name && matches!(b.form(read), Form::Defined(_))
            || matches!(b.form(read), Form::Name(_) | Form::Module | Form::Member(..))
        {
            export.kind(Kind::Alias);
        }
        (export.value(read), read)
    }
}
