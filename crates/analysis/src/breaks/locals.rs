//! A function's own variables, parameters and functions are no symbols, and only the code around them can miss them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::Comparison;
use super::report::Cause;
use crate::outline::{DefinitionId, Expr, Form, Kind, Outline, ScopeId};
use crate::references::{Hit, Role, Verdict};
use crate::resolve::{Resolver, Rest};
use crate::span::Lines;

/// A name, and that of the symbol in which it stands.
type Local<'a> = (&'a str, &'a str);

impl Comparison<'_> {
    pub fn check_locals(&self) {
        let kept = locals(self.new);
        let mut lost = locals(self.old);
        lost.retain(|local, ids| kept.get(local).map_or(0, Vec::len) < ids.len());
        if lost.is_empty() || self.new.errors.len() > self.old.errors.len() {
            return;
        }
        let (lines, told) = (Lines::of(self.new.source()), self.lines_told());
        let earlier = self.unbound(self.before, &lost);
        for (local, mentions) in self.unbound(self.after, &lost) {
            // What was unbound before has a meaning that we miss, and we cannot tell which those are now.
            let known = earlier.get(&local).map_or(0, Vec::len);
            if mentions.len() <= known {
                continue;
            }
            let hit = |mention: Expr| {
                let at = self.new[mention].span.start;
                let is_doubtful = known > 0
                    || !self.new.errors.is_empty()
                    || self.after.meaning(self.file, mention).rest == Rest::Unlisted;
                let verdict = self.verdict_after(self.file, mention, lost[&local][0]);
                let verdict = verdict.filter(|_| !told.contains(&lines.number(at)))?;
                Some(Hit::new(
                    self.file,
                    at,
                    if is_doubtful { Verdict::Possible } else { verdict },
                    Role::Read,
                ))
            };
            self.report(
                local.0.into(),
                Cause::Removed,
                mentions.into_iter().filter_map(hit).collect(),
                Vec::new(),
            );
        }
    }

    /// A lost parameter's uses may be among its function's calls that no longer fit.
    fn lines_told(&self) -> FxHashSet<u32> {
        let breaks = self.breaks.borrow();
        let sites = breaks.iter().filter(|it| it.cause == Cause::Parameters).flat_map(|it| &it.sites);
        sites.filter(|it| it.path == self.after.path(self.file)).map(|it| it.line).collect()
    }

    fn unbound<'a>(
        &self,
        resolver: &'a Resolver,
        lost: &FxHashMap<Local, Vec<DefinitionId>>,
    ) -> BTreeMap<Local<'a>, Vec<Expr>> {
        let outline = resolver.outline(self.file);
        let mut unbound: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for mention in outline.expression_ids().filter(|&it| matches!(outline[it].form, Form::Name(_))) {
            let local = (outline.spelling(mention), home(outline, outline[mention].scope));
            let span = outline[mention].span;
            if lost.contains_key(&local)
                && outline.is_written(span)
                && outline.region_at(span.start).is_none()
            {
                let meaning = resolver.meaning(self.file, mention);
                if meaning.route.is_empty() && meaning.symbols.is_empty() {
                    unbound.entry(local).or_default().push(mention);
                }
            }
        }
        unbound
    }
}

fn locals(outline: &Outline) -> FxHashMap<Local<'_>, Vec<DefinitionId>> {
    let mut locals: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for id in outline.ids().filter(|&id| outline.is_local(id) && outline[id].kind != Kind::Narrowing) {
        locals.entry((outline.name(id), home(outline, outline[id].scope))).or_default().push(id);
    }
    locals
}

fn home(outline: &Outline, scope: ScopeId) -> &str {
    let symbols = outline.enclosing(scope).filter(|&it| !outline.is_local(it));
    symbols.map(|it| outline.name(it)).find(|name| !name.is_empty()).unwrap_or_default()
}
