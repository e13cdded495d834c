//! Members that a module or a type lacks.

use super::fault::{Diagnostic, Fault};
use super::names::is_assigned_as_global;
use crate::checks::Proves;
use crate::coverage::Coverage;
use crate::language::{Habits, Sharing};
use crate::layout::{FileId, file_name, folder, inside, join, stem};
use crate::outline::{Expr, Flags, Form, Kind, Place, Region, ScopeId, Space};
use crate::references::{Verdict, descendants, receiver_name, resembles};
use crate::resolve::{Resolver, Rest, Symbol, Value};
use crate::span::Span;
use crate::vocabulary::Key;
use crate::words::{is_among, nearest, occurrences};

pub fn missing(r: &Resolver, file: FileId, mention: Expr) -> Option<Fault> {
    let (outline, meaning) = (r.outline(file), r.meaning(file, mention));
    let Form::Member(object, _) = outline[mention].form else { return None };
    let is_added = outline[mention].place == Place::Key
        || (outline[mention].place == Place::Written && r.has_habit(file, Habits::DYNAMIC));
    let is_absent = meaning.symbols.is_empty()
        && meaning.route.is_empty()
        && (meaning.rest == Rest::Absent
            || (meaning.rest == Rest::Unlisted && names_variant(r, file, mention, object)));
    if !is_absent || is_added || (r.language(file).checks.is_universal)(outline.spelling(mention)) {
        return None;
    }
    let owner = match r.value(file, object) {
        Value::Module(module, ScopeId::FILE) => r.path(module).into(),
        Value::Folder(path) => path.to_string(),
        value => r.classes_of(&value).first().map(|it| r.outline(it.file).label(it.id))?.into(),
    };
    Some(Fault::NoMember { owner, nearest: None })
}

/// An enum's base is a library's, which gives it methods and no values.
fn names_variant(r: &Resolver, file: FileId, mention: Expr, object: Expr) -> bool {
    let (outline, value) = (r.outline(file), r.value(file, object));
    let is_enum = |&it: &Symbol| !r.members_of_kind(it, Kind::Variant).is_empty();
    matches!(value, Value::Type(_))
        && r.classes_of(&value).iter().any(is_enum)
        && outline.call_of(mention).is_none()
        && (outline.spelling(mention).starts_with(char::is_uppercase) || !r.has_habit(file, Habits::DYNAMIC))
}

pub fn prove(r: &Resolver, found: &Diagnostic, owner: &str) -> Option<(Verdict, Fault)> {
    let (file, name) = (found.file, found.name.as_str());
    let Form::Member(object, _) = r.outline(file)[found.mention?].form else { return None };
    let proves = r.language(file).checks.proves;
    let names: Vec<_> = match r.value(file, object) {
        Value::Module(module, _)
            if proves.contains(Proves::EXPORTS)
                && is_closed_module(r, module, name)
                && is_surely_meant(r, file, module) =>
        {
            let outline = r.outline(module);
            outline.in_scope(ScopeId::FILE).iter().map(|&id| outline.name(id)).collect()
        }
        Value::Folder(path)
            if proves.contains(Proves::EXPORTS) && matches!(r.language(file).sharing, Sharing::Folder) =>
        {
            (!r.may_have_unlisted(&join(&path, ""), file)).then(Vec::new)?
        }
        _ if (r.language(file).checks.is_lenient)(r.path(file))
            && r.outline(file).call_of(found.mention?).is_none() =>
        {
            return None;
        }
        value if proves.contains(Proves::MEMBERS) => {
            let [class] = r.classes_of(&value)[..] else { return None };
            let family: Vec<_> = r.ancestors(class).iter().copied().chain([class]).collect();
            // A variable's stated type may be a lie about a proxy.
            let is_restated = |&it: &Symbol| {
                let it = r.definition(it);
                it.kind == Kind::Variable && it.scope == ScopeId::FILE && it.declared.exists()
            };
            let is_proved = is_the_object_it_seems(r, file, object)
                && !r.meaning(file, object).symbols.iter().any(is_restated)
                && value.branches().len() == 1
                && is_closed_type(r, found, &value, &family);
            let members = |it: &Symbol| {
                let outline = r.outline(it.file);
                outline.members(it.id).iter().map(|&id| outline.name(id))
            };
            is_proved.then(|| family.iter().flat_map(members).collect())?
        }
        _ => return None,
    };
    Some((
        Verdict::Sure,
        Fault::NoMember {
            owner: owner.into(),
            nearest: nearest(name, names.into_iter().filter(|&it| it != name)),
        },
    ))
}

