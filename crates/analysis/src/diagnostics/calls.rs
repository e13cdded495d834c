//! Calls whose arguments cannot fit, by their number and their keywords.

use super::fault::{Diagnostic, Fault};
use super::members::is_the_object_it_seems;
use crate::checks::Proves;
use crate::coverage::Coverage;
use crate::language::Habits;
use crate::layout::FileId;
use crate::outline::{Expr, Flags, Form, Kind, Outline, Space};
use crate::references::{Verdict, descendants};
use crate::resolve::{Callable, Misfit, Resolver, Signature, Symbol, Value};
use crate::words::{has_word, nearest};

pub fn misfit(r: &Resolver, file: FileId, call: Expr) -> Option<Fault> {
    let outline = r.outline(file);
    let (Form::Call(_, arguments) | Form::New(_, arguments)) = outline[call].form else { return None };
    let (arguments, mut callees) = (&outline[arguments], r.callees(file, call)?);
    let is = |it: &Callable, flags| r.definition(it.symbol).is(flags);
    // One call may give several results, each an argument.
    let is_spread = r.has_habit(file, Habits::SEVERAL_RESULTS)
        && matches!(arguments, [only] if matches!(outline[*only].form, Form::Call(..)));
    if is_spread || callees.iter().any(|it| is(it, Flags::WRAPPED | Flags::LENIENT)) {
        return None;
    }
    let definitions: Vec<_> = callees.iter().map(|it| it.symbol).collect();
    callees.retain(|it| {
        !definitions
            .iter()
            .any(|&later| later.file == it.symbol.file && r.outline(later.file).hides(later.id, it.symbol.id))
    });
    let mut faults = callees.iter().map(|it| fault_of(&r.signature(it), outline, arguments));
    // Each platform builds one of several twins, and any must fit. Of overloads one is enough.
    let is_always_built = || !outline.ids().any(|id| outline[id].is(Flags::CONDITIONAL));
    if callees.iter().all(|it| is(it, Flags::CONDITIONAL)) && is_always_built() {
        return faults.find_map(|it| it);
    }
    faults.collect::<Option<Vec<_>>>()?.into_iter().next()
}

fn fault_of(signature: &Signature, caller: &Outline, arguments: &[Expr]) -> Option<Fault> {
    let taken = |(position, &argument): (usize, &Expr)| signature.taking(caller, argument, position);
    Some(match signature.misfit(caller, arguments)? {
        Misfit::TooMany => Fault::TooManyArguments,
        Misfit::TooFew => {
            let filled: Vec<_> = arguments.iter().enumerate().filter_map(taken).collect();
            let required =
                signature.parameters.iter().filter(|it| !it.flags.intersects(Flags::OPTIONAL | Flags::REST));
            Fault::TooFewArguments {
                missing: required
                    .filter(|it| !filled.contains(&it.symbol))
                    .map(|it| it.name.into())
                    .collect(),
            }
        }
        Misfit::UnknownKeyword => {
            let labels = arguments.iter().filter_map(|&it| match caller[it].form {
                Form::Keyword(label, _) => Some(caller.spelling(label)),
                _ => None,
            });
            let keyword = labels.into_iter().find(|it| signature.named(it).is_none())?;
            Fault::UnknownKeyword {
                keyword: keyword.into(),
                nearest: nearest(keyword, signature.parameters.iter().map(|it| it.name)),
            }
        }
    })
}

pub fn prove(r: &Resolver, found: &Diagnostic) -> Option<Verdict> {
    let (file, mention) = (found.file, found.mention?);
    let (outline, meaning) = (r.outline(file), r.meaning(file, mention));
    let callees = r.callees(file, outline.call_of(mention)?)?;
    // What a variable or a field holds can change, and be bound or not.
    let is_named = |&it: &Symbol| {
        matches!(r.definition(it).kind, Kind::Function | Kind::Constructor | Kind::Class)
            && !r.definition(it).is(Flags::GETTER)
    };
    let is_plain = r.language(file).checks.proves.contains(Proves::CALLS)
        && !(r.language(file).checks.is_lenient)(r.path(file))
        && !meaning.symbols.is_empty()
        && callees.iter().all(|it| {
            r.definition(it.symbol).kind == Kind::Constructor
                || !(r.language(file).checks.is_universal)(r.name(it.symbol))
        })
        && meaning.symbols.iter().all(is_named)
        && callees.iter().all(|it| r.outline(it.symbol.file).errors.is_empty());
    let built = meaning.symbols.iter().copied().filter(|&it| r.definition(it).kind == Kind::Class);
    let receiver = match outline[mention].form {
        Form::Member(object, _) if !is_the_object_it_seems(r, file, object) => return None,
        Form::Member(object, _) => r.value(file, object),
        _ => Value::Nothing,
    };
    // Go writes a conversion as a call of the type, and a literal may fill an embedded type as one field.
    let may_be_whole = r.has_habit(file, Habits::STRUCTURAL)
        && built.clone().next().is_some()
        && !matches!(found.fault, Fault::UnknownKeyword { .. });
    let lacks_one = matches!(&found.fault, Fault::TooFewArguments { missing } if missing.len() == 1);
    let is_sure = is_plain
        && !may_be_whole
        && built.into_iter().all(|class| is_built_plainly(r, class, &callees))
        && callees
            .iter()
            .all(|it| !(lacks_one && takes_nothing(r, it)) && has_no_unseen_twin(r, it, &receiver, file));
    is_sure.then_some(Verdict::Sure)
}

