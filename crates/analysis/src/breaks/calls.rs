//! Calls that no longer fit what they call.

use super::comparison::Comparison;
use super::difference::Pair;
use super::report::Cause;
use super::results::result_count;
use crate::language::Habits;
use crate::outline::{Definition, DefinitionId, Expr, Flags, Form, Kind, Outline, Place, Space};
use crate::references::{Hit, Role, Search, Spelling, Verdict, constructions};
use crate::resolve::{Callable, Misfit, Resolver, Signature, Symbol, Value};
use crate::span::Span;
use crate::words::occurrences;

type Shape<'a> = Vec<Vec<(&'a str, Flags)>>;

impl<'a> Comparison<'a> {
    /// Overloads stand in for the body that serves them.
    fn signatures(&self, r: &'a Resolver<'a>, ids: &[DefinitionId], is_bound: bool) -> Vec<Signature<'a>> {
        let symbols = ids.iter().map(|&id| self.symbol(id));
        let callables: Vec<_> = if r.definition(self.symbol(ids[0])).kind.has_members() {
            symbols.flat_map(|class| r.constructors(class)).collect()
        } else {
            symbols
                .filter(|&it| r.definition(it).kind.is_callable())
                .map(|it| Callable::new(it, is_bound))
                .collect()
        };
        self.visible(callables.iter().map(|it| r.signature(it)).collect())
    }

    fn visible(&self, mut all: Vec<Signature<'a>>) -> Vec<Signature<'a>> {
        if self.has(Habits::DYNAMIC) && all.iter().any(|it| it.flags.contains(Flags::PROTOTYPE)) {
            // With no compiler in between, a call need only fit the body.
            let is_body_called = !self.has(Habits::EXPLICIT_EXPORTS)
                && all.iter().any(|it| !it.flags.contains(Flags::PROTOTYPE));
            all.retain(|it| it.flags.contains(Flags::PROTOTYPE) != is_body_called);
        }
        all.retain(|it| !it.flags.intersects(Flags::GETTER | Flags::SETTER));
        all
    }

    fn shape(&self, r: &'a Resolver<'a>, ids: &[DefinitionId]) -> Shape<'a> {
        let kept = Flags::OPTIONAL | Flags::REST | Flags::KEYWORD_ONLY | Flags::RECEIVER;
        let parameters =
            |it: &Signature<'a>| it.parameters.iter().map(|it| (it.name, it.flags & kept)).collect();
        self.signatures(r, ids, false).iter().map(parameters).collect()
    }

    /// The ways in which calls of it may have broken.
    pub fn call_changes(&self, pair: &Pair) -> Vec<Cause> {
        let (Some(&old), Some(&new)) = (pair.old.first(), pair.new.first()) else { return Vec::new() };
        let (was, is) = (&self.old[old], &self.new[new]);
        let are_functions = was.kind == Kind::Function && is.kind == Kind::Function;
        let are_classes = was.kind == is.kind && matches!(is.kind, Kind::Class | Kind::Variant);
        let are_same =
            || {
                pair.old.len() == pair.new.len()
                    && pair.old.iter().zip(&pair.new).all(|(&a, &b)| {
                        self.old.text(self.old[a].extent) == self.new.text(self.new[b].extent)
                    })
            };
        let is_read = |it: &Definition| it.is(Flags::GETTER) || it.kind == Kind::Field;
        let is_called = |it: &Definition| {
            it.kind == Kind::Function && !it.is(Flags::GETTER | Flags::SETTER | Flags::WRAPPED)
        };
        let holds_function = |r: &Resolver, id| {
            !matches!(
                r.value_of_meaning(&r.aliased(self.symbol(id))),
                Value::Plain | Value::Foreign | Value::List(_) | Value::Map(_)
            )
        };
        if is_called(was) && is_read(is) && (is.is(Flags::GETTER) || !holds_function(self.after, new)) {
            return vec![Cause::Property];
        } else if is_read(was)
            && is_called(is)
            && (was.is(Flags::GETTER) || !holds_function(self.before, old))
        {
            return vec![Cause::Method];
        }
        if !(are_functions || are_classes || is.kind == Kind::Constructor) || are_same() {
            return Vec::new();
        }
        let mut causes = Vec::new();
        if self.shape(self.before, &pair.old) != self.shape(self.after, &pair.new) {
            causes.push(Cause::Parameters);
        }
        if are_functions && !is.is(Flags::WRAPPED) {
            match (was.is(Flags::ASYNC), is.is(Flags::ASYNC)) {
                (false, true) if !matches!(self.before.result(self.symbol(old)), Value::Promise(_)) => {
                    causes.push(Cause::Async)
                }
                (true, false)
                    if self.has(Habits::LAZY_ASYNC)
                        && !matches!(
                            self.after.result(self.symbol(new)),
                            Value::Promise(_) | Value::Unknown
                        ) =>
                {
                    causes.push(Cause::NotAsync)
                }
                _ => {}
            }
            if result_count(self.old, old)
                .zip(result_count(self.new, new))
                .is_some_and(|(was, is)| was != is && (was.max(is) > 1 || self.has(Habits::SEVERAL_RESULTS)))
            {
                causes.push(Cause::Results);
            }
        }
        causes
    }

    pub fn check_calls(&self, pair: &Pair, cause: Cause) {
        let (r, id) = (self.after, pair.new[0]);
        let is_class = self.new[id].kind.has_members();
        let hits = if is_class {
            let calls = constructions(r, self.symbol(id), &mut self.coverage.borrow_mut());
            let hit = |(file, call)| Hit {
                mention: Some(call),
                ..Hit::new(file, r.outline(file)[call].span.start, Verdict::Sure, Role::Call)
            };
            calls.into_iter().map(hit).collect()
        } else {
            self.with_calls_by_other_names(self.search(r, &pair.new, &|_| true))
        };
        let judge = |hit: &Hit| {
            let outline = r.outline(hit.file);
            let call = hit.mention.and_then(|it| if is_class { Some(it) } else { outline.call_of(it) });
            let verdict = match (&cause, call, hit.definition) {
                // A constructor's other calls are judged with its class.
                _ if self.new[id].kind == Kind::Constructor
                    && hit.mention.is_some_and(|it| !matches!(outline[it].form, Form::Member(..))) =>
                {
                    None
                }
                (Cause::Parameters, Some(call), _) => self.misfit(pair, hit, call),
                (Cause::Parameters, None, Some(other)) => {
                    self.unmatched(pair, Symbol { file: hit.file, id: other }, hit.role)
                }
                (Cause::Parameters, None, None) if hit.role == Role::Text => {
                    self.called_in_template(pair, hit, &hits)
                }
                (Cause::Parameters, None, None) => self.passed_on(pair, hit),
                (Cause::Results, Some(call), _) => self.miscounted(pair, outline, call),
                (Cause::Property, Some(_), _) => Some(Verdict::Sure),
                (Cause::Method, None, None) => (hit.role == Role::Read).then_some(Verdict::Sure),
                (Cause::Async | Cause::NotAsync, Some(call), _) => self.misawaited(&cause, hit.file, call),
                _ => None,
            };
            Some(Hit { verdict: verdict?.max(hit.verdict), ..*hit })
        };
        let mut broken: Vec<_> = hits.iter().filter_map(judge).collect();
        if cause == Cause::Parameters && !is_class {
            broken.extend(self.broken_promise(pair).into_iter().chain(self.heirs_without(pair)));
            if self.has(Habits::OVERLOADS) {
                // With other parameters, an override no longer counts as one.
                let earlier = self.search(self.before, &pair.old, &|file| file != self.file);
                broken.extend(earlier.iter().filter(|hit| hit.role == Role::Override).filter_map(judge));
            }
            if self.has(Habits::STRUCTURAL) {
                self.check_conformance(pair.old[0]);
            }
        }
        let named = self.new.owner(id).filter(|_| self.new[id].kind == Kind::Constructor).unwrap_or(id);
        self.report(self.new.qualified_name(named), cause, broken, Vec::new());
    }

    /// A variable or a field may hold the function, and be called in its place.
    fn with_calls_by_other_names(&self, mut hits: Vec<Hit>) -> Vec<Hit> {
        let r = self.after;
        let holder = |hit: &Hit| {
            let outline = r.outline(hit.file);
            let Place::Initial(id) = outline[hit.mention.filter(|_| hit.is_sure())?].place else {
                return None;
            };
            (outline[id].kind != Kind::Alias && !outline[id].declared.exists())
                .then_some(Symbol { file: hit.file, id })
        };
        for held in hits.iter().filter_map(holder).collect::<Vec<_>>() {
            let targets = [held];
            let is_in_reach = |files: &mut Vec<_>| {
                files.retain(|&file| file == held.file || !r.outline(held.file).is_local(held.id))
            };
            let search = Search::among(r, r.name(held), &targets, &is_in_reach);
            hits.extend(search.hits.iter().filter(|hit| hit.is_sure() && hit.role == Role::Call));
            self.coverage.borrow_mut().merge(search.coverage);
        }
        hits
    }

    fn misfit(&self, pair: &Pair, hit: &Hit, call: Expr) -> Option<Verdict> {
        let (r, outline) = (self.after, self.after.outline(hit.file));
        let (Form::Call(_, arguments) | Form::New(_, arguments)) = outline[call].form else { return None };
        let arguments = &outline[arguments];
        let callees = r.callees(hit.file, call).filter(|_| hit.is_sure());
        let is_bound = callees.as_ref().is_none_or(|all| all.iter().any(|it| it.is_bound));
        let old = self.signatures(self.before, &pair.old, is_bound);
        let new = match &callees {
            Some(callees) => self.visible(callees.iter().map(|it| r.signature(it)).collect()),
            None => self.signatures(r, &pair.new, is_bound),
        };
        let is_lenient = |it: &Signature| it.flags.contains(Flags::LENIENT);
        let fitted = |it: &&Signature| {
            it.misfit(outline, arguments).is_none_or(|misfit| is_lenient(it) && misfit == Misfit::TooFew)
        };
        let had_no_constructor =
            old.is_empty() && arguments.is_empty() && self.new[pair.new[0]].kind.has_members();
        let was = old.iter().find(fitted);
        if was.is_none() && !had_no_constructor {
            return None;
        }
        // An override with other parameters is one more overload, beside the library's.
        if self.has(Habits::OVERLOADS) && was.is_some_and(|it| it.flags.contains(Flags::OVERRIDE)) {
            return None;
        }
        let is_wrapped = new.iter().any(|it| it.flags.contains(Flags::WRAPPED));
        let decorators =
            |outline: &'a Outline, id| outline.code(Span { end: outline.position(id), ..outline[id].extent });
        if is_wrapped && decorators(self.old, pair.old[0]) != decorators(self.new, pair.new[0]) {
            return None;
        }
        let positional = arguments
            .iter()
            .take_while(|&&it| !matches!(outline[it].form, Form::Keyword(..) | Form::Spread(_)))
            .count();
        let is_shifted = matches!((was, &new[..]), (Some(was), [is]) if is_shifted(was, is, positional));
        let misfits: Option<Vec<_>> = new.iter().map(|it| it.misfit(outline, arguments)).collect();
        let is_touched = (self.is_rewritten)(r.path(hit.file), outline.spelling(call));
        match (misfits.filter(|it| !it.is_empty()), &new[..]) {
            (None, _) if self.has(Habits::OVERLOADS) && old.len() > 1 => {
                // A subclass's overload may seem to hide a generic one that still takes the call.
                let of = |kept: &[Signature]| self.of_lost_overload(&old, kept, hit.file, arguments);
                Some(of(&new)?.max(of(&self.signatures(r, &pair.new, is_bound))?))
            }
            (None, _) => (is_shifted && !is_touched).then_some(Verdict::Possible),
            (Some(_), _) if is_wrapped => Some(Verdict::Possible),
            (Some(misfits), [only]) if is_lenient(only) => match misfits[0] {
                _ if is_shifted => {
                    Some(if is_touched && hit.file != self.file { Verdict::Possible } else { Verdict::Sure })
                }
                Misfit::TooFew if was.is_some_and(|it| it.misfit(outline, arguments).is_some()) => None,
                // A new last parameter may be one that callers can leave out.
                Misfit::TooFew => only
                    .parameters
                    .iter()
                    .skip(positional)
                    .any(|it| self.seems_needed(it.symbol))
                    .then_some(Verdict::Possible),
                _ => Some(Verdict::Possible),
            },
            _ => Some(if callees.is_some() { Verdict::Sure } else { Verdict::Possible }),
        }
    }

    /// Whether a parameter has a stated type, is taken apart, or is used.
    fn seems_needed(&self, parameter: Symbol) -> bool {
        let (r, name) = (self.after, self.after.name(parameter));
        let is_used = |function| {
            occurrences(r.outline(parameter.file).text(r.definition(function).extent), name).nth(1).is_some()
        };
        r.definition(parameter).declared.exists()
            || name.is_empty()
            || r.owner(parameter).is_some_and(is_used)
    }

    fn counts(&self, r: &'a Resolver<'a>, ids: &[DefinitionId]) -> Vec<(usize, usize)> {
        self.signatures(r, ids, true).iter().map(Signature::counts).collect()
    }

    /// An override or a prototype that matched the old parameters, and does not match the new.
    fn unmatched(&self, pair: &Pair, other: Symbol, role: Role) -> Option<Verdict> {
        let (r, definition) = (self.after, self.after.definition(other));
        let (old, new) = (self.counts(self.before, &pair.old), self.counts(r, &pair.new));
        let own = r.signature(&Callable::new(other, true)).counts();
        let has = |counts: &[(usize, usize)]| counts.iter().any(|it| it.1 == own.1);
        let changed = self.symbol(pair.new[0]);
        if !definition.kind.is_callable() || !has(&old) || has(&new) || self.has(Habits::STRUCTURAL) {
            return None;
        }
        match role {
            Role::Declaration => (definition.is(Flags::PROTOTYPE)
                != self.new[changed.id].is(Flags::PROTOTYPE))
            .then_some(Verdict::Sure),
            Role::Override if self.has(Habits::OVERLOADS) && self.overrides_another(other) => None,
            Role::Override if self.has(Habits::EXACT_OVERRIDES) => {
                Some(if definition.is(Flags::OVERRIDE) || self.new[changed.id].is(Flags::ABSTRACT) {
                    Verdict::Sure
                } else {
                    Verdict::Possible
                })
            }
            Role::Override => new.iter().all(|it| it.0 > own.1 || own.0 > it.1).then_some(Verdict::Possible),
            _ => None,
        }
    }

    pub fn overrides_another(&self, member: Symbol) -> bool {
        let r = self.after;
        let bases = r.class_of(member).map(|it| r.bases(it)).unwrap_or_default();
        bases
            .iter()
            .flat_map(|base| r.member(base, r.name(member), Space::Any, member.file).symbols)
            .any(|it| r.overrides(member, it))
    }

    /// A template's calls are not parsed. Its file has imported the function, which now needs more arguments.
    fn called_in_template(&self, pair: &Pair, hit: &Hit, all: &[Hit]) -> Option<Verdict> {
        let is_imported = all.iter().any(|it| it.file == hit.file && it.is_sure());
        let is_called =
            Spelling::at(self.after.outline(hit.file).source(), hit.at, self.new.name(pair.new[0]))
                .is_called();
        let needs_more = self.counts(self.after, &pair.new).iter().map(|it| it.0).min()
            > self.counts(self.before, &pair.old).iter().map(|it| it.0).min();
        (is_imported && is_called && needs_more).then_some(Verdict::Possible)
    }

    /// A function that is passed as a value is called where we cannot see.
    fn passed_on(&self, pair: &Pair, hit: &Hit) -> Option<Verdict> {
        let ([old], [new]) =
            (&self.counts(self.before, &pair.old)[..], &self.counts(self.after, &pair.new)[..])
        else {
            return None;
        };
        let differs = if self.has(Habits::DYNAMIC) {
            new.0 > old.1 && !self.new[pair.new[0]].is(Flags::WRAPPED | Flags::LENIENT)
        } else {
            old.1 != new.1 && old.0 != new.0
        };
        let is_passed = matches!(
            self.after.outline(hit.file)[hit.mention?].place,
            Place::Argument(..)
                | Place::Assigned(_)
                | Place::Initial(_)
                | Place::Item(_)
                | Place::Returned(_)
        );
        (differs && hit.is_sure() && hit.role == Role::Read && (is_passed || !self.has(Habits::DYNAMIC)))
            .then_some(Verdict::Possible)
    }
}

/// Whether an argument now goes to another parameter, while the one that took it has moved.
fn is_shifted(old: &Signature, new: &Signature, arguments: usize) -> bool {
    let moved = |(position, name): (usize, &str)| {
        !name.is_empty() && new.positional().position(|it| it.name == name).is_some_and(|now| now != position)
    };
    old.positional().take(arguments).map(|it| it.name).enumerate().any(moved)
}
