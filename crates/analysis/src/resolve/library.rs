//! Applies a language's tables of what its library does to the project's types.

use super::resolver::Resolver;
use super::value::Value;
use crate::language::{Habits, Rule, Shape, look_up};
use crate::layout::FileId;
use crate::outline::{Expr, Form};

/// The last two parts of its name.
fn name_of(value: &Value) -> Option<(&str, &str)> {
    match value {
        Value::Outside(name) => Some((&name.0, &name.1)),
        Value::Package(path) => {
            let mut parts = path.rsplit('.');
            parts.next().map(|name| (parts.next().unwrap_or_default(), name))
        }
        _ => None,
    }
}

impl Resolver<'_> {
    /// A value of a library's type, if the language knows its shape.
    pub(super) fn library_type(&self, named: &Value, arguments: &[Value], file: FileId) -> Option<Value> {
        let argument = |position: usize| arguments.get(position).cloned().unwrap_or(Value::Unknown);
        Some(match look_up(self.language(file).library.shapes, name_of(named)?.1)? {
            Shape::List => Value::list(argument(0)),
            Shape::Map => Value::map(argument(0), argument(1)),
            Shape::Promise => Value::Promise(argument(0).into()),
            Shape::Tuple if arguments.len() < 2 => Value::list(argument(0)),
            Shape::Tuple => Value::Tuple(arguments.into()),
            Shape::Union => Value::either(arguments.iter().cloned()).or_unknown(),
            Shape::Same => argument(0),
            // The second branch keeps a literal from being held to every field.
            Shape::Loose => Value::either([argument(0), Value::Plain]),
            Shape::Class => argument(0).into_type(),
            Shape::Callback => Value::Callback(arguments.into()),
            Shape::Consumer => Value::Callback([argument(0), Value::Unknown].into()),
            Shape::Result => self.call(&argument(0), file, &[]),
            Shape::Any => Value::Unknown,
        })
    }

    pub(super) fn library_generic(&self, named: &Value, arguments: &[Value], file: FileId) -> Value {
        if let Some(made) = self.library_type(named, arguments, file) {
            return Value::Type(made.into());
        }
        match (self.function_rule(named, file), arguments) {
            (Some(Rule::Instance), [first, ..]) => Value::Method(first.clone().into(), Rule::Same),
            (Some(Rule::Wrapped), [first, ..]) => {
                Value::Method(Value::list(first.clone()).into(), Rule::Same)
            }
            (Some(_), _) => named.clone(),
            // It may hand out, or stand in for, what it was given.
            _ if !arguments.iter().all(Value::is_foreign) => Value::Unknown,
            _ => named.clone(),
        }
    }

    pub(super) fn library_method_applied(&self, method: &Value, arguments: &[Value]) -> Value {
        match method {
            Value::Method(..) => method.clone(),
            _ if arguments.iter().all(Value::is_foreign) => method.clone(),
            _ => Value::Unknown,
        }
    }

    fn function_rule(&self, named: &Value, file: FileId) -> Option<Rule> {
        let (owner, name) = name_of(named)?;
        let functions = self.language(file).library.functions;
        look_up(functions, &format!("{owner}.{name}")).or_else(|| look_up(functions, name))
    }

    pub(super) fn library_call(&self, named: &Value, file: FileId, arguments: &[Expr]) -> Value {
        let Some((owner, name)) = name_of(named) else { return Value::Unknown };
        if let Some(rule) = self.function_rule(named, file) {
            let first = || arguments.first().map_or(Value::Unknown, |&it| self.value(file, it));
            return match rule {
                Rule::Plain => Value::Plain,
                Rule::Paired
                    if arguments
                        .iter()
                        .any(|&it| matches!(self.outline(file)[it].form, Form::Keyword(..))) =>
                {
                    Value::map(Value::Unknown, Value::Unknown)
                }
                Rule::Instance => arguments.first().map_or(Value::Unknown, |&it| self.type_of(file, it)),
                _ => self.by_method_rule(rule, &first(), file, arguments.get(1..).unwrap_or_default()),
            };
        }
        let shaped = |name| self.library_type(&Value::outside("", name), &[], file);
        if let Some(container) = shaped(name).or_else(|| shaped(owner)) {
            return container;
        }
        let makes_its_own = self.has_habit(file, Habits::CLOSED_LIBRARY)
            || name.starts_with(char::is_uppercase)
            || (name == "new" && owner.starts_with(char::is_uppercase));
        if makes_its_own && arguments.iter().all(|&it| self.value(file, it).is_foreign()) {
            Value::Foreign
        } else {
            Value::Unknown
        }
    }

    pub(super) fn by_method_rule(
        &self,
        rule: Rule,
        receiver: &Value,
        file: FileId,
        arguments: &[Expr],
    ) -> Value {
        let argument = || arguments.first().map_or(Value::Unknown, |&it| self.value(file, it));
        let returned = || self.call(&argument(), file, &[]);
        let pairs = |one, other| Value::list(Value::Tuple([one, other].into()));
        let keys =
            || receiver.each(|it| if let Value::Map(entry) = it { entry.0.clone() } else { Value::Unknown });
        match rule {
            Rule::Same => receiver.clone(),
            Rule::Item if matches!(receiver, Value::Promise(_)) => receiver.awaited(),
            Rule::Item => self.index(receiver, file),
            Rule::Items => Value::list(self.index(receiver, file)),
            Rule::Keys => Value::list(keys()),
            Rule::Entries => pairs(keys(), self.index(receiver, file)),
            Rule::Iterated => Value::list(self.element(receiver, file)),
            Rule::Paired => receiver.each(|source| match (source, self.element(source, file)) {
                (Value::Map(_), _) => source.clone(),
                (_, pair) => Value::map(self.part(&pair, 0, file), self.part(&pair, 1, file)),
            }),
            Rule::Enumerated => pairs(Value::Plain, self.element(receiver, file)),
            Rule::Zipped => pairs(self.element(receiver, file), self.element(&argument(), file)),
            Rule::Mapped if matches!(receiver, Value::Promise(_)) => {
                Value::Promise(returned().awaited().into())
            }
            Rule::Mapped => Value::list(returned()),
            Rule::Chained => returned(),
            Rule::Called => self.call(receiver, file, &[]),
            Rule::Wrapped => Value::list(receiver.clone()),
            Rule::Promised => Value::Promise(receiver.awaited().into()),
            Rule::Instance => receiver.instance(),
            Rule::Class => receiver.clone().into_type(),
            Rule::Plain => Value::Plain,
        }
    }
}