fn family(r: &Resolver, class: Symbol) -> Vec<Symbol> {
    std::iter::once(class).chain(r.ancestors(class).iter().copied()).collect()
}

fn has_library_base(r: &Resolver, class: Symbol) -> bool {
    r.bases(class).iter().any(|base| r.classes_of(base).is_empty())
}

/// No decorator, metaclass or library's base comes between a class and the constructor that we found.
fn is_built_plainly(r: &Resolver, class: Symbol, constructors: &[Callable]) -> bool {
    let family = family(r, class);
    let is_plain = |&it: &Symbol| {
        let text = r.outline(it.file).text(r.definition(it).extent);
        r.bases(it).iter().all(|base| base.branches().len() == 1)
            && !r.definition(it).is(Flags::WRAPPED)
            && !text.contains("__new__")
            && !text.contains("metaclass")
    };
    let is_holder = |&it: &Symbol| constructors.iter().any(|own| r.owner(own.symbol) == Some(it));
    let is_simple_record = |&it: &Symbol| {
        !r.definition(it).is(Flags::RECORD)
            || is_spelled_simply(r.outline(it.file).text(r.definition(it).extent))
    };
    let mut heirs = family.iter().take_while(|it| !is_holder(it));
    let is_record = constructors.iter().any(|it| r.definition(it.symbol).kind == Kind::Class);
    family.iter().all(is_plain)
        && heirs.all(|&it| r.bases(it).len() <= 1 && !has_library_base(r, it) && is_simple_record(&it))
        && (!is_record || r.has_habit(class.file, Habits::DYNAMIC))
}

/// A record whose options and descriptions of fields leave its parameters as its fields are.
fn is_spelled_simply(class: &str) -> bool {
    ![
        "field(", "Field(", "ib(", "init=", "kw_only", "KW_ONLY", "attr", "define", "frozen\n", "frozen(",
        "pydantic",
    ]
    .iter()
    .any(|it| class.contains(it))
}

/// A parameter whose type has no value may be left out.
fn takes_nothing(r: &Resolver, callee: &Callable) -> bool {
    let is_void = |it: Symbol| {
        let text = r.outline(it.file).text(r.definition(it).extent);
        has_word(text, "void") && !text.contains("=>")
            || matches!(r.symbol_value(it), Value::Parameter(_)) && r.is_member(callee.symbol)
    };
    r.has_habit(callee.symbol.file, Habits::EXPLICIT_EXPORTS)
        && r.signature(callee).parameters.last().is_some_and(|it| is_void(it.symbol))
}

/// Whether the method that runs must be this one, or one that takes the same.
fn has_no_unseen_twin(r: &Resolver, callee: &Callable, receiver: &Value, file: FileId) -> bool {
    let Some(&class) = r.classes_of(receiver).first() else {
        return !r.has_habit(file, Habits::OVERLOADS) || !r.is_member(callee.symbol) || is_alone(r, callee);
    };
    let family = family(r, class);
    if r.has_habit(file, Habits::OVERLOADS) {
        return is_alone(r, callee)
            && !family.iter().any(|&it| has_library_base(r, it) || r.definition(it).is(Flags::WRAPPED));
    }
    if !r.has_habit(file, Habits::CLASS_BODY_SCOPE) {
        return receiver.branches().len() == 1 && !r.name(class).is_empty();
    }
    // With several bases the order of the search may be another, and a subclass may take more.
    let mut heirs = family.iter().take_while(|&&it| Some(it) != r.owner(callee.symbol));
    let takes_others = |heir: &Symbol| {
        let found = r.member(&Value::object(*heir), r.name(callee.symbol), Space::Any, file).symbols;
        found.iter().any(|&it| {
            r.signature(&Callable::new(it, true)).counts()
                != r.signature(&Callable::new(callee.symbol, true)).counts()
        })
    };
    let is_exact =
        matches!(receiver, Value::Type(_)) || r.definition(callee.symbol).kind == Kind::Constructor;
    receiver.branches().len() == 1
        && heirs.all(|&it| r.bases(it).len() <= 1)
        && (is_exact || !descendants(r, class, &mut Coverage::default()).iter().any(takes_others))
}

/// Where functions are overloaded: nothing that every object or a library's base has shares its name.
fn is_alone(r: &Resolver, callee: &Callable) -> bool {
    let is_universal = (r.language(callee.symbol.file).checks.is_universal)(r.name(callee.symbol));
    !is_universal
        && r.class_of(callee.symbol).is_none_or(|class| {
            r.definition(callee.symbol).kind == Kind::Constructor
                && !r.definition(class).is(Flags::WRAPPED | Flags::RECORD)
                || family(r, class).iter().all(|&it| {
                    !has_library_base(r, it) && !r.definition(it).is(Flags::WRAPPED | Flags::RECORD)
                })
        })
}
