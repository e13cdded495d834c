//! Calls that take a result as it no longer is: in another number, or without waiting for it.

use super::comparison::Comparison;
use super::difference::Pair;
use super::report::Cause;
use crate::language::Habits;
use crate::layout::FileId;
use crate::outline::{DefinitionId, Expr, Flags, Form, Outline, Place};
use crate::references::{Search, Verdict};
use crate::resolve::Symbol;

impl Comparison<'_> {
    pub(super) fn miscounted(&self, pair: &Pair, caller: &Outline, call: Expr) -> Option<Verdict> {
        let (old, new) = (result_count(self.old, pair.old[0])?, result_count(self.new, pair.new[0])?);
        match caller[call].place {
            Place::Unpacked(taken) => (taken == old && taken != new).then_some(Verdict::Sure),
            Place::Discarded => None,
            Place::Returned(function) if self.has(Habits::SEVERAL_RESULTS) => {
                (result_count(caller, function) != Some(new)).then_some(Verdict::Sure)
            }
            _ if old != 1 => None,
            Place::Argument(outer, 0) if matches!(caller[outer].form, Form::Call(_, all) if caller[all].len() == 1) => {
                Some(Verdict::Possible)
            }
            _ => Some(if self.has(Habits::SEVERAL_RESULTS) { Verdict::Sure } else { Verdict::Possible }),
        }
    }

    pub(super) fn misawaited(&self, cause: &Cause, file: FileId, call: Expr) -> Option<Verdict> {
        let caller = self.after.outline(file);
        match (cause, caller[call].place) {
            (Cause::NotAsync, place) => (place == Place::Awaited).then_some(Verdict::Sure),
            (_, Place::Awaited) => None,
            (_, Place::Initial(held)) if matches!(caller[call].form, Form::Call(..)) => {
                let targets = [Symbol { file, id: held }];
                let uses = Search::among(self.after, caller.name(held), &targets, &|files| {
                    files.retain(|&it| it == file)
                })
                .hits;
                let verdicts = uses
                    .iter()
                    .filter(|it| it.is_sure())
                    .filter_map(|it| self.misawaited(cause, file, it.mention?));
                verdicts.min().or(uses.is_empty().then_some(Verdict::Possible))
            }
            (_, Place::Receiver(member))
                if matches!(caller.spelling(member), "then" | "catch" | "finally") =>
            {
                None
            }
            (_, Place::Returned(function))
                if caller[function].is(Flags::ASYNC) && !self.has(Habits::LAZY_ASYNC) =>
            {
                None
            }
            (_, Place::Discarded) if self.has(Habits::LAZY_ASYNC) => Some(Verdict::Sure),
            (_, Place::Other | Place::Receiver(_) | Place::Unpacked(_)) => Some(Verdict::Sure),
            _ => Some(Verdict::Possible),
        }
    }
}

pub(super) fn result_count(outline: &Outline, function: DefinitionId) -> Option<u32> {
    fn count(outline: &Outline, result: Expr, is_type: bool) -> Option<u32> {
        match outline[result].form {
            Form::Tuple(parts) => Some(outline[parts].len() as u32),
            Form::Apply(generic, parts) if outline.spelling(generic).eq_ignore_ascii_case("tuple") => {
                Some(outline[parts].len() as u32).filter(|&it| it > 1)
            }
            Form::Either(branches) if !is_type => {
                let mut counts = outline[branches].iter().map(|&it| count(outline, it, false));
                counts.next()?.filter(|&first| counts.all(|it| it == Some(first)))
            }
            Form::Either(_) => None,
            Form::Apply(generic, _) if matches!(outline.spelling(generic), "Optional" | "Union") => None,
            Form::Plain if result.exists() => Some(1),
            _ => is_type.then_some(1),
        }
    }
    let definition = &outline[function];
    count(outline, definition.declared.or(definition.value), definition.declared.exists())
}
