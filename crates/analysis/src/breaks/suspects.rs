//! Which names may now mean something else, in a changed file or in others.

use std::collections::{BTreeMap, BTreeSet};

use super::comparison::Comparison;
use super::difference::Pair;
use super::new_parts::ChangedLines;
use crate::layout::FileId;
use crate::outline::{ALL, DefinitionId, Kind, Outline, ScopeId, Space};
use crate::resolve::{Resolver, Symbol, Value};
use crate::span::Span;

#[derive(Default)]
pub struct Suspects {
    /// Names that any file may use, each with the changed files that bear on it.
    pub shared: BTreeMap<String, BTreeSet<FileId>>,
    /// Names whose meaning may have changed within one file.
    own: BTreeMap<FileId, BTreeSet<String>>,
    /// The names at the top level that files have lost, each with its members' names, and those that files have gained.
    lost: Vec<(FileId, String, Vec<String>)>,
    gained: BTreeMap<String, FileId>,
}

impl Suspects {
    pub fn within(&self, file: FileId) -> BTreeSet<String> {
        self.own.get(&file).cloned().unwrap_or_default()
    }

    pub fn origins_of(&self, name: &str) -> impl Iterator<Item = FileId> {
        self.shared.get(name).into_iter().flatten().copied()
    }

    /// The file that has gained a name at its top level.
    pub fn new_home_of(&self, name: &str) -> Option<FileId> {
        self.gained.get(name).copied()
    }

    fn share(&mut self, file: FileId, names: impl IntoIterator<Item = impl Into<String>>) {
        for name in names
            .into_iter()
            .map(Into::into)
            .filter(|it| it.starts_with(|it: char| it.is_alphabetic() || it == '_'))
        {
            self.shared.entry(name).or_default().insert(file);
        }
    }

    /// Takes in one file's change, and gives the parts of it that are new.
    pub fn add(&mut self, change: &Comparison) -> Vec<Span> {
        let (file, old, new) = (change.file, change.old, change.new);
        let lines = ChangedLines::between(old.source(), new.source());
        let (removed, added) = (&lines.removed, &lines.added);
        let own = self.own.entry(file).or_default();
        own.extend(defined_on(old, removed).chain(defined_on(new, added)).map(String::from));
        let has_lost_wildcard = own.contains(ALL);
        for pair in change.difference.pairs() {
            self.add_pair(change, pair);
        }
        self.share(file, members_lost_with_their_owners(change));
        let package = |outline: &Outline| outline.package.map(|it| outline.text(it).to_owned());
        self.share(file, package(old).filter(|was| package(new).is_some_and(|is| is != *was)));
        let is_on =
            |lines: &[Span], outline: &Outline, id: DefinitionId| is_within(lines, outline.position(id));
        for class in old
            .ids()
            .filter(|&id| old[id].kind.has_members() && !old.name(id).is_empty() && is_on(removed, old, id))
        {
            self.share(file, inherited_no_longer(change, class));
        }
        if has_lost_wildcard {
            let kept = change.after.passed_on_by(file);
            for module in
                change.before.passed_on_by(file).into_iter().filter(|it| *it != file && !kept.contains(it))
            {
                let outline = change.before.outline(module);
                self.share(file, outline.in_scope(ScopeId::FILE).iter().map(|&id| outline.name(id)));
            }
            return vec![Span::new(0, new.source().len())];
        }
        // A line that is gone may have bound a variable, which then is among the file's own suspects.
        lines.new_parts(new)
    }

    fn add_pair(&mut self, change: &Comparison, pair: &Pair) {
        let (file, old, new) = (change.file, change.old, change.new);
        let is_at_top = |outline: &Outline, id: DefinitionId| {
            outline[id].scope == ScopeId::FILE && outline[id].kind != Kind::Alias
        };
        let stays_defined = pair.new.iter().any(|&id| new[id].kind != Kind::Alias);
        match (pair.old.first(), pair.new.last()) {
            (Some(&id), _) if is_at_top(old, id) && !stays_defined => {
                let members = old
                    .members(id)
                    .iter()
                    .filter(|&&it| old.is_member(it))
                    .map(|&it| old.name(it).to_owned());
                self.lost.push((file, old.name(id).into(), members.collect()));
            }
            (None, Some(&id)) if is_at_top(new, id) => _ = self.gained.insert(new.name(id).into(), file),
            (Some(_), Some(&last))
                if pair.new.len() > pair.old.len() && pair.new.iter().any(|&it| new.hides(last, it)) =>
            {
                self.share(file, [new.name(last)]);
            }
            _ => {}
        }
    }

