//! What a call runs, and what it gives.

use std::rc::Rc;

use super::meaning::{Meaning, Part, Rest};
use super::names::unbound;
use super::resolver::Resolver;
use super::signature::Signature;
use super::value::{Bindings, Callable, Symbol, Value};
use crate::language::Habits;
use crate::layout::FileId;
use crate::outline::{Expr, Flags, Form, Kind, Space};

impl Resolver<'_> {
    pub(super) fn call(&self, callee: &Value, file: FileId, arguments: &[Expr]) -> Value {
        let fits = |value: &&Value| match value {
            Value::Function(function) => {
                self.signature(function).misfit(self.outline(file), arguments).is_none()
            }
            _ => true,
        };
        let mut chosen: Vec<_> = callee.branches().iter().collect();
        if chosen.len() > 1 && chosen.iter().any(fits) {
            chosen.retain(fits);
        }
        // Overloads say more than the body that serves them all.
        let is_prototype = |value: &&Value| matches!(value, Value::Function(it) if self.definition(it.symbol).is(Flags::PROTOTYPE));
        if chosen.iter().any(is_prototype) {
            chosen.retain(is_prototype);
        }
        let result = |value| self.deeper(|| self.call_one(value, file, arguments)).unwrap_or(Value::Unknown);
        Value::either(chosen.into_iter().map(result))
    }

    fn call_one(&self, callee: &Value, file: FileId, arguments: &[Expr]) -> Value {
        let are_foreign = || arguments.iter().all(|&it| self.value(file, it).is_foreign());
        match callee {
            Value::Function(function) => {
                let result = self.result(function.symbol);
                let is_open = |parameter| {
                    self.definition(parameter).kind == Kind::TypeParameter
                        && function.bindings.get(parameter).is_none()
                };
                if result.has_parameter(&is_open) {
                    result.substitute(&self.inferred(function, file, arguments))
                } else {
                    result.substitute(&function.bindings)
                }
            }
            Value::Type(made) => self.made(made, file, arguments),
            Value::Callback(parts) => parts.last().cloned().unwrap_or(Value::Unknown),
            Value::Method(receiver, rule) => self.by_method_rule(*rule, receiver, file, arguments),
            Value::Module(module, _) => {
                self.call(&self.value_of_meaning(&self.whole(*module)), file, arguments)
            }
            Value::Instance(..) | Value::Parameter(_) => match self.called_member(callee, file) {
                Value::Instance(..) | Value::Parameter(_) => Value::Unknown,
                method => self.call(&method, file, arguments),
            },
            Value::Outside(_) | Value::Package(_) => self.library_call(callee, file, arguments),
            Value::Plain | Value::Foreign if are_foreign() => callee.clone(),
            Value::Lost => Value::Lost,
            _ => Value::Unknown,
        }
    }

    /// What is run when an object is called, or when a function is passed for its type.
    pub(super) fn called_member(&self, object: &Value, file: FileId) -> Value {
        let found = self.member(object, self.language(file).library.protocols.call, Space::Any, file);
        if found.is_found() {
            return self.value_of_meaning(&found);
        }
        let Value::Instance(class, bindings) = object else { return Value::Unknown };
        let mut required = self.members_of_kind(*class, Kind::Function);
        required.retain(|&it| self.definition(it).is(Flags::ABSTRACT));
        if let [symbol] = required[..] {
            return Value::Function(Callable { symbol, bindings: bindings.clone(), is_bound: true });
        }
        let bases = self.bases(*class);
        let function = bases.iter().find(|it| matches!(it, Value::Function(_) | Value::Callback(_)));
        function.map_or(Value::Unknown, |it| it.substitute(bindings))
    }

    pub(super) fn construct(&self, file: FileId, class: Expr, arguments: &[Expr]) -> Value {
        self.type_of(file, class).each(|made| match made {
            Value::Function(function) => {
                Value::either([Value::object(function.symbol), self.constructed_by(function)])
            }
            _ => self.made(made, file, arguments),
        })
    }

    /// The type of a constructor states what it makes.
    fn constructed_by(&self, function: &Callable) -> Value {
        let is_stated = self.definition(function.symbol).declared.exists();
        if is_stated { self.result(function.symbol).substitute(&function.bindings) } else { Value::Nothing }
    }

    fn made(&self, made: &Value, file: FileId, arguments: &[Expr]) -> Value {
        match made {
            Value::Instance(class, bindings)
                if bindings.pairs().is_empty()
                    && !self.members_of_kind(*class, Kind::TypeParameter).is_empty() =>
            {
                let inferred = self.constructors(*class).first().map(|it| self.inferred(it, file, arguments));
                Value::Instance(*class, inferred.unwrap_or_default())
            }
            _ => made.clone(),
        }
    }

    /// What a function gives, in terms of its type parameters.
    pub fn result(&self, function: Symbol) -> Value {
        let definition = self.definition(function);
        let find = || {
            let result = if definition.declared.exists() {
                self.type_of(function.file, definition.declared)
            } else {
                self.value(function.file, definition.value).or_unknown()
            };
            let is_promised = definition.is(Flags::ASYNC) && !definition.is(Flags::GENERATOR);
            match result {
                Value::Promise(_) => result,
                _ if is_promised => Value::Promise(result.awaited().into()),
                _ => result,
            }
        };
        self.remember_value(&self.memos.results, function, find)
    }

    /// Its own, or the nearest that it inherits. A record without one stands for itself.
    pub fn constructors(&self, class: Symbol) -> Vec<Callable> {
        let inherits = self.has_habit(class.file, Habits::DYNAMIC);
        for &holder in std::iter::once(&class).chain(self.ancestors(class).iter().filter(|_| inherits)) {
            let mut found = self.members_of_kind(holder, Kind::Constructor);
            if found.is_empty() && self.definition(holder).is(Flags::RECORD) {
                found.push(holder);
            }
            if !found.is_empty() {
                return found.into_iter().map(|it| Callable { is_bound: true, ..unbound(it) }).collect();
            }
        }
        Vec::new()
    }

    /// The type arguments with which a class inherits a constructor.
    fn seen_from(&self, class: Symbol, own: &Bindings, constructor: Symbol) -> Bindings {
        let found =
            self.member(&Value::Instance(class, own.clone()), self.name(constructor), Space::Any, class.file);
        let bindings = found
            .parts
            .iter()
            .find_map(|part| if let Part::Symbol(it) = part { Some(it.bindings.clone()) } else { None });
        bindings.unwrap_or_else(|| own.clone())
    }

    /// Without the overloads that cannot take the call's arguments, unless none can.
    pub fn meaning_as_called(&self, file: FileId, mention: Expr) -> Rc<Meaning> {
        let (outline, meaning) = (self.outline(file), self.meaning(file, mention));
        let call = outline
            .call_of(mention)
            .filter(|_| meaning.symbols.len() > 1 && self.has_habit(file, Habits::OVERLOADS));
        let Some(Form::Call(_, arguments)) = call.map(|it| outline[it].form) else { return meaning };
        let fits = |it: Symbol| {
            self.definition(it).kind != Kind::Function
                || self.signature(&Callable::new(it, true)).misfit(outline, &outline[arguments]).is_none()
        };
        if !meaning.symbols.iter().any(|&it| fits(it)) {
            return meaning;
        }
        let mut fitting = Meaning::clone(&meaning);
        fitting.retain(fits);
        // Only types tell these apart. The nearest class's are taken, and the others stay possible.
        let nearest = self.owner(fitting.symbols[0]);
        let is_near = |it: Symbol| self.owner(it) == nearest || self.is_twin(it, fitting.symbols[0]);
        let far: Vec<_> =
            fitting.symbols.iter().copied().filter(|&it| self.is_member(it) && !is_near(it)).collect();
        if !far.is_empty() {
            fitting.retain(|it| !far.contains(&it));
            fitting.rest = Rest::Unknown;
        }
        Rc::new(fitting)
    }

    /// Everything that a call may run. `None` if some of it is not known.
    pub fn callees(&self, file: FileId, call: Expr) -> Option<Vec<Callable>> {
        let (Form::Call(callee, _) | Form::New(callee, _)) = self.outline(file)[call].form else {
            return None;
        };
        let value = self.value(file, callee).each(|value| match value {
            Value::Module(module, _) => self.value_of_meaning(&self.whole(*module)),
            _ => value.clone(),
        });
        let is_super = self.outline(file)[callee].form == Form::Super;
        let mut callees = Vec::new();
        for branch in value.branches() {
            match branch {
                Value::Function(function) => callees.push(function.clone()),
                Value::Instance(class, _) if is_super => callees.extend(self.constructors(*class)),
                Value::Type(made) => match (&**made, &self.classes_of(made)[..]) {
                    (Value::Instance(_, own), &[class]) => {
                        callees.extend(
                            self.constructors(class)
                                .into_iter()
                                .map(|it| Callable { bindings: self.seen_from(class, own, it.symbol), ..it }),
                        );
                    }
                    (_, &[class]) => callees.extend(self.constructors(class)),
                    _ => return None,
                },
                _ if is_super => {}
                _ => return None,
            }
        }
        Some(callees).filter(|it| !it.is_empty())
    }

    pub fn signature(&self, function: &Callable) -> Signature<'_> {
        let definition = self.definition(function.symbol);
        let mut parameters = self.members_of_kind(function.symbol, Kind::Parameter);
        if definition.is(Flags::RECORD) {
            let ancestors = self.ancestors(function.symbol);
            for &holder in ancestors
                .iter()
                .rev()
                .filter(|&&it| self.definition(it).is(Flags::RECORD))
                .chain([&function.symbol])
            {
                for field in self.members_of_kind(holder, Kind::Field) {
                    if !self.definition(field).is(Flags::STATIC | Flags::UNBOUND) {
                        parameters.retain(|&it| self.name(it) != self.name(field));
                        parameters.push(field);
                    }
                }
            }
        }
        let is_filled = function.is_bound || definition.is(Flags::STATIC);
        parameters.retain(|&it| !(is_filled && self.definition(it).is(Flags::RECEIVER)));
        Signature::new(
            parameters.into_iter().map(|it| (it, self.name(it), self.definition(it).flags)),
            definition.flags,
        )
    }

    /// The parameter, or the field, that a keyword argument names.
    pub(super) fn labelled(&self, file: FileId, call: Expr, name: &str) -> Meaning {
        let Some(callees) = self.callees(file, call) else { return Meaning::unknown() };
        let named = callees
            .iter()
            .filter_map(|it| Some(Callable { symbol: self.signature(it).named(name)?, ..it.clone() }));
        match self.follow(named, Space::Any) {
            found if found.is_found() => found,
            _ if callees.iter().any(|it| self.signature(it).takes_any_keyword()) => Meaning::unknown(),
            _ => Meaning::missing(Rest::Absent),
        }
    }
}
