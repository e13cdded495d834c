//! What expressions and symbols hold.

use super::meaning::{Meaning, Part};
use super::resolver::Resolver;
use super::value::{Bindings, Callable, Symbol, Value};
use crate::language::{Habits, Sharing};
use crate::layout::FileId;
use crate::outline::{DefinitionId, Expr, Flags, Form, Kind, List, Space};

/// The items of a longer literal are taken to be like its first ones, or unknown.
const MAX_ITEMS: usize = 32;

impl Resolver<'_> {
    pub fn value(&self, file: FileId, expr: Expr) -> Value {
        match self.outline(file)[expr].form {
            Form::Unknown => Value::Unknown,
            Form::Nothing => Value::Nothing,
            Form::Plain => Value::Plain,
            _ => self.remember_value(&self.memos.values, (file, expr), || self.evaluate(file, expr)),
        }
    }

    /// A value of the type that an expression names.
    pub fn type_of(&self, file: FileId, expr: Expr) -> Value {
        self.value(file, expr).each(|named| match named {
            Value::Module(module, _) => self.value_of_meaning(&self.whole(*module)).instance(),
            _ => self.library_type(named, &[], file).unwrap_or_else(|| named.instance()),
        })
    }

    fn evaluate(&self, file: FileId, expr: Expr) -> Value {
        let outline = self.outline(file);
        let of = |inner| self.value(file, inner);
        match outline[expr].form {
            Form::Unknown | Form::Nothing | Form::Plain => of(expr),
            Form::Name(_) => self.variable(file, expr),
            Form::Member(..) | Form::Label(_) => self.value_of_meaning(&self.meaning(file, expr)),
            Form::Injected => {
                Value::either(self.meaning(file, expr).symbols.iter().map(|&it| self.provided(it)))
                    .or_unknown()
            }
            Form::Module => self.import(file, outline.spelling(expr)),
            Form::This => self.class_around(file, expr).map_or(Value::Unknown, |class| self.this_of(class)),
            Form::OwnType => {
                self.class_around(file, expr).map_or(Value::Unknown, |it| self.this_of(it).into_type())
            }
            Form::Super => self.class_around(file, expr).map_or(Value::Unknown, |class| self.super_of(class)),
            Form::Defined(id) => self.symbol_value(Symbol { file, id }),
            Form::Call(callee, arguments) => self.call(&of(callee), file, &outline[arguments]),
            Form::New(class, arguments) => self.construct(file, class, &outline[arguments]),
            Form::Keyword(_, value) => of(value),
            Form::Spread(_) => Value::Unknown,
            Form::Apply(generic, arguments) => self.apply(&of(generic), file, &outline[arguments]),
            Form::Instance(of) => self.type_of(file, of),
            Form::TypeOf(value) => of(value).into_type(),
            Form::Either(branches) => self.any_of(file, branches),
            Form::Tuple(parts) if outline[parts].len() > MAX_ITEMS => Value::list(self.any_of(file, parts)),
            Form::Tuple(parts) => {
                Value::Tuple(outline[parts].iter().map(|&it| self.held(file, it)).collect())
            }
            Form::List(items) => Value::list(self.any_of(file, items).or_unknown()),
            Form::Map(key, item) => Value::map(self.held(file, key), self.held(file, item)),
            Form::Promise(item) => Value::Promise(self.held(file, item).into()),
            Form::Element(container) => self.element(&of(container), file),
            Form::Key(container) => of(container).each(|value| match value {
                Value::Map(entry) => entry.0.clone(),
                Value::List(_) | Value::Plain => Value::Plain,
                _ => Value::Unknown,
            }),
            Form::Index(container) => self.index(&of(container), file),
            Form::Part(whole, position) => self.part(&of(whole), position, file),
            Form::Await(value) => of(value).each(|it| match it {
                Value::Instance(class, bindings) => (self.bases(*class).iter())
                    .find(|base| matches!(base, Value::Promise(_)))
                    .map_or_else(|| it.clone(), |promise| promise.substitute(bindings).awaited()),
                _ => it.awaited(),
            }),
            Form::Entered(value) => of(value).each(|it| self.entered(it, file)),
            Form::Pointee(value) => of(value).each(|value| match value {
                Value::List(item) => (**item).clone(),
                Value::Instance(..) => self.by_protocol(value, "->", file).unwrap_or_else(|| value.clone()),
                _ => value.clone(),
            }),
            Form::Expected(inner) => self.expected(file, inner),
            Form::Given(function, position) => self.given(file, function, position as usize).or_unknown(),
        }
    }

    /// What an item of a group is. A library's type must not lose its shape there.
    fn held(&self, file: FileId, expr: Expr) -> Value {
        let value = self.value(file, expr);
        self.library_type(&value, &[], file).map_or(value, Value::into_type)
    }

    fn any_of(&self, file: FileId, items: List) -> Value {
        let items = &self.outline(file)[items];
        let first = Value::either(items.iter().take(2 * MAX_ITEMS).map(|&it| self.held(file, it)));
        if items.len() > 2 * MAX_ITEMS && !first.is_foreign() {
            Value::either([first, Value::Unknown])
        } else {
            first
        }
    }

    pub fn value_of_meaning(&self, meaning: &Meaning) -> Value {
        let value = |part: &Part| match part {
            Part::Value(value) => value.clone(),
            Part::Symbol(found) => self.value_of_found(found),
        };
        let is_stated = |part: &&Part| matches!(part, Part::Symbol(it) if { let it = self.definition(it.symbol); it.kind == Kind::Field && it.declared.exists() });
        // Within one type, a field's annotation speaks for all of its assignments.
        let has_assignments = meaning.symbols.iter().any(|&it| self.definition(it).is(Flags::ASSIGNED));
        match meaning.parts.iter().find(is_stated).filter(|_| has_assignments) {
            Some(stated) => value(stated),
            None if meaning.parts.is_empty() => Value::Unknown,
            None => Value::either(meaning.parts.iter().map(value)),
        }
    }

    fn value_of_found(&self, found: &Callable) -> Value {
        let definition = self.definition(found.symbol);
        match definition.kind {
            Kind::Function if definition.is(Flags::SETTER) => Value::Nothing,
            Kind::Function if definition.is(Flags::GETTER) => {
                self.result(found.symbol).substitute(&found.bindings)
            }
            Kind::Function | Kind::Constructor => Value::Function(found.clone()),
            Kind::Field if !definition.is(Flags::UNBOUND) => self.past_descriptor(
                self.symbol_value(found.symbol).substitute(&found.bindings),
                found.symbol.file,
            ),
            _ => self.symbol_value(found.symbol).substitute(&found.bindings),
        }
    }

    /// What a descriptor gives depends on how it is reached, and may be itself.
    fn past_descriptor(&self, value: Value, from: FileId) -> Value {
        let method = self.language(from).library.protocols.descriptor;
        let is_descriptor = |it: &Value| {
            matches!(it, Value::Instance(..)) && !self.member(it, method, Space::Any, from).symbols.is_empty()
        };
        let gives_other = !method.is_empty() && value.branches().iter().any(is_descriptor);
        if gives_other { Value::either([value, Value::Unknown]) } else { value }
    }

    pub fn symbol_value(&self, symbol: Symbol) -> Value {
        let (file, definition) = (symbol.file, self.definition(symbol));
        let find = || match definition.kind {
            Kind::Namespace => match (self.language(file).sharing, definition.inner) {
                (Sharing::Imports, Some(inner)) => Value::Module(file, inner),
                (_, Some(inner)) => Value::Package(self.package_of(file, inner).into()),
                _ => Value::Unknown,
            },
            Kind::Class | Kind::Interface => Value::object(symbol).into_type(),
            Kind::Variant if definition.inner.is_some() => Value::object(symbol).into_type(),
            Kind::Variant => {
                self.owner(symbol).filter(|_| self.is_member(symbol)).map_or(Value::Plain, Value::object)
            }
            Kind::Object => Value::object(symbol),
            Kind::Extension => self.this_of(symbol).into_type(),
            Kind::TypeParameter => Value::Parameter(symbol).into_type(),
            Kind::TypeAlias => self.type_of(file, definition.declared).into_type(),
            Kind::Function | Kind::Constructor => {
                Value::Function(Callable { symbol, bindings: Bindings::default(), is_bound: false })
            }
            Kind::Macro => Value::Unknown,
            _ if definition.declared.exists() => self.type_of(file, definition.declared),
            _ => {
                let later = self.outline(file).assigned_to(symbol.id).take(MAX_ITEMS);
                let is_set_later = definition.kind == Kind::Variable && !definition.value.exists();
                let first = (!is_set_later).then_some(definition.value);
                let is_fixed = first.is_some() && !self.has_habit(file, Habits::DYNAMIC);
                let values = first.into_iter().chain(later.filter(|_| !is_fixed));
                Value::either(values.map(|value| self.value(file, value)))
            }
        };
        self.remember_value(&self.memos.symbols, symbol, find)
    }

    /// Of a variable's several definitions, only those that can reach this place count.
    fn variable(&self, file: FileId, mention: Expr) -> Value {
        let outline = self.outline(file);
        let (name, it) = (outline.spelling(mention), &outline[mention]);
        let meaning = self.meaning(file, mention);
        let is_variable = |symbol: &Symbol| {
            symbol.file == file && matches!(outline[symbol.id].kind, Kind::Variable | Kind::Parameter)
        };
        let reaches = |id: DefinitionId| outline[id].reach.contains(it.span.start);
        let dominant = meaning.symbols.iter().rposition(|symbol| is_variable(symbol) && reaches(symbol.id));
        let since = dominant.map_or(0, |index| outline[meaning.symbols[index].id].extent.start);
        let narrowings = outline
            .scopes_from(it.scope)
            .flat_map(|scope| outline.named(scope, name).iter().rev().take(MAX_ITEMS));
        let narrows = |&&id: &&DefinitionId| {
            outline[id].kind == Kind::Narrowing && reaches(id) && outline[id].reach.start >= since
        };
        if let Some(&id) = narrowings.into_iter().find(narrows) {
            return self.type_of(file, outline[id].declared);
        }
        let [first, _, ..] = meaning.symbols[..] else { return self.value_of_meaning(&meaning) };
        let is_same_body =
            || outline.enclosing(it.scope).next() == outline.enclosing(outline[first.id].scope).next();
        if !meaning.symbols.iter().all(is_variable) || !is_same_body() {
            return self.value_of_meaning(&meaning);
        }
        let above = meaning.symbols[dominant.unwrap_or(0)..]
            .iter()
            .filter(|symbol| outline[symbol.id].reach.start <= it.span.start);
        let value = Value::either(above.map(|&symbol| self.symbol_value(symbol)));
        match meaning.symbols.iter().find(|symbol| outline[symbol.id].declared.exists()) {
            Some(&stated) if matches!(value, Value::Unknown | Value::Nothing) => self.symbol_value(stated),
            _ => value,
        }
    }

    fn class_around(&self, file: FileId, expr: Expr) -> Option<Symbol> {
        let outline = self.outline(file);
        outline
            .enclosing(outline[expr].scope)
            .find(|&id| outline[id].kind.has_members())
            .map(|id| Symbol { file, id })
    }

    fn super_of(&self, class: Symbol) -> Value {
        let classes = self.classes_of(&self.this_of(class));
        Value::either(classes.iter().flat_map(|&it| self.bases(it).to_vec())).or_unknown()
    }

    fn provided(&self, provider: Symbol) -> Value {
        let result = self.result(provider).awaited();
        if self.definition(provider).is(Flags::GENERATOR) {
            self.element(&result, provider.file)
        } else {
            result
        }
    }

    fn by_protocol(&self, object: &Value, method: &str, from: FileId) -> Option<Value> {
        let found = self.member(object, method, Space::Any, from);
        (!method.is_empty() && !found.symbols.is_empty())
            .then(|| self.call(&self.value_of_meaning(&found), from, &[]))
    }

    /// What a container's subtype has from it.
    fn inherited_container(&self, object: &Value) -> Option<Value> {
        let Value::Instance(class, bindings) = object else { return None };
        let bases = self.bases(*class);
        bases.iter().find(|it| matches!(it, Value::List(_) | Value::Map(_))).map(|it| it.substitute(bindings))
    }

    pub(super) fn element(&self, container: &Value, from: FileId) -> Value {
        container.each(|value| match value {
            Value::List(item) => (**item).clone(),
            Value::Tuple(parts) => Value::either(parts.iter().cloned()).or_unknown(),
            Value::Map(entry) if self.has_habit(from, Habits::MAPS_YIELD_KEYS) => entry.0.clone(),
            Value::Map(entry) => Value::Tuple([entry.0.clone(), entry.1.clone()].into()),
            Value::Plain => Value::Plain,
            Value::Foreign if self.has_habit(from, Habits::CLOSED_LIBRARY) => Value::Foreign,
            Value::Type(inner) if matches!(**inner, Value::Instance(..)) => (**inner).clone(),
            Value::Instance(..) | Value::Parameter(_) => {
                let iterator = self.by_protocol(value, self.language(from).library.protocols.iterate, from);
                let items = iterator
                    .filter(|it| matches!(it, Value::List(_)))
                    .or_else(|| self.inherited_container(value));
                items.map_or(Value::Unknown, |items| self.element(&items, from))
            }
            _ => Value::Unknown,
        })
    }

    pub(super) fn index(&self, container: &Value, from: FileId) -> Value {
        container.each(|value| match value {
            Value::Map(entry) => entry.1.clone(),
            Value::Instance(..) | Value::Parameter(_) => self
                .by_protocol(value, self.language(from).library.protocols.index, from)
                .or_else(|| self.inherited_container(value).map(|items| self.index(&items, from)))
                // Where arrays and pointers are not told from what they hold.
                .unwrap_or_else(|| match self.language(from).sharing {
                    Sharing::Headers(_) => value.clone(),
                    _ => Value::Unknown,
                }),
            Value::Type(_) => Value::Unknown,
            _ => self.element(value, from),
        })
    }

    pub(super) fn part(&self, whole: &Value, position: u32, from: FileId) -> Value {
        whole.each(|value| match value {
            Value::Tuple(parts) => parts.get(position as usize).cloned().unwrap_or(Value::Unknown),
            // A look-up or a type assertion also gives whether it succeeded.
            _ if self.has_habit(from, Habits::SEVERAL_RESULTS) => {
                if position == 0 || value.is_foreign() {
                    value.clone()
                } else {
                    Value::Unknown
                }
            }
            _ => self.element(value, from),
        })
    }

    fn entered(&self, value: &Value, from: FileId) -> Value {
        match value {
            Value::List(item) => (**item).clone(),
            Value::Foreign => Value::Unknown,
            _ => (self.language(from).library.protocols.enter.split(' '))
                .find_map(|method| self.by_protocol(value, method, from))
                .map_or_else(|| value.clone(), |entered| entered.awaited()),
        }
    }
}