    /// Once all files are in: what has moved to another file may have changed on the way.
    pub fn add_moves(&mut self, before: &Resolver, after: &Resolver) {
        for (file, name, members) in std::mem::take(&mut self.lost) {
            let Some(home) = self.new_home_of(&name) else { continue };
            let code = |r: &Resolver, file| {
                let outline = r.outline(file);
                outline
                    .named(ScopeId::FILE, &name)
                    .iter()
                    .map(|&id| outline.code(outline[id].extent))
                    .collect::<String>()
            };
            if code(before, file) != code(after, home) {
                for origin in [file, home] {
                    self.share(origin, members.iter().chain([&name]).cloned());
                }
            }
        }
    }
}

/// A type that has a new name still has objects, whose users need not have been edited.
fn members_lost_with_their_owners<'a>(change: &Comparison<'a>) -> Vec<&'a str> {
    let (old, new) = (change.old, change.new);
    let members = |outline: &'a Outline| {
        let owned = outline.ids().filter(|&id| outline.is_member(id) && !outline.is_local(id));
        let named =
            owned.filter_map(|id| Some((outline.qualified_name(outline.owner(id)?), outline.name(id))));
        named.collect::<BTreeSet<_>>()
    };
    let owners = |all: &BTreeSet<(String, &str)>| all.iter().map(|it| it.0.clone()).collect::<BTreeSet<_>>();
    let (was, is) = (members(old), members(new));
    let (old_owners, new_owners) = (owners(&was), owners(&is));
    let of_gained: BTreeSet<_> = is.iter().filter(|it| !old_owners.contains(&it.0)).map(|it| it.1).collect();
    let of_lost = was.iter().filter(|it| !of_gained.is_empty() && !new_owners.contains(&it.0));
    of_lost.map(|it| it.1).filter(|it| !of_gained.contains(it)).collect()
}

/// The members that a class had from its bases, and has no longer.
fn inherited_no_longer<'a>(change: &Comparison<'a>, class: DefinitionId) -> Vec<&'a str> {
    let (before, after) = (change.before, change.after);
    let Some(&kept) = change.difference.pair_of_old(class).and_then(|it| it.new.first()) else {
        return Vec::new();
    };
    let members = |&it: &Symbol| {
        let outline = before.outline(it.file);
        outline.members(it.id).iter().map(move |&id| outline.name(id))
    };
    let is_lost = |name: &&str| {
        after.member(&Value::object(change.symbol(kept)), name, Space::Any, change.file).symbols.is_empty()
    };
    before.ancestors(change.symbol(class)).iter().flat_map(members).filter(is_lost).collect()
}

fn is_within(lines: &[Span], at: u32) -> bool {
    lines[..lines.partition_point(|it| it.start <= at)].last().is_some_and(|it| it.contains(at))
}

fn defined_on<'a>(outline: &'a Outline, lines: &'a [Span]) -> impl Iterator<Item = &'a str> {
    // An import's module may be named on another line than its names are.
    let is_changed = |&id: &DefinitionId| {
        let (it, is_import) = (&outline[id], outline[id].kind == Kind::Alias);
        is_within(lines, outline.position(id))
            || (is_import && is_within(lines, it.extent.end.saturating_sub(1)))
            || (is_import && is_within(lines, it.extent.start))
            || (it.kind == Kind::Function
                && outline
                    .members(id)
                    .iter()
                    .any(|&it| outline[it].kind == Kind::Parameter && is_within(lines, outline.position(it))))
    };
    outline.ids().filter(is_changed).map(|id| outline.name(id))
}
