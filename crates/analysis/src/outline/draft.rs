use super::builder::{Builder, Frame};
use super::definition::{ALL, Definition, Flags, Kind};
use super::expression::{Form, Place};
use super::ids::{DefinitionId, Expr, ScopeId};
use crate::span::Span;

/// A definition that is being read.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    builder: &'a Builder<'a>,
    id: DefinitionId,
}

impl Builder<'_> {
    pub fn define(&self, kind: Kind, name: impl Into<Span>, extent: impl Into<Span>) -> Draft<'_> {
        Draft { builder: self, id: self.push_definition(kind, name.into(), extent.into()) }
    }

    pub fn anonymous(&self, kind: Kind, extent: impl Into<Span>) -> Draft<'_> {
        self.define(kind, Span::default(), extent)
    }

    /// A variable that exists from the end of its declaration on.
    pub fn local(&self, name: impl Into<Span>, declaration: impl Into<Span>) -> Draft<'_> {
        let declaration = declaration.into();
        self.define(Kind::Variable, name, declaration).starts_at(declaration.end)
    }

    pub fn import_all(&self, from: Expr, extent: impl Into<Span>) -> Draft<'_> {
        self.define(Kind::Alias, self.implied(ALL), extent).value(from)
    }

    pub fn narrow(&self, name: &str, to: Expr, reach: Span) {
        self.define(Kind::Narrowing, self.implied(name), reach).declared(to).reach(reach);
    }

    /// From the innermost.
    pub fn enclosing(&self) -> Vec<Draft<'_>> {
        self.outline.borrow().enclosing(self.scope.get()).map(|id| Draft { builder: self, id }).collect()
    }

    /// Reads with all the names of `path` open as namespaces.
    pub fn in_namespace(&self, path: &[Span], extent: Span, read: &mut dyn FnMut()) {
        let mut scope = self.scope.get();
        for &name in path {
            scope = self.in_scope(scope, || self.define(Kind::Namespace, name, extent).scope());
        }
        self.in_scope(scope, read);
    }

    /// The definitions that `read` makes in the present scope.
    pub fn defined_by(&self, read: impl FnOnce()) -> Vec<Draft<'_>> {
        let first = self.outline.borrow().definitions.len();
        read();
        let outline = self.outline.borrow();
        let made = (first as u32..outline.definitions.len() as u32).map(DefinitionId);
        made.filter(|&id| outline[id].scope == self.scope.get())
            .map(|id| Draft { builder: self, id })
            .collect()
    }
}

impl Draft<'_> {
    fn change(self, change: impl FnOnce(&mut Definition)) -> Self {
        change(&mut self.builder.outline.borrow_mut().definitions[self.id.0 as usize]);
        self
    }

    pub fn get(self) -> Definition {
        self.builder.outline.borrow()[self.id].clone()
    }

    pub fn flag(self, flags: Flags) -> Self {
        self.change(|it| it.flags |= flags)
    }

    pub fn flag_if(self, condition: bool, flags: Flags) -> Self {
        if condition { self.flag(flags) } else { self }
    }

    pub fn named(self, name: Span) -> Self {
        self.change(|it| it.name = name)
    }

    pub fn kind(self, kind: Kind) -> Self {
        self.change(|it| it.kind = kind)
    }

    pub fn extent(self, extent: impl Into<Span>) -> Self {
        self.change(|it| it.extent = extent.into())
    }

    pub fn reach(self, reach: Span) -> Self {
        self.change(|it| it.reach = reach)
    }

    pub fn starts_at(self, offset: u32) -> Self {
        self.flag(Flags::ORDERED).change(|it| it.reach.start = offset)
    }

    pub fn declared(self, declared: Expr) -> Self {
        self.change(|it| it.declared = declared)
    }

    pub fn value(self, value: Expr) -> Self {
        if self.builder.outline.borrow()[value].place == Place::Other {
            self.builder.place(value, Place::Initial(self.id));
        }
        self.change(|it| it.value = value)
    }

    pub fn bases(self, bases: impl IntoIterator<Item = Expr>) -> Self {
        let bases: Vec<_> = bases.into_iter().filter(|base| base.exists()).collect();
        for &base in &bases {
            let head = self.builder.outline.borrow().head(base);
            self.builder.place(head, Place::Base(self.id));
        }
        let bases = self.builder.list(bases);
        self.change(|it| it.bases = bases)
    }

    /// An expression that stands for it.
    pub fn expr(self) -> Expr {
        let expr = self.builder.add(Form::Defined(self.id), self.get().extent);
        self.change(|it| it.literal = it.literal.or(expr));
        expr
    }

    pub fn scope(self) -> ScopeId {
        let definition = self.get();
        let inner =
            definition.inner.unwrap_or_else(|| self.builder.push_scope(definition.scope, Some(self.id)));
        self.change(|it| it.inner = Some(inner));
        inner
    }

    pub fn inside(self, read: impl FnOnce()) -> Self {
        self.builder.in_scope(self.scope(), read);
        self
    }

    /// As [`Self::inside`], and what `read` returns or yields becomes the function's value.
    pub fn function(self, read: impl FnOnce()) -> Self {
        let builder = self.builder;
        builder.frames.borrow_mut().push(Frame {
            function: self.id,
            returned: Vec::new(),
            yielded: Vec::new(),
        });
        self.inside(read);
        let Some(frame) = builder.frames.borrow_mut().pop() else { return self };
        self.flag_if(!frame.yielded.is_empty(), Flags::GENERATOR);
        let value = match frame.returned[..] {
            _ if !frame.yielded.is_empty() => builder.derive(Form::List(builder.list(frame.yielded))),
            [] => Expr::NONE,
            [only] => only,
            _ => builder.derive(Form::Either(builder.list(frame.returned))),
        };
        self.change(|it| it.value = value)
    }
}