/// A variable that holds a class is often given an object of it later.
pub fn is_the_object_it_seems(r: &Resolver, file: FileId, object: Expr) -> bool {
    let names_class =
        |&it: &Symbol| r.definition(it).kind == Kind::Class || r.definition(it).is(Flags::RECEIVER);
    !matches!(r.value(file, object), Value::Type(_))
        || r.meaning(file, object).symbols.iter().all(names_class)
}

/// Where any folder may be on the search path, a lone file far away may only share its name with a library.
pub fn is_surely_meant(r: &Resolver, file: FileId, module: FileId) -> bool {
    let (reach, home) = (&r.language(file).reach, folder(r.path(module)));
    let is_in_package = !(reach.loaded_before)(r.layout(), r.path(module)).is_empty();
    !reach.has_submodules
        || is_in_package
        || inside(home, r.path(file)).is_some()
        || is_among("src lib", home)
}

fn is_closed_module(r: &Resolver, module: FileId, name: &str) -> bool {
    let is_closed = |file: FileId| {
        let (outline, path) = (r.outline(file), r.path(file));
        outline.errors.is_empty() && (r.language(file).checks.has_closed_exports)(r.layout(), path, outline)
    };
    let language = r.language(module);
    let may_be_submodule = || {
        language.reach.has_submodules
            && stem(r.path(module)).starts_with("__")
            && r.may_have_unlisted(&join(folder(r.path(module)), name), module)
    };
    let may_be_set = || {
        !language.has(Habits::EXPLICIT_EXPORTS)
            && (is_assigned_as_global(r.outline(module), name)
                || is_set_from_outside(
                    r,
                    module,
                    name,
                    &[stem(r.path(module)), file_name(folder(r.path(module)))],
                ))
    };
    r.passed_on_by(module).into_iter().all(is_closed) && !may_be_submodule() && !may_be_set()
}

/// `family` is a class and its ancestors.
fn is_closed_type(r: &Resolver, found: &Diagnostic, value: &Value, family: &[Symbol]) -> bool {
    let (name, Some(&class)) = (found.name.as_str(), family.last()) else { return false };
    let is_closed = |&it: &Symbol| {
        let (outline, definition) = (r.outline(it.file), r.definition(it));
        matches!(definition.kind, Kind::Class | Kind::Interface)
            && !definition.is(Flags::WRAPPED)
            && !(r.has_habit(it.file, Habits::UNCHECKED_TYPES)
                && (definition.kind == Kind::Interface || outline.is_local(it.id)))
            && !outline.source().contains(&format!("setattr({},", r.name(it)))
            && r.bases(it).iter().all(|base| base.branches().len() == 1)
            && outline.errors.is_empty()
            && !r.name(it).is_empty()
            && (r.language(it.file).checks.is_closed_class)(outline.text(definition.extent))
    };
    // A class with no members is there to be given some.
    if !family.iter().all(is_closed)
        || (r.has_habit(found.file, Habits::UNCHECKED_TYPES)
            && family.iter().all(|it| r.outline(it.file).members(it.id).is_empty()))
    {
        return false;
    }
    if !r.has_habit(found.file, Habits::DYNAMIC) {
        return !r.may_have_unlisted(&join(folder(r.path(class.file)), ""), class.file);
    }
    // A class is a function too, and a private name is spelled otherwise outside its class.
    if (matches!(value, Value::Type(_)) && matches!(name, "name" | "length" | "call" | "apply" | "bind"))
        || name.contains("__")
        || (name == "register" && family.iter().any(|&it| r.definition(it).is(Flags::ABSTRACT)))
        || (matches!(value, Value::Parameter(_)) && may_be_mixed_in(r, class, name))
    {
        return false;
    }
    // An enum's values are strings or numbers.
    !r.name(class).contains("Mixin")
        && (matches!(value, Value::Type(_)) || r.members_of_kind(class, Kind::Variant).is_empty())
        && !is_set_from_outside(r, class.file, name, &family.iter().map(|&it| r.name(it)).collect::<Vec<_>>())
        && !may_be_an_heirs(r, class, name, value)
}

