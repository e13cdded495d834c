//! What a language's reader writes an outline with. Its methods take `&self`, so that calls can be nested as the
//! code that they describe is.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::definition::{Definition, Flags, Kind};
use super::expression::{Expression, Form, Place, Record, Space};
use super::file::{Outline, Region, Scope};
use super::ids::{DefinitionId, Expr, List, ScopeId};
use crate::coverage::Gap;
use crate::span::Span;
use crate::tree::{Fragment, Grammar, Tree};

/// Macros within macros are each parsed again. This bounds the work, as a multiple of the file's size.
const MAX_PARSED_FACTOR: usize = 6;

pub(super) struct Frame {
    pub function: DefinitionId,
    pub returned: Vec<Expr>,
    pub yielded: Vec<Expr>,
}

pub struct Builder<'a> {
    pub text: &'a str,
    pub extension: &'a str,
    pub(super) outline: RefCell<Outline>,
    pub(super) scope: Cell<ScopeId>,
    pub(super) frames: RefCell<Vec<Frame>>,
    implied: RefCell<FxHashMap<String, Span>>,
    writes: RefCell<Vec<(Expr, Expr)>>,
    parsed_bytes: Cell<usize>,
    must_stop: &'a dyn Fn() -> bool,
    /// Why the outline cannot be finished.
    failure: Cell<Option<Gap>>,
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str, extension: &'a str, must_stop: &'a dyn Fn() -> bool) -> Self {
        let mut outline = Outline::default();
        outline.text = format!("{text}\n");
        outline.length = text.len();
        outline.scopes.push(Scope { parent: None, owner: None });
        let shared =
            |form| Expression { form, span: Span::default(), scope: ScopeId::FILE, place: Place::Other };
        outline.expressions.extend([Form::Unknown, Form::Unknown, Form::Nothing, Form::Plain].map(shared));
        Self {
            text,
            extension,
            outline: RefCell::new(outline),
            scope: Cell::new(ScopeId::FILE),
            frames: RefCell::default(),
            implied: RefCell::default(),
            writes: RefCell::default(),
            parsed_bytes: Cell::new(0),
            must_stop,
            failure: Cell::new(None),
        }
    }

    pub fn finish(self) -> Result<Outline, Gap> {
        self.failure.get().map_or(Ok(()), Err)?;
        let mut outline = self.outline.into_inner();
        if let Some(at) = (!outline.errors.is_empty()).then(|| conflict_in(self.text)).flatten() {
            outline.syntax_error = Some((at, "A merge conflict is not resolved".into()));
        }
        outline.index(&self.writes.into_inner());
        Ok(outline)
    }

    pub fn refuse_as_too_deep(&self) {
        self.failure.set(Some(Gap::NotParsed));
    }

    /// For an exact parser, whose every error is a real one. The error's lines count as not understood.
    pub fn syntax_error(&self, at: Span, message: impl FnOnce() -> String) {
        self.misread(at);
        let outline = &mut self.outline.borrow_mut();
        if outline.syntax_error.as_ref().is_none_or(|first| at.start < first.0) {
            outline.syntax_error = Some((at.start, message()));
        }
    }

    /// The lines of a part that is not understood.
    pub fn misread(&self, at: Span) {
        let errors = &mut self.outline.borrow_mut().errors;
        if errors.last().is_none_or(|last| at.start < last.start || at.end > last.end) {
            errors.push(at.whole_lines(self.text));
        }
    }

    pub fn parse(&self, grammar: &'a Grammar) -> Option<Tree<'a>> {
        let span = Span::new(0, self.text.len());
        let tree =
            self.attempt(grammar, &Fragment { before: "", span, text: span.of(self.text), after: "" })?;
        self.accept(&tree);
        Some(tree)
    }

    /// For code that the grammar leaves as tokens or text. `None` unless it is well formed in these surroundings.
    pub fn parse_between(
        &self,
        grammar: &'a Grammar,
        before: &str,
        span: Span,
        after: &str,
    ) -> Option<Tree<'a>> {
        self.attempt(grammar, &Fragment { before, span, text: span.of(self.text), after })
            .filter(|tree| tree.errors.is_empty())
    }

    pub fn attempt(&self, grammar: &'a Grammar, fragment: &Fragment) -> Option<Tree<'a>> {
        self.parsed_bytes.set(self.parsed_bytes.get() + fragment.text.len());
        if self.failure.get().is_some() || self.parsed_bytes.get() > MAX_PARSED_FACTOR * self.text.len() {
            return None;
        }
        let tree = Tree::parse(grammar, self.text, fragment, self.must_stop);
        self.failure.set(match &tree {
            Some(tree) if tree.is_too_deep => Some(Gap::NotParsed),
            Some(_) if !(self.must_stop)() => None,
            _ => Some(Gap::NotJudged),
        });
        tree.filter(|_| self.failure.get().is_none())
    }

    /// Takes over a tree's comments and errors.
    pub fn accept(&self, tree: &Tree) {
        let mut outline = self.outline.borrow_mut();
        outline.regions.extend(tree.comments.iter().map(|&span| (span, Region::Comment)));
        outline.errors.extend(&tree.errors);
        if outline.syntax_error.is_none() {
            outline.syntax_error = tree.proved_error().map(|(at, message)| (at, message.into()));
        }
    }

    /// A name that the text does not spell.
    pub fn implied(&self, name: &str) -> Span {
        if let Some(&span) = self.implied.borrow().get(name) {
            return span;
        }
        let text = &mut self.outline.borrow_mut().text;
        let span = Span::new(text.len(), text.len() + name.len());
        text.push_str(name);
        text.push('\n');
        self.implied.borrow_mut().insert(name.into(), span);
        span
    }

    pub fn package(&self, name: impl Into<Span>) {
        self.outline.borrow_mut().package = Some(name.into());
    }

    pub fn span_of(&self, part: &str) -> Span {
        Span::within(self.text, part)
    }

    pub fn comment(&self, span: Span) {
        self.region(span, Region::Comment);
    }

    pub fn inert(&self, span: impl Into<Span>) -> Expr {
        self.region(span.into(), Region::Inert)
    }

    pub fn string(&self, span: impl Into<Span>) -> Expr {
        self.region(span.into(), Region::String)
    }

    fn region(&self, span: Span, region: Region) -> Expr {
        if !span.is_empty() {
            self.outline.borrow_mut().regions.push((span, region));
        }
        Expr::PLAIN
    }

    pub fn add(&self, form: Form, span: impl Into<Span>) -> Expr {
        let expressions = &mut self.outline.borrow_mut().expressions;
        expressions.push(Expression {
            form,
            span: span.into(),
            scope: self.scope.get(),
            place: Place::Other,
        });
        Expr(expressions.len() as u32 - 1)
    }

    /// For a form whose place in the text does not matter.
    pub fn derive(&self, form: Form) -> Expr {
        self.add(form, Span::default())
    }

    pub fn form(&self, id: Expr) -> Form {
        self.outline.borrow()[id].form
    }

    pub fn span(&self, id: Expr) -> Span {
        self.outline.borrow()[id].span
    }

    /// For an expression whose parts refer to it.
    pub fn complete(&self, id: Expr, form: Form) -> Expr {
        self.outline.borrow_mut().expressions[id.0 as usize].form = form;
        id
    }

    pub fn place(&self, id: Expr, place: Place) -> Expr {
        // A statement discards an assignment's value, which the assignment has already put somewhere.
        let is_taken = place == Place::Discarded && self.outline.borrow()[id].place != Place::Other;
        if !id.is_shared() && !is_taken {
            self.outline.borrow_mut().expressions[id.0 as usize].place = place;
        }
        id
    }

    pub fn list(&self, items: impl IntoIterator<Item = Expr>) -> List {
        let items: Vec<_> = items.into_iter().collect();
        let lists = &mut self.outline.borrow_mut().lists;
        let start = lists.len() as u32;
        lists.extend(items);
        List { start, end: lists.len() as u32 }
    }

    pub fn name(&self, span: impl Into<Span>, space: Space) -> Expr {
        let span = span.into();
        if span.is_empty() { Expr::UNKNOWN } else { self.add(Form::Name(space), span) }
    }

    pub fn member(&self, object: Expr, name: impl Into<Span>, space: Space) -> Expr {
        let member = self.add(Form::Member(object, space), name);
        if self.outline.borrow()[object].place == Place::Other {
            self.place(object, Place::Receiver(member));
        }
        member
    }

    /// A key of a literal, which names a member of `shape`.
    pub fn key(&self, shape: Expr, name: impl Into<Span>, space: Space, value: Expr) -> Expr {
        let key = self.place(self.add(Form::Member(shape, space), name), Place::Key);
        self.place(value, Place::Assigned(key));
        key
    }

    pub fn record(&self, span: impl Into<Span>, shape: Expr, keys: impl IntoIterator<Item = Expr>) {
        let record = Record { span: span.into(), shape, keys: self.list(keys) };
        self.outline.borrow_mut().records.push(record);
    }

    pub fn module(&self, name: &str) -> Expr {
        self.add(Form::Module, self.implied(name))
    }

    pub fn call(&self, at: impl Into<Span>, callee: Expr, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        self.invoke(at.into(), Form::Call, callee, arguments.into_iter().collect())
    }

    pub fn construct(
        &self,
        at: impl Into<Span>,
        class: Expr,
        arguments: impl IntoIterator<Item = Expr>,
    ) -> Expr {
        self.invoke(at.into(), Form::New, class, arguments.into_iter().collect())
    }

    fn invoke(&self, at: Span, form: fn(Expr, List) -> Form, callee: Expr, arguments: Vec<Expr>) -> Expr {
        let call = self.add(form(callee, self.list(arguments.iter().copied())), at);
        self.place(callee, Place::Callee(call));
        for (position, argument) in (0..).zip(arguments) {
            self.place(argument, Place::Argument(call, position));
            if let Form::Keyword(label, value) = self.form(argument) {
                self.complete(label, Form::Label(call));
                self.place(value, Place::Assigned(label));
            }
        }
        call
    }

    pub fn keyword(&self, label: impl Into<Span>, value: Expr) -> Expr {
        self.derive(Form::Keyword(self.place(self.add(Form::Unknown, label), Place::Key), value))
    }

    pub fn apply(&self, generic: Expr, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        let applied = self.add(Form::Apply(generic, self.list(arguments)), self.span(generic));
        self.place(generic, Place::Branch(applied));
        applied
    }

    pub fn instance(&self, of: Expr) -> Expr {
        self.derive(Form::Instance(of))
    }

    /// A value that is stated to be of a type.
    pub fn cast(&self, value: Expr, to: Expr) -> Expr {
        self.place(value, Place::Typed(to));
        self.instance(to)
    }

    pub fn either(&self, branches: impl IntoIterator<Item = Expr>) -> Expr {
        let branches: Vec<_> = branches.into_iter().filter(|branch| branch.exists()).collect();
        match branches[..] {
            [] => Expr::NONE,
            [only] => only,
            _ => self.group(Form::Either, Place::Branch, branches),
        }
    }

    pub fn list_of(&self, items: impl IntoIterator<Item = Expr>) -> Expr {
        self.group(Form::List, Place::Item, items.into_iter().collect())
    }

    pub fn tuple(&self, parts: impl IntoIterator<Item = Expr>) -> Expr {
        self.group(Form::Tuple, Place::Item, parts.into_iter().collect())
    }

    fn group(&self, form: fn(List) -> Form, place: fn(Expr) -> Place, parts: Vec<Expr>) -> Expr {
        let group = self.derive(form(self.list(parts.iter().copied())));
        for part in parts {
            self.place(part, place(group));
        }
        group
    }

    pub fn awaited(&self, value: Expr) -> Expr {
        self.derive(Form::Await(self.place(value, Place::Awaited)))
    }

    pub fn assign(&self, target: Expr, value: Expr) -> Expr {
        self.place(target, Place::Written);
        if matches!(self.form(target), Form::Name(_)) {
            self.writes.borrow_mut().push((target, value));
        }
        self.place(value, Place::Assigned(target))
    }

    pub fn returned(&self, value: Expr) {
        if let Some(frame) = self.frames.borrow_mut().last_mut().filter(|_| value.exists()) {
            frame.returned.push(self.place(value, Place::Returned(frame.function)));
        }
    }

    pub fn yielded(&self, value: Expr) {
        if let Some(frame) = self.frames.borrow_mut().last_mut() {
            frame.yielded.push(value);
        }
    }

    pub(super) fn push_definition(&self, kind: Kind, name: Span, extent: Span) -> DefinitionId {
        let definitions = &mut self.outline.borrow_mut().definitions;
        definitions.push(Definition {
            name,
            kind,
            flags: Flags::empty(),
            scope: self.scope.get(),
            inner: None,
            extent,
            reach: Span::new(0, self.text.len()),
            declared: Expr::NONE,
            value: Expr::NONE,
            bases: List::default(),
            literal: Expr::NONE,
        });
        DefinitionId(definitions.len() as u32 - 1)
    }

    pub(super) fn push_scope(&self, parent: ScopeId, owner: Option<DefinitionId>) -> ScopeId {
        let scopes = &mut self.outline.borrow_mut().scopes;
        scopes.push(Scope { parent: Some(parent), owner });
        ScopeId(scopes.len() as u32 - 1)
    }

    pub fn block<T>(&self, read: impl FnOnce() -> T) -> T {
        self.in_scope(self.push_scope(self.scope.get(), None), read)
    }

    pub fn in_scope<T>(&self, scope: ScopeId, read: impl FnOnce() -> T) -> T {
        let outer = self.scope.replace(scope);
        let result = read();
        self.scope.set(outer);
        result
    }

    /// In the scope of the nearest definition around, or the file's.
    pub fn outside_blocks<T>(&self, read: impl FnOnce() -> T) -> T {
        let owned = |outline: &Outline| {
            outline.scopes_from(self.scope.get()).find(|&it| outline.scope_owner(it).is_some())
        };
        let scope = owned(&self.outline.borrow());
        self.in_scope(scope.unwrap_or(ScopeId::FILE), read)
    }

    pub fn present_scope(&self) -> ScopeId {
        self.scope.get()
    }

    pub fn is_at_top(&self) -> bool {
        self.scope.get() == ScopeId::FILE
    }

    /// The kind of the definition whose scope is being read.
    pub fn owner_kind(&self) -> Option<Kind> {
        let outline = self.outline.borrow();
        outline.scope_owner(self.scope.get()).map(|owner| outline[owner].kind)
    }

    pub fn is_in_function(&self) -> bool {
        !self.frames.borrow().is_empty()
    }
}

/// Where git's markers start, in a text that does not parse.
fn conflict_in(text: &str) -> Option<u32> {
    let marked = |marker| text.lines().find(|line| line.starts_with(marker));
    marked("<<<<<<< ").filter(|_| marked(">>>>>>> ").is_some()).map(|line| Span::within(text, line).start)
}
