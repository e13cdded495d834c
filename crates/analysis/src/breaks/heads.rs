//! We are no type checker. When a head changes in a way that is not seen to be harmless, its users are possible.

use std::collections::BTreeSet;

use super::comparison::Comparison;
use super::difference::Pair;
use super::report::Cause;
use crate::language::Habits;
use crate::outline::{DefinitionId, Flags, Kind, Outline};
use crate::references::{Hit, Role, Verdict};
use crate::span::Span;
use crate::words::{is_among, words};

/// More are not listed, since no reader would go through them.
const MAX_PLACES: usize = 10;
/// To gain one forbids something that users may do.
const RESTRICTIONS: &str = "final sealed readonly";

impl Comparison<'_> {
    pub fn has_other_head(&self, pair: &Pair) -> bool {
        let (&[was], &[is]) = (&pair.old[..], &pair.new[..]) else { return false };
        let (old, new) = (self.old, self.new);
        let is_same = || old.text(old[was].extent) == new.text(new[is].extent);
        if old[was].kind != new[is].kind || new[is].kind == Kind::Alias || is_same() {
            return false;
        }
        let is_wider = |was: &BTreeSet<String>, is: &BTreeSet<String>| {
            was.is_empty() || is.is_empty() || was.is_subset(is)
        };
        let gives_other =
            || new[is].kind == Kind::Function && !is_wider(&result_of(new, is), &result_of(old, was));
        // Where nothing checks types, a stated one only says something if the code has changed with it.
        if self.has(Habits::UNCHECKED_TYPES) {
            return gives_other() && body_of(old, was) != body_of(new, is);
        }
        let takes_other = old.members_of_kind(was, Kind::Parameter).into_iter().any(|parameter| {
            let kept = new
                .members_named(is, old.name(parameter))
                .first()
                .filter(|_| !old.name(parameter).is_empty());
            kept.is_some_and(|&it| {
                new[it].kind == Kind::Parameter && !is_wider(&type_of(old, parameter), &type_of(new, it))
            })
        });
        let is_restricted = words(before_name(new, is))
            .any(|it| is_among(RESTRICTIONS, it) && !words(before_name(old, was)).any(|old| old == it));
        let is_moved = old[was].is(Flags::STATIC) != new[is].is(Flags::STATIC)
            && new.is_member(is)
            && !self.has(Habits::EXPLICIT_IMPLS);
        takes_other || gives_other() || is_restricted || is_moved || takes_other_types(old, was, new, is)
    }

    pub fn check_head(&self, pair: &Pair) {
        let r = self.after;
        let (was, is) = (pair.old[0], pair.new[0]);
        let gains = |word| {
            !words(before_name(self.old, was)).any(|it| it == word)
                && words(before_name(self.new, is)).any(|it| it == word)
        };
        let is_concerned = |hit: &Hit| match hit.role {
            Role::Import => false,
            _ if hit.file == self.file && self.new[is].extent.contains(hit.at) => false,
            role if gains("final") || gains("readonly") => matches!(role, Role::Override | Role::Write),
            _ => true,
        };
        let hits =
            self.search(r, &pair.new, &|_| true).into_iter().filter(|it| it.is_sure() && is_concerned(it));
        let mut hits: Vec<_> = hits.map(|hit| Hit { verdict: Verdict::Possible, ..hit }).collect();
        let many = if hits.len() > MAX_PLACES { std::mem::take(&mut hits) } else { Vec::new() };
        let files = many.iter().map(|it| r.path(it.file).to_owned()).collect();
        self.report(self.new.qualified_name(is), Cause::Head, hits, files);
    }
}

/// A type now needs more type arguments than it took, or takes fewer.
fn takes_other_types(old: &Outline, was: DefinitionId, new: &Outline, is: DefinitionId) -> bool {
    let (earlier, present) =
        (old.members_of_kind(was, Kind::TypeParameter), new.members_of_kind(is, Kind::TypeParameter));
    let needed = present.iter().filter(|&&it| !new.text(new[it].extent).contains('=')).count();
    !new[is].kind.is_callable() && (present.len() < earlier.len() || needed > earlier.len())
}

fn before_name(outline: &Outline, id: DefinitionId) -> &str {
    let head = outline.text(Span { end: outline.position(id), ..outline[id].extent });
    head.rsplit('\n').next().unwrap_or_default()
}

/// From the bracket that closes a function's parameters.
fn after_parameters(outline: &Outline, id: DefinitionId) -> &str {
    let last =
        outline.members_of_kind(id, Kind::Parameter).into_iter().map(|it| outline[it].extent.end).max();
    let start = last.unwrap_or_default().max(outline[id].name.end);
    outline.text(Span { start, ..outline[id].extent }).split_once(')').map_or("", |it| it.1)
}

fn body_of(outline: &Outline, id: DefinitionId) -> &str {
    after_parameters(outline, id).split_once('\n').map_or("", |it| it.1)
}

/// Empty if none is stated.
fn result_of(outline: &Outline, id: DefinitionId) -> BTreeSet<String> {
    if !outline[id].declared.exists() {
        return BTreeSet::new();
    }
    let line = after_parameters(outline, id).lines().next().unwrap_or_default();
    let after = line.split(['{', '#', ';']).next().unwrap_or_default().split("=>").next().unwrap_or_default();
    match alternatives(after.split(" throws").next().unwrap_or_default()) {
        stated if stated.is_empty() => alternatives(
            before_name(outline, id)
                .split_whitespace()
                .next_back()
                .filter(|it| !is_among("function func fn fun def const async", it))
                .unwrap_or_default(),
        ),
        stated => stated,
    }
}

fn type_of(outline: &Outline, parameter: DefinitionId) -> BTreeSet<String> {
    let it = &outline[parameter];
    let (before, after) =
        (Span { end: it.name.start, ..it.extent }, Span { start: it.name.end, ..it.extent });
    let stated = [outline.text(before), outline.text(after).split(" = ").next().unwrap_or_default()].concat();
    if it.declared.exists() { alternatives(&stated) } else { BTreeSet::new() }
}

/// The branches of a union, each as its words. What takes or gives anything has none.
fn alternatives(stated: &str) -> BTreeSet<String> {
    let stated =
        stated.to_lowercase().replace("optional[", "none|").replace("union[", "").replace("string", "str");
    let is_telling =
        |word: &&str| !is_among("typing t final const readonly mut private public protected", word);
    let spelled =
        stated.split('|').map(|branch| words(branch).filter(is_telling).collect::<Vec<_>>().join(" "));
    let all: BTreeSet<_> = spelled.filter(|it| !it.is_empty()).collect();
    // A literal's members are compared one by one.
    if stated.contains('{') || all.iter().any(|it| is_among("any unknown object", it)) {
        BTreeSet::new()
    } else {
        all
    }
}
