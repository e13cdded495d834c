//! Members that nothing in the project defines, taken from a string, a container or an object that we cannot follow.

use std::collections::BTreeSet;

use super::dependencies::files_naming;
use super::fault::{Diagnostic, Fault};
use crate::checks::Proves;
use crate::layout::FileId;
use crate::outline::{Expr, Form, Kind, Outline, Place, Space};
use crate::references::{Verdict, receiver_name, resembles};
use crate::resolve::{Resolver, Rest, Symbol, Value};
use crate::vocabulary::Key;
use crate::words::{is_among, nearest, occurrences};

/// So many of the object's other members are compared with a class's.
const MAX_COMPARED: usize = 12;
/// A class that the object is not named after must have at least so many of them.
const LEAST_SHARED: usize = 3;
/// A class must have this share of them. It need not have all, since the object may be of a subclass in some places.
const LEAST_FIT: f32 = 0.75;
/// So many files are read for the class.
const MAX_READ: usize = 48;

pub fn unfollowed(r: &Resolver, file: FileId, mention: Expr) -> Option<Fault> {
    let (outline, meaning, language) = (r.outline(file), r.meaning(file, mention), r.language(file));
    let is_unfollowed = language.checks.proves.contains(Proves::INVENTED_MEMBERS)
        && is_read(outline, mention)
        && is_telling(r, file, outline.spelling(mention))
        && (meaning.rest == Rest::Unknown && !meaning.is_found() || misspelled(r, file, mention).is_some());
    let object = is_unfollowed.then(|| receiver_name(outline, mention))??;
    Some(Fault::Invented { object, class: String::new(), nearest: None })
}

/// Also of a member that its class lacks, where code that we cannot see into may give it one.
pub fn prove(r: &Resolver, found: &Diagnostic) -> Option<(Verdict, Fault)> {
    let (file, name, mention) = (found.file, found.name.as_str(), found.mention?);
    r.language(file).checks.proves.contains(Proves::INVENTED_MEMBERS).then_some(())?;
    let object = &receiver_name(r.outline(file), mention)?;
    if files_naming(r, name).any(|it| r.text(it).is_none_or(|text| may_define(&text, name))) {
        return None;
    }
    Some(match misspelled(r, file, mention) {
        nearest @ Some(_) => (Verdict::Sure, Fault::NoMember { owner: object.into(), nearest }),
        None => (Verdict::Possible, with_likely_class(r, file, mention, object)?),
    })
}

/// The method of a string or a container that a call nearly names. One that is far from all may be a subclass's.
fn misspelled(r: &Resolver, file: FileId, mention: Expr) -> Option<String> {
    let outline = r.outline(file);
    let Form::Member(object, _) = outline[mention].form else { return None };
    (outline.call_of(mention).is_some() && r.value(file, object).is_builtin()).then_some(())?;
    nearest(outline.spelling(mention), r.language(file).library.members.split(' '))
}

/// A library's object may only look like one of the class, so this is never proof.
fn with_likely_class(r: &Resolver, file: FileId, mention: Expr, object: &str) -> Option<Fault> {
    let name = r.outline(file).spelling(mention);
    let Form::Member(receiver, _) = r.outline(file)[mention].form else { return None };
    let others = others_taken_from(r, file, object, name);
    let member = |class: Symbol, name: &str| r.member(&Value::object(class), name, Space::Any, file);
    let fits = |&class: &Symbol| {
        let shared = others.iter().filter(|it| member(class, it).is_found()).count();
        r.definition(class).kind == Kind::Class
            && shared > 0
            && shared as f32 >= LEAST_FIT * others.len() as f32
    };
    let class = r.classes_of(&r.value(file, receiver)).into_iter().find(fits).or_else(|| {
        let mut fitting = classes_with_the_rarest(r, file, &others).into_iter().filter(fits);
        let namesake = fitting.clone().find(|&it| resembles(object, r.name(it)));
        namesake.or_else(|| fitting.next().filter(|_| others.len() >= LEAST_SHARED))
    })?;
    let family = r.ancestors(class);
    let members = family.iter().chain([&class]).flat_map(|it| {
        let outline = r.outline(it.file);
        outline.members(it.id).iter().map(|&id| outline.name(id))
    });
    (member(class, name).rest == Rest::Absent).then(|| Fault::Invented {
        object: object.into(),
        class: r.name(class).into(),
        nearest: nearest(name, members),
    })
}

fn is_read(outline: &Outline, mention: Expr) -> bool {
    matches!(outline[mention].form, Form::Member(..))
        && !matches!(outline[mention].place, Place::Written | Place::Key | Place::Imported)
        && outline.region_at(outline[mention].span.start).is_none()
}

/// A member that strings, containers or all objects have says nothing of a class.
fn is_telling(r: &Resolver, file: FileId, name: &str) -> bool {
    let language = r.language(file);
    !is_among(language.library.members, name) && !(language.checks.is_universal)(name)
}

/// By the text alone, so that no file need be parsed: anything but a member that is read, or a word in a sentence.
fn may_define(text: &str, name: &str) -> bool {
    occurrences(text, name).any(|at| {
        let (before, after) =
            (&text[..at as usize], text[at as usize + name.len()..].trim_start_matches(' '));
        if before.ends_with('.') {
            after.starts_with('=') && !after.starts_with("==")
        } else {
            !after.starts_with(|it: char| it.is_alphabetic() || it == '.')
        }
    })
}

/// Whether a file takes such a member from any object.
pub fn is_taken_anywhere(r: &Resolver, name: &str) -> bool {
    let takes = |text: String| occurrences(&text, name).any(|at| text[..at as usize].ends_with('.'));
    files_naming(r, name).any(|it| r.text(it).is_some_and(takes))
}

/// The other members that a file takes from objects of that name.
fn others_taken_from<'a>(r: &Resolver<'a>, file: FileId, object: &str, name: &str) -> Vec<&'a str> {
    let outline = r.outline(file);
    let is_on_it =
        |&it: &Expr| is_read(outline, it) && receiver_name(outline, it).is_some_and(|it| it == object);
    let names = outline.expression_ids().filter(is_on_it).map(|it| outline.spelling(it));
    let names: BTreeSet<_> = names.filter(|&it| it != name && is_telling(r, file, it)).collect();
    names.into_iter().take(MAX_COMPARED).collect()
}

fn classes_with_the_rarest(r: &Resolver, file: FileId, names: &[&str]) -> Vec<Symbol> {
    let with_files = names.iter().map(|&name| (name, r.files_with(Key::name(name))));
    let Some((name, mut files)) = with_files.min_by_key(|it| it.1.len()) else { return Vec::new() };
    files.retain(|&it| r.language(it).family == r.language(file).family);
    files.truncate(MAX_READ);
    r.workspace.prepare(&files);
    let classes = |file: FileId| {
        let outline = r.outline(file);
        let defined = occurrences(outline.source(), name).flat_map(|at| outline.defined_at(at));
        defined.filter_map(move |&id| r.class_of(Symbol { file, id }))
    };
    files.into_iter().flat_map(classes).collect()
}
