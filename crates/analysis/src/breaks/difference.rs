//! Pairs the definitions of two versions of a file.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::formatting::Versions;
use super::report::{Alteration, ChangedSymbol};
use crate::outline::{ALL, DefinitionId, Expr, Flags, Form, Kind, Outline};
use crate::span::{Lines, Span};
use crate::words::{occurrences, words};

/// The definitions of one name in one owner: overloads, assignments, a getter and its setter.
#[derive(Default)]
pub struct Pair {
    pub old: Vec<DefinitionId>,
    pub new: Vec<DefinitionId>,
    /// The one that is gone, if the name is too, or is only passed on now.
    pub lost: Option<DefinitionId>,
}

/// The owners' names from the outermost, the name, and whether it is a function's where that tells names apart.
type Key = (String, String, bool);

/// The lost and the gained definitions that may have the same code, so that not every two need be compared.
type Groups = FxHashMap<u64, (Vec<DefinitionId>, Vec<DefinitionId>)>;

pub struct Difference<'a> {
    old: &'a Outline,
    new: &'a Outline,
    pairs: BTreeMap<Key, Pair>,
    gained: BTreeSet<String>,
    keeps_fields_apart: bool,
    changed_words: OnceCell<FxHashSet<&'a str>>,
    by_code: OnceCell<Groups>,
}

impl<'a> Difference<'a> {
    pub fn new(old: &'a Outline, new: &'a Outline, keeps_fields_apart: bool) -> Self {
        let mut difference = Self {
            old,
            new,
            pairs: BTreeMap::new(),
            gained: BTreeSet::new(),
            keeps_fields_apart,
            changed_words: OnceCell::new(),
            by_code: OnceCell::new(),
        };
        for (outline, is_old) in [(old, true), (new, false)] {
            let is_named = |&id: &DefinitionId| {
                !outline.is_local(id)
                    && !matches!(outline.name(id), "" | ALL | "_")
                    && outline[id].kind != Kind::Namespace
            };
            for id in outline.ids().filter(is_named) {
                let pair = difference.pairs.entry(difference.key(outline, id)).or_default();
                if is_old { pair.old.push(id) } else { pair.new.push(id) }
            }
        }
        for pair in difference.pairs.values_mut() {
            pair.lost =
                if pair.new.is_empty() { pair.old.first().copied() } else { lost_source(old, new, pair) };
        }
        difference.gained =
            difference.pairs.iter().filter(|it| it.1.old.is_empty()).map(|it| it.0.1.clone()).collect();
        difference
    }

    fn key(&self, outline: &Outline, id: DefinitionId) -> Key {
        let mut owners: Vec<_> = outline.enclosing(outline[id].scope).map(|it| outline.label(it)).collect();
        owners.reverse();
        let is_method = self.keeps_fields_apart && outline.is_member(id) && outline[id].kind.is_callable();
        (owners.join("."), outline.name(id).into(), is_method)
    }

    /// In the order of the text.
    pub fn pairs(&self) -> Vec<&Pair> {
        let mut pairs: Vec<_> = self.pairs.values().collect();
        pairs.sort_by_key(|pair| (pair.old.first().copied(), pair.new.first().copied()));
        pairs
    }

    fn is_name_in(&self, outline: &Outline, id: DefinitionId, side: impl Fn(&Pair) -> bool) -> bool {
        outline
            .enclosing(outline[id].scope)
            .filter(|&it| !outline[it].name.is_empty())
            .all(|it| self.pairs.get(&self.key(outline, it)).is_none_or(&side))
    }

    /// Otherwise what is said of its owner covers it.
    pub fn is_owner_kept(&self, old: DefinitionId) -> bool {
        self.is_name_in(self.old, old, |pair| !pair.new.is_empty())
    }

    pub fn is_owner_old(&self, new: DefinitionId) -> bool {
        self.is_name_in(self.new, new, |pair| !pair.old.is_empty())
    }

