//! Fields that a literal lacks.

use super::fault::{Diagnostic, Fault};
use super::selection::Selection;
use crate::checks::Proves;
use crate::layout::FileId;
use crate::outline::{Flags, Form, Kind, Place, Record, Space};
use crate::resolve::{Resolver, Value};

/// Only where one plain interface is asked for, since a generic or a union may ask for less.
pub fn in_file(r: &Resolver, file: FileId, selection: &Selection) -> Vec<Diagnostic> {
    let outline = r.outline(file);
    let lacking = |record: &Record| {
        // What asks for a part of a larger value may be a cast, or a generic that makes every part optional.
        let Form::Expected(literal) = outline[record.shape].form else { return None };
        if matches!(outline[literal].place, Place::Assigned(_) | Place::Item(_) | Place::Branch(_)) {
            return None;
        }
        let shape = r.value(file, record.shape);
        let Value::Instance(class, bindings) = &shape else { return None };
        if r.definition(*class).kind != Kind::Interface || !bindings.pairs().is_empty() {
            return None;
        }
        let has = |name: &str| outline[record.keys].iter().any(|&it| outline.spelling(it) == name);
        let is_required = |name: &&str| {
            let found = r.member(&shape, name, Space::Any, file).symbols;
            !has(name) && !found.is_empty() && found.iter().all(|&it| r.definition(it).is(Flags::ABSTRACT))
        };
        let own = r.members_of_kind(*class, Kind::Field).into_iter().map(|it| r.name(it));
        let missing: Vec<_> = own.filter(|it| !it.is_empty()).filter(is_required).map(String::from).collect();
        let name = r.outline(class.file).label(class.id).into();
        (!missing.is_empty()).then_some(Diagnostic {
            file,
            at: record.span.start,
            name,
            fault: Fault::MissingFields { missing },
            mention: None,
        })
    };
    let checks = &r.language(file).checks;
    let is_strict = checks.proves.contains(Proves::RECORDS) && !(checks.is_lenient)(r.path(file));
    let is_selected = |it: &&Record| is_strict && selection.has(it.span.start, "");
    outline.records.iter().filter(is_selected).filter_map(lacking).collect()
}
