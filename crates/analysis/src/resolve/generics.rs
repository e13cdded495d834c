//! What type parameters stand for, by type arguments or by the arguments of a call.

use super::resolver::Resolver;
use super::value::{Bindings, Callable, Symbol, Value};
use crate::language::Habits;
use crate::layout::FileId;
use crate::outline::{Expr, Form, Kind, Place};

impl Resolver<'_> {
    pub(super) fn inferred(&self, function: &Callable, file: FileId, arguments: &[Expr]) -> Bindings {
        self.completed(function, self.matched(function, file, arguments, &|_| true))
    }

    /// For the literals among a call's arguments, which cannot tell their own types.
    pub(super) fn inferred_around(&self, function: &Callable, file: FileId, call: Expr) -> Bindings {
        let outline = self.outline(file);
        let (Form::Call(_, arguments) | Form::New(_, arguments)) = outline[call].form else {
            return Bindings::default();
        };
        let is_named = |argument: Expr| {
            matches!(
                outline[argument].form,
                Form::Name(_) | Form::Member(..) | Form::This | Form::Call(..) | Form::New(..)
            )
        };
        let mut pairs = self.matched(function, file, &outline[arguments], &is_named);
        if !matches!(outline[call].place, Place::Argument(..)) {
            self.unify(&self.result(function.symbol), &self.expected(file, call), &mut pairs);
        }
        self.completed(function, pairs)
    }

    /// A type parameter that was not worked out is at least its bound, and may be any subtype.
    fn completed(&self, function: &Callable, pairs: Vec<(Symbol, Value)>) -> Bindings {
        let class = self
            .owner(function.symbol)
            .filter(|_| self.definition(function.symbol).kind == Kind::Constructor);
        let open = class
            .into_iter()
            .chain([function.symbol])
            .flat_map(|it| self.members_of_kind(it, Kind::TypeParameter));
        function
            .bindings
            .and(pairs)
            .and(open.map(|it| (it, Value::either([Value::Parameter(it), Value::Unknown]))))
    }

    fn matched(
        &self,
        function: &Callable,
        file: FileId,
        arguments: &[Expr],
        counts: &dyn Fn(Expr) -> bool,
    ) -> Vec<(Symbol, Value)> {
        let signature = self.signature(function);
        let mut pairs = Vec::new();
        for (position, &argument) in arguments.iter().enumerate().filter(|it| counts(*it.1)) {
            let Some(parameter) = signature.taking(self.outline(file), argument, position) else { continue };
            let wanted = self.stated_type(parameter);
            if matches!(wanted, Value::Function(_)) || wanted.has_parameter(&|_| true) {
                self.unify(&wanted, &self.value(file, argument), &mut pairs);
            }
        }
        pairs
    }

    /// Finds what the type parameters in `wanted` must be for it to match `given`.
    pub(super) fn unify(&self, wanted: &Value, given: &Value, pairs: &mut Vec<(Symbol, Value)>) {
        self.deeper(|| match (wanted, given) {
            (_, Value::Unknown | Value::Nothing) => {}
            (Value::Parameter(parameter), _) => pairs.push((*parameter, given.clone())),
            (Value::Type(a), Value::Type(b))
            | (Value::List(a), Value::List(b))
            | (Value::Promise(a), Value::Promise(b)) => {
                self.unify(a, b, pairs);
            }
            (Value::Map(a), Value::Map(b)) => {
                self.unify(&a.0, &b.0, pairs);
                self.unify(&a.1, &b.1, pairs);
            }
            (Value::Tuple(a), Value::Tuple(b)) => {
                a.iter().zip(b.iter()).for_each(|(a, b)| self.unify(a, b, pairs))
            }
            (Value::Instance(_, a), Value::Instance(_, b)) => {
                for (parameter, value) in a.pairs() {
                    b.get(*parameter).into_iter().for_each(|given| self.unify(value, given, pairs));
                }
            }
            (Value::Function(a), Value::Function(b)) => {
                if let wanted @ (Value::Parameter(_) | Value::Promise(_)) = self.result(a.symbol) {
                    self.unify(&wanted, &self.result(b.symbol).substitute(&b.bindings), pairs);
                }
            }
            (Value::Callback(parts), Value::Function(b)) => {
                parts.last().into_iter().for_each(|wanted| self.unify(wanted, &self.result(b.symbol), pairs));
            }
            (Value::Either(branches), _) => {
                // The branches with a shape of their own are tried first.
                let (bare, shaped): (Vec<_>, Vec<_>) =
                    branches.iter().partition(|it| matches!(it, Value::Parameter(_)));
                shaped.into_iter().chain(bare).for_each(|branch| self.unify(branch, given, pairs));
            }
            _ => {}
        });
    }

    pub(super) fn apply(&self, generic: &Value, file: FileId, arguments: &[Expr]) -> Value {
        let types = || arguments.iter().map(|&it| self.type_of(file, it)).collect::<Vec<_>>();
        let bind = |owner: Symbol| self.members_of_kind(owner, Kind::TypeParameter).into_iter().zip(types());
        generic.each(|value| match value {
            Value::Type(inner) => match &**inner {
                Value::Instance(class, own) if own.pairs().is_empty() && bind(*class).next().is_some() => {
                    Value::Instance(*class, own.and(bind(*class))).into_type()
                }
                _ => self.alias_applied(inner, &types()).into_type(),
            },
            Value::Function(function) => Value::Function(Callable {
                bindings: function.bindings.and(bind(function.symbol)),
                ..function.clone()
            }),
            Value::Outside(_) | Value::Package(_) => self.library_generic(value, &types(), file),
            Value::Method(_, _) | Value::Foreign | Value::Plain if !self.has_habit(file, Habits::DYNAMIC) => {
                self.library_method_applied(value, &types())
            }
            // Some languages write an index as they write type arguments.
            _ => match (value, arguments) {
                (Value::Method(..), _) => self.library_method_applied(value, &types()),
                _ => self.index(value, file),
            },
        })
    }

    /// An alias's value is already unfolded, so its parameters are found through those that the value still holds.
    fn alias_applied(&self, aliased: &Value, types: &[Value]) -> Value {
        let alias = std::cell::Cell::new(None);
        let note_alias = |parameter| {
            alias.set(self.owner(parameter).filter(|&it| self.definition(it).kind == Kind::TypeAlias));
            alias.get().is_some()
        };
        aliased.has_parameter(&note_alias);
        let literal = self.classes_of(aliased).into_iter().find_map(|it| {
            let outline = self.outline(it.file);
            outline
                .enclosing(outline[it.id].scope)
                .find(|&id| outline[id].kind == Kind::TypeAlias)
                .map(|id| it.beside(id))
        });
        let Some(alias) = alias.get().or(literal) else { return aliased.clone() };
        let bindings = Bindings::default()
            .and(self.members_of_kind(alias, Kind::TypeParameter).into_iter().zip(types.iter().cloned()));
        aliased.substitute(&bindings).each(|value| match value {
            Value::Instance(class, own) if self.name(*class).is_empty() => {
                Value::Instance(*class, own.and(bindings.pairs().iter().cloned()))
            }
            _ => value.clone(),
        })
    }
}