    pub fn has_gained(&self, name: &str) -> bool {
        self.gained.contains(name)
    }

    /// In the same owner as an earlier definition.
    pub fn has_gained_beside(&self, old: DefinitionId, name: &str) -> bool {
        self.pairs.get(&(self.key(self.old, old).0, name.into(), false)).is_some_and(|it| it.old.is_empty())
    }

    /// The new names of an earlier definition's owner.
    pub fn gained_beside(&self, old: DefinitionId) -> impl Iterator<Item = DefinitionId> {
        self.siblings(self.key(self.old, old).0).filter(|it| it.old.is_empty()).map(|it| it.new[0])
    }

    pub fn pair_of_old(&self, old: DefinitionId) -> Option<&Pair> {
        self.pairs.get(&self.key(self.old, old))
    }

    /// The members that a new definition's owner had before.
    pub fn earlier_siblings(&self, new: DefinitionId) -> impl Iterator<Item = &Pair> {
        self.siblings(self.key(self.new, new).0).filter(|pair| !pair.old.is_empty())
    }

    fn siblings(&self, owner: String) -> impl Iterator<Item = &Pair> {
        self.pairs
            .range((owner.clone(), String::new(), false)..)
            .take_while(move |it| it.0.0 == owner)
            .map(|it| it.1)
    }

    /// The one new definition that has a lost one's code, if no other lost one has that code too.
    pub fn successor(&self, lost: DefinitionId) -> Option<DefinitionId> {
        let groups = self.by_code.get_or_init(|| self.grouped_by_code());
        let (lost_ones, gained) = groups.get(&self.likeness(self.old, lost))?;
        let (old_name, code) = (self.old.name(lost), nameless(self.old, lost));
        let is_alike = |id: &&DefinitionId| {
            nameless(self.new, **id).replace(old_name, "\0") == code.replace(self.new.name(**id), "\0")
        };
        let has_rival = lost_ones.iter().any(|&it| it != lost && nameless(self.old, it) == code);
        let mut alike = gained.iter().filter(|_| !has_rival).filter(is_alike);
        alike.next().copied().filter(|_| alike.next().is_none())
    }

    /// A new name beside an earlier definition, with its code.
    pub fn same_code_as(&self, old: DefinitionId) -> Option<DefinitionId> {
        let code = nameless(self.old, old);
        self.gained_beside(old).find(|&it| nameless(self.new, it) == code)
    }

    /// What a definition shares with its successor: its owner, its kind, and its words but for the names that came or went.
    fn likeness(&self, outline: &Outline, id: DefinitionId) -> u64 {
        let (changed, extent) = (self.changed_words.get_or_init(|| self.changed_words()), outline[id].extent);
        let is_code = |word: &&str| outline.region_at(Span::within(outline.source(), word).start).is_none();
        let kept: Vec<_> = words(extent.of(outline.source()))
            .filter(is_code)
            .filter(|word| !changed.contains(word))
            .collect();
        FxBuildHasher.hash_one((self.key(outline, id).0, outline[id].kind, kept))
    }