/// A class that has no base and that the project never calls may be there for others to combine with theirs.
fn may_be_mixed_in(r: &Resolver, class: Symbol, name: &str) -> bool {
    let (outline, own) = (r.outline(class.file), r.name(class));
    let calls = |text: String| {
        let is_call = |at: usize| text[at + own.len()..].starts_with('(') && !text[..at].ends_with("class ");
        occurrences(&text, own).any(|at| is_call(at as usize))
    };
    let passes_on = outline.text(r.definition(class).extent).contains("super(");
    r.has_habit(class.file, Habits::CLASS_BODY_SCOPE)
        && r.bases(class).is_empty()
        && !own.starts_with("Test")
        && (passes_on || r.members_of_kind(class, Kind::Constructor).is_empty())
        && nearest(name, outline.members(class.id).iter().map(|&id| outline.name(id))).is_none()
        && !r.files_with(Key::name(own)).into_iter().any(|it| r.text(it).is_some_and(calls))
        && descendants(r, class, &mut Coverage::default()).is_empty()
}

/// Whether some code assigns the name on an object that may be the owner's, or names it in a string as `setattr` would.
/// `owners` are the names that the owner goes by, and `home` is its file.
pub fn is_set_from_outside(r: &Resolver, home: FileId, name: &str, owners: &[&str]) -> bool {
    let mut files = r.files_with(Key::name(name));
    let may_set = |text: String| {
        let is_set = |at: u32| {
            text[at as usize + name.len()..]
                .trim_start_matches(' ')
                .starts_with(['=', ',', '"', '\'', ':', '+', ')'])
        };
        occurrences(&text, name).any(|at| text[..at as usize].ends_with(['.', '"', '\'']) && is_set(at))
    };
    files.retain(|&it| {
        r.language(it).family == r.language(home).family && r.workspace.read(it).is_ok_and(may_set)
    });
    r.workspace.prepare(&files);
    files.into_iter().any(|file| {
        let Some(outline) = r.parsed(file) else { return true };
        let knows_owner = file == home || owners.iter().any(|it| r.may_have(file, Key::name(it)));
        let sets = |&it: &Expr| match outline[it].form {
            Form::Member(object, _) if outline[it].place == Place::Written => {
                let (value, called) = (r.value(file, object), receiver_name(outline, it).unwrap_or_default());
                match r.classes_of(&value)[..] {
                    // A method's own assignment has defined the member in its class.
                    [_] if !outline.defined_at(outline[it].span.start).is_empty() => false,
                    [class] if value.branches().len() == 1 => {
                        r.ancestors(class).iter().chain([&class]).any(|&it| owners.contains(&r.name(it)))
                    }
                    _ => knows_owner || owners.iter().any(|owner| resembles(&called, owner)),
                }
            }
            _ => false,
        };
        let is_set_by_string = |at: u32| {
            let line = Span { start: at, end: at }.whole_lines(outline.source()).of(outline.source());
            knows_owner
                && outline.region_at(at) == Some(Region::String)
                && ["set", "patch", "define", "add", "__slots__"].iter().any(|it| line.contains(it))
        };
        occurrences(outline.source(), name)
            .any(|at| outline.mentions_at(at).iter().any(sets) || is_set_by_string(at))
    })
}

/// The object may be of a subclass, which has the member itself or from another base. An object of a stated type may
/// also have been narrowed to any other.
fn may_be_an_heirs(r: &Resolver, class: Symbol, name: &str, value: &Value) -> bool {
    let defines = |file: FileId| {
        let outline = r.outline(file);
        occurrences(outline.source(), name)
            .flat_map(|at| outline.defined_at(at))
            .any(|&id| outline.is_member(id))
    };
    let is_own = matches!(value, Value::Parameter(_) | Value::Type(_));
    let is_structural =
        r.has_habit(class.file, Habits::EXPLICIT_EXPORTS) || r.definition(class).kind == Kind::Interface;
    if is_structural && !(is_own && r.definition(class).kind == Kind::Class) {
        return r.files_with(Key::name(name)).into_iter().any(defines);
    }
    let mut coverage = Coverage::default();
    let heirs = descendants(r, class, &mut coverage);
    let may_have = |&heir: &Symbol| {
        let found = r.member(&Value::object(heir), name, Space::Any, heir.file);
        found.is_found() || found.rest != Rest::Absent
    };
    !coverage.is_whole() || heirs.iter().any(may_have)
}
