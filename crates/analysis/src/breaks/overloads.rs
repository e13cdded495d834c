//! Where overloads differ only in their types, a call that still fits one by number may have been another's.

use super::comparison::Comparison;
use crate::language::Habits;
use crate::layout::FileId;
use crate::outline::{Expr, Flags, Form, Kind, Outline};
use crate::references::Verdict;
use crate::resolve::{Resolver, Signature, Symbol, Value};

/// The name of a symbol's stated type, without its arguments.
fn type_name<'a>(r: &Resolver<'a>, symbol: Symbol) -> &'a str {
    let outline: &Outline = r.outline(symbol.file);
    match outline[outline[symbol.id].declared].form {
        Form::List(_) => "[]",
        Form::Plain => outline
            .text(outline[symbol.id].extent)
            .split_whitespace()
            .rev()
            .nth(1)
            .filter(|_| outline[symbol.id].kind == Kind::Parameter)
            .unwrap_or_default(),
        _ => outline.spelling(outline.head(outline[symbol.id].declared)),
    }
}

fn types<'a>(r: &Resolver<'a>, signature: &Signature) -> Vec<&'a str> {
    signature.parameters.iter().map(|it| type_name(r, it.symbol)).collect()
}

impl Comparison<'_> {
    /// For a call that fits some of the new overloads by number.
    pub fn of_lost_overload(
        &self,
        old: &[Signature],
        new: &[Signature],
        file: FileId,
        arguments: &[Expr],
    ) -> Option<Verdict> {
        let (before, r) = (self.before, self.after);
        let fitting = |it: &&Signature| it.misfit(r.outline(file), arguments).is_none();
        let count = |all: &[Signature]| {
            all.iter()
                .filter(|it| it.parameters.iter().all(|it| it.symbol.file == self.file))
                .filter(fitting)
                .count()
        };
        let is_lost = |it: &&Signature| new.iter().all(|kept| types(r, kept) != types(before, it));
        let lost = old
            .iter()
            .filter(fitting)
            .filter(is_lost)
            .filter_map(|it| self.agreement(before, it, file, arguments))
            .max()
            .filter(|_| count(new) < count(old))?;
        match new.iter().filter(fitting).filter_map(|it| self.agreement(r, it, file, arguments)).max() {
            None => Some(Verdict::Sure),
            Some(kept) => (lost >= kept).then_some(Verdict::Possible),
        }
    }

    /// How many arguments are seen to have their parameter's type. `None` if one cannot have it.
    fn agreement(
        &self,
        of: &Resolver,
        signature: &Signature,
        file: FileId,
        arguments: &[Expr],
    ) -> Option<usize> {
        let (r, outline) = (self.after, self.after.outline(file));
        let mut agreeing = 0;
        for (position, &argument) in arguments.iter().enumerate() {
            let Some(parameter) = signature
                .taking(outline, argument, position)
                .filter(|&it| !of.definition(it).is(Flags::REST))
            else {
                continue;
            };
            let (wanted, value) = (type_name(of, parameter), r.value(file, argument));
            let named = match outline[argument].form {
                Form::Call(callee, _) => callee,
                _ => argument,
            };
            let stated = matches!(outline[named].form, Form::Name(_) | Form::Member(..))
                .then(|| r.meaning(file, named).symbols.first().map(|&it| type_name(r, it)))
                .flatten();
            let classes = r
                .classes_of(&value)
                .into_iter()
                .flat_map(|it| r.ancestors(it).iter().copied().chain([it]).collect::<Vec<_>>());
            let is_same = (!wanted.is_empty() && stated == Some(wanted))
                || classes.into_iter().any(|it| r.name(it) == wanted);
            let is_ours = matches!(of.symbol_value(parameter), Value::Instance(class, _) if of.definition(class).kind == Kind::Class);
            if is_ours
                && !is_same
                && matches!(value, Value::Plain | Value::Foreign)
                && self.has(Habits::CLOSED_LIBRARY)
            {
                return None;
            }
            agreeing += usize::from(
                is_same
                    || (value == Value::Plain
                        && (of.symbol_value(parameter) == Value::Plain
                            || wanted.eq_ignore_ascii_case("string"))),
            );
        }
        Some(agreeing)
    }
}