    fn changed_words(&self) -> FxHashSet<&'a str> {
        let name = |pair: &Pair| match pair.lost {
            Some(lost) => Some(self.old.name(lost)),
            None => pair.old.is_empty().then(|| self.new.name(pair.new[0])),
        };
        self.pairs.values().filter_map(name).flat_map(words).collect()
    }

    fn grouped_by_code(&self) -> Groups {
        let mut groups = Groups::default();
        for pair in self.pairs.values() {
            if let Some(lost) = pair.lost {
                groups.entry(self.likeness(self.old, lost)).or_default().0.push(lost);
            } else if pair.old.is_empty() {
                groups.entry(self.likeness(self.new, pair.new[0])).or_default().1.push(pair.new[0]);
            }
        }
        groups
    }

    /// What has new code, the innermost only.
    pub fn edited(&self, versions: &Versions) -> Vec<DefinitionId> {
        let changed = self.pairs.values().filter(|it| {
            it.new.first().is_some_and(|&id| is_code(self.new, id)) && !versions.are_same(&it.old, &it.new)
        });
        let mut edited: Vec<_> = changed.map(|it| it.new[0]).collect();
        edited.sort_by_key(|&id| (self.new[id].extent.start, std::cmp::Reverse(self.new[id].extent.end)));
        let holds_next = |pair: &[DefinitionId]| {
            let (outer, inner) = (&self.new[pair[0]], &self.new[pair[1]]);
            !outer.kind.is_callable()
                && outer.extent != inner.extent
                && outer.extent.contains(inner.extent.start)
        };
        (0..edited.len())
            .filter(|&index| !edited.get(index..index + 2).is_some_and(holds_next))
            .map(|index| edited[index])
            .collect()
    }

    /// `edited` is what [`Self::edited`] gave. What comes or goes with its owner is not listed.
    pub fn changed_symbols(&self, path: &str, edited: &[DefinitionId]) -> Vec<ChangedSymbol> {
        let (old_lines, new_lines) = (Lines::of(self.old.source()), Lines::of(self.new.source()));
        let edited: BTreeSet<_> = edited.iter().collect();
        let symbol = |pair: &Pair| {
            let (outline, lines, id, alteration) = match (pair.old.first(), pair.new.first()) {
                (Some(&old), None) if self.is_owner_kept(old) => {
                    (self.old, &old_lines, old, Alteration::Removed)
                }
                (None, Some(&new)) if self.is_owner_old(new) => {
                    (self.new, &new_lines, new, Alteration::Added)
                }
                (Some(_), Some(new)) if edited.contains(new) => {
                    (self.new, &new_lines, *new, Alteration::Changed)
                }
                _ => return None,
            };
            is_code(outline, id).then(|| ChangedSymbol {
                path: path.into(),
                name: outline.qualified_name(id),
                line: lines.number(outline.position(id)),
                alteration,
            })
        };
        let mut symbols: Vec<_> = self.pairs.values().filter_map(symbol).collect();
        symbols.sort_by_key(|it| (it.alteration, it.line));
        symbols
    }
}

fn nameless(outline: &Outline, id: DefinitionId) -> String {
    outline.code(outline[id].extent).replace(outline.name(id), "\0")
}

/// The earlier definition that gave a name its value, if none of the present ones does.
fn lost_source(old: &Outline, new: &Outline, pair: &Pair) -> Option<DefinitionId> {
    let is_export = |id: DefinitionId| new[id].is(Flags::UNBOUND) && !new.is_member(id);
    let source = pair.old.iter().copied().find(|&id| !old[id].is(Flags::ASSIGNED | Flags::UNBOUND))?;
    pair.new.iter().all(|&id| is_export(id) || rereading(new, id).is_some()).then_some(source)
}

/// Where an assignment reads the very name that it assigns.
pub fn rereading(outline: &Outline, id: DefinitionId) -> Option<Expr> {
    let (it, name) = (&outline[id], outline.name(id));
    let text = it.is(Flags::ASSIGNED).then(|| outline.text(it.extent))?;
    let reads_it = |&mention: &Expr| {
        outline[mention].span != it.name
            && match outline[mention].form {
                Form::Name(_) => !it.is(Flags::UNBOUND) && outline[mention].scope == it.scope,
                Form::Member(object, _) => {
                    let is_own = outline[object].form == Form::This
                        || text.starts_with(&format!("{}.{name}", outline.spelling(object)));
                    outline.is_member(id) && is_own
                }
                _ => false,
            }
    };
    occurrences(text, name).flat_map(|at| outline.mentions_at(it.extent.start + at)).copied().find(reads_it)
}

/// Written out, and within reach of other code.
fn is_code(outline: &Outline, id: DefinitionId) -> bool {
    outline[id].kind != Kind::Alias
        && !outline[id].is(Flags::IMPLIED)
        && outline.enclosing(outline[id].scope).all(|it| !outline[it].kind.is_callable())
}
