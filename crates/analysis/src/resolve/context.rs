//! What the place of a literal says of its type.

use super::resolver::Resolver;
use super::value::{Symbol, Value};
use crate::language::{Habits, Rule};
use crate::layout::FileId;
use crate::outline::{Expr, Flags, Form, Kind, Place, Space};

impl Resolver<'_> {
    /// `Nothing` if the place asks for no type.
    pub fn expected(&self, file: FileId, expr: Expr) -> Value {
        self.remember_value(&self.memos.expected, (file, expr), || self.asked_by_place(file, expr))
    }

    fn asked_by_place(&self, file: FileId, expr: Expr) -> Value {
        let outline = self.outline(file);
        let outer = |outer| self.expected(file, outer);
        match outline[expr].place {
            Place::Argument(call, position) => self.expected_argument(file, call, expr, position as usize),
            Place::Assigned(target) => self.expected_of_target(file, target),
            Place::Initial(id) if outline[id].declared.exists() => self.type_of(file, outline[id].declared),
            Place::Initial(id) => self.inherited_type(Symbol { file, id }),
            Place::Returned(id) if outline[id].declared.exists() => {
                self.type_of(file, outline[id].declared).awaited()
            }
            Place::Returned(id) => self.function_context(Symbol { file, id }).each(|context| match context {
                Value::Function(it) if self.definition(it.symbol).declared.exists() => {
                    self.result(it.symbol).substitute(&it.bindings).awaited()
                }
                Value::Function(_) | Value::Nothing => Value::Nothing,
                Value::Callback(parts) => parts.last().cloned().unwrap_or(Value::Unknown),
                _ => Value::Unknown,
            }),
            Place::Typed(to) => self.type_of(file, to),
            Place::Item(group) => match outer(group) {
                Value::Nothing => Value::Nothing,
                container => self.index(&container, file),
            },
            Place::Branch(group) => outer(group),
            _ => Value::Nothing,
        }
    }

    fn expected_of_target(&self, file: FileId, target: Expr) -> Value {
        let outline = self.outline(file);
        match outline[target].form {
            Form::Name(_) => {
                let meaning = self.meaning(file, target);
                let stated = meaning.symbols.iter().find(|&&it| self.definition(it).declared.exists());
                stated.map_or(Value::Unknown, |&it| self.symbol_value(it))
            }
            _ => self.value(file, target),
        }
    }

    fn expected_argument(&self, file: FileId, call: Expr, argument: Expr, position: usize) -> Value {
        let outline = self.outline(file);
        let Some(callees) = self.callees(file, call) else {
            let (Form::Call(callee, _) | Form::New(callee, _)) = outline[call].form else {
                return Value::Unknown;
            };
            return match self.value(file, callee) {
                Value::Method(container, Rule::Plain) => self.index(&container, file),
                Value::Callback(parts) if position + 1 < parts.len() => parts[position].clone(),
                _ => Value::Unknown,
            };
        };
        let wanted = callees.iter().filter_map(|callee| {
            let parameter = self.signature(callee).taking(outline, argument, position)?;
            let wanted = self.stated_type(parameter);
            let is_generic = |it| !self.members_of_kind(it, Kind::TypeParameter).is_empty();
            let is_open = is_generic(callee.symbol)
                || self.owner(callee.symbol).is_some_and(|it| {
                    self.definition(callee.symbol).kind == Kind::Constructor && is_generic(it)
                });
            Some(if is_open {
                wanted.substitute(&self.inferred_around(callee, file, call))
            } else {
                wanted.substitute(&callee.bindings)
            })
        });
        Value::either(wanted).or_unknown()
    }

    /// Of one argument, for a parameter that takes several.
    pub(super) fn stated_type(&self, parameter: Symbol) -> Value {
        let definition = self.definition(parameter);
        match self.type_of(parameter.file, definition.declared) {
            Value::List(item) if definition.is(Flags::REST) => (*item).clone(),
            stated => stated,
        }
    }

    /// What the member that this one replaces is.
    fn inherited_type(&self, member: Symbol) -> Value {
        let Some(class) = self.owner(member).filter(|_| self.is_member(member)) else {
            return Value::Nothing;
        };
        let bases = self.bases(class);
        let found = bases.iter().map(|base| self.member(base, self.name(member), Space::Any, member.file));
        Value::either(found.filter(|it| !it.symbols.is_empty()).map(|it| self.value_of_meaning(&it)))
    }

    /// The type of function that is wanted where this one stands.
    fn function_context(&self, function: Symbol) -> Value {
        let literal = self.definition(function).literal;
        let wanted = if literal.exists() {
            self.expected(function.file, literal)
        } else {
            self.inherited_type(function)
        };
        wanted.each(|value| match value {
            Value::Instance(..) => self.called_member(value, function.file),
            _ => value.clone(),
        })
    }

    pub(super) fn given(&self, file: FileId, literal: Expr, position: usize) -> Value {
        let outline = self.outline(file);
        if let Place::Argument(call, _) = outline[literal].place
            && let Form::Call(callee, _) = outline[call].form
            && let callee = self.value(file, callee)
            && callee.branches().iter().any(|it| matches!(it, Value::Method(..)))
        {
            return callee.each(|method| match method {
                Value::Method(container, _) if position == 0 => match &**container {
                    Value::Promise(_) => container.awaited(),
                    Value::Map(_) if self.has_habit(file, Habits::DYNAMIC) => self.index(container, file),
                    Value::List(_) | Value::Tuple(_) => self.element(container, file),
                    _ => Value::Unknown,
                },
                _ => Value::Unknown,
            });
        }
        let Form::Defined(id) = outline[literal].form else { return Value::Unknown };
        self.function_context(Symbol { file, id }).each(|context| match context {
            Value::Function(wanted) => {
                let parameter = self.signature(wanted).at(position);
                parameter.map_or(Value::Unknown, |it| self.stated_type(it).substitute(&wanted.bindings))
            }
            Value::Callback(parts) if position + 1 < parts.len() => parts[position].clone(),
            Value::Plain | Value::Nothing => Value::Nothing,
            _ => Value::Unknown,
        })
    }
}
