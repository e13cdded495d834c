//! What differs between two versions of a file, and which uses that breaks.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use syntax::{Definition, Kind, Language, Signature, Source};

use crate::usage::{File, Key, Role, Site, Symbol, Target};

pub enum Change {
    Renamed(String),
    Removed,
    Unexported,
    /// Each has one signature for every overload.
    Parameters {
        old: Vec<Signature>,
        new: Vec<Signature>,
    },
}

pub struct Break {
    pub target: Target,
    pub change: Change,
}

type Name<'a> = (Option<&'a str>, &'a str);

/// What other code can name, with overloads together.
fn by_name(source: &Source) -> HashMap<Name<'_>, Vec<&Definition>> {
    let mut all: HashMap<_, Vec<_>> = HashMap::new();
    for definition in visible(source) {
        all.entry(name_of(definition)).or_default().push(definition);
    }
    all
}

fn visible(source: &Source) -> impl Iterator<Item = &Definition> {
    // Code can set a field without declaring it, so we cannot tell that one is gone.
    source.definitions.iter().filter(|it| !it.is_local && it.kind != Kind::Field)
}

fn name_of(definition: &Definition) -> Name<'_> {
    (definition.owner.as_deref(), &definition.name)
}

pub fn breaks(before: &Rc<File>, after: &File) -> Vec<Break> {
    let (old, new) = (by_name(&before.source), by_name(&after.source));
    let mut found = Vec::new();
    for definition in visible(&before.source).filter(|it| old[&name_of(it)][0].at == it.at) {
        let name = name_of(definition);
        let is_owner_gone =
            name.0.is_some_and(|owner| old.contains_key(&(None, owner)) && !new.contains_key(&(None, owner)));
        let is_now_a_field = name.0.is_some()
            && !after.source.language().keeps_fields_apart()
            && after.source.named(name.0, name.1).next().is_some();
        let change = match new.get(&name) {
            Some(now) => other_parameters(&before.source, &old[&name], &after.source, now),
            None if is_owner_gone || is_now_a_field || definition.kind == Kind::Constructor => None,
            None => Some(
                successor(&before.source, definition, &after.source, &old)
                    .map_or(Change::Removed, Change::Renamed),
            ),
        };
        found.extend(
            change.map(|change| Break { target: Target::of(Symbol::new(before, definition)), change }),
        );
    }
    let mut accounted: HashSet<&str> = after.source.exports().into_iter().collect();
    accounted
        .extend(old.keys().filter(|name| name.0.is_none() && !new.contains_key(*name)).map(|name| name.1));
    // Any Python file passes on what it imports, but only a package's is meant to.
    let has_exports = before.source.language() != Language::Python || before.path.ends_with("__init__.py");
    for name in before.source.exports().into_iter().filter(|name| has_exports && accounted.insert(name)) {
        let key = Key { path: before.path.clone(), owner: None, name: name.into() };
        found.push(Break { target: Target { key, symbol: None }, change: Change::Unexported });
    }
    found
}

fn other_parameters(
    before: &Source,
    old: &[&Definition],
    after: &Source,
    new: &[&Definition],
) -> Option<Change> {
    let signatures = |source: &Source, overloads: &[&Definition]| {
        let mut all: Vec<_> =
            overloads.iter().map(|it| Signature::of(&source.tokens, it)).collect::<Option<_>>()?;
        // After its overloads comes the implementation, which no call sees.
        if all.len() > 1 && source.language() == Language::Script {
            all.pop();
        }
        Some(all)
    };
    let (old, new) = (signatures(before, old)?, signatures(after, new)?);
    let is_kept = |old: &Signature| new.iter().any(|new| new.takes_every_call_of(old, after.language()));
    (!old.iter().all(is_kept)).then_some(Change::Parameters { old, new })
}

/// The new definition that has the lost one's code, or else its line and kind.
fn successor(
    before: &Source,
    lost: &Definition,
    after: &Source,
    old: &HashMap<Name, Vec<&Definition>>,
) -> Option<String> {
    /// A file that gains more than this was rewritten.
    const MOST_NEWCOMERS: usize = 16;
    let is_newcomer =
        |it: &&Definition| it.kind == lost.kind && it.owner == lost.owner && !old.contains_key(&name_of(it));
    let newcomers = || visible(after).filter(is_newcomer).take(MOST_NEWCOMERS);
    let with_its_code = newcomers().find(|it| before.has_same_code(lost, after, it));
    let in_its_place = || newcomers().find(|it| after.tokens.line(it.at) == before.tokens.line(lost.at));
    with_its_code.or_else(in_its_place).map(|it| it.name.clone())
}

/// The functions whose code is new or other than before. Comments and spacing do not count.
pub fn edited_functions(before: &File, after: &Rc<File>) -> Vec<Symbol> {
    let old = by_name(&before.source);
    let is_unchanged = |new: &Definition| {
        let has_its_code = |old: &&Definition| before.source.has_same_code(old, &after.source, new);
        old.get(&name_of(new)).is_some_and(|overloads| overloads.iter().any(has_its_code))
    };
    let functions = visible(&after.source).filter(|it| it.is_callable() || it.kind == Kind::Value);
    functions.filter(|it| !is_unchanged(it)).map(|it| Symbol::new(after, it)).collect()
}

impl Break {
    /// `is_edited` tells whether the model has changed a call, which is all that we know of its types.
    pub fn breaks(&self, site: &Site, is_edited: impl Fn(&str) -> bool) -> bool {
        let Change::Parameters { old, new } = &self.change else {
            return !site.is_defined || Language::of(&site.path).is_none();
        };
        let Some(language) = Language::of(&site.path) else { return false };
        let shift = match (&old[..], &new[..]) {
            ([old], [new]) => new.first_shift_from(old),
            _ => None,
        };
        match &site.role {
            Role::Call(arguments, tokens) => {
                let fits = |overloads: &[Signature]| overloads.iter().any(|it| it.accepts(arguments));
                let is_shifted = shift.is_some_and(|first| first < arguments.positional);
                // In Java, a call that never fitted is one of an inherited overload.
                (fits(old) || language != Language::Java)
                    && (!fits(new) || (is_shifted && fits(old) && !is_edited(tokens)))
            }
            Role::Override(Some(own)) => {
                let stands_in =
                    |overloads: &[Signature]| overloads.iter().any(|it| own.can_override(it, language));
                stands_in(old) && !stands_in(new)
            }
            Role::Argument => {
                language != Language::Python
                    && self.target.symbol.as_ref().is_some_and(|it| !it.is(Kind::Constructor))
            }
            Role::Mention => matches!(language, Language::Go | Language::Rust),
            Role::Import | Role::OfOverride | Role::Override(None) => false,
        }
    }
}
