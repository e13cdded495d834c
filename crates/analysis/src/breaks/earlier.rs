//! What the project before a change says of a diagnostic: that it was there already, or that its line was sound.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::renames::Renames;
use crate::diagnostics::{
    Diagnostic, Fault, Prover, Selection, diagnostics, files_naming, is_taken_anywhere, witnesses,
};
use crate::language::Habits;
use crate::layout::FileId;
use crate::references::Verdict;
use crate::resolve::{Resolver, Value};
use crate::span::Span;
use crate::words::has_word;

pub struct Earlier<'a> {
    pub before: &'a Resolver<'a>,
    pub after: &'a Resolver<'a>,
    pub renames: &'a Renames,
}

impl Earlier<'_> {
    /// What the earlier text adds to a proof, or takes from it.
    pub fn weigh(
        &self,
        found: &Diagnostic,
        proved: Option<(Verdict, Fault)>,
        prover: &Prover,
    ) -> Option<(Verdict, Fault)> {
        let if_it_was_sound = || {
            (self.was_sound(found) && !prover.is_expected(found.at))
                .then(|| (Verdict::Sure, found.fault.clone()))
        };
        match proved {
            Some((Verdict::Possible, fault @ Fault::Undefined { .. })) if self.was_bound(found) => {
                Some((Verdict::Sure, fault))
            }
            // The project has got it in some way until now.
            Some((_, Fault::UnknownPackage { package }))
                if files_naming(self.before, &package).next().is_some() =>
            {
                if_it_was_sound()
            }
            proved => proved.or_else(if_it_was_sound),
        }
    }

    /// Whether several members of a type or a module would have been called missing before. It then gets some in a way
    /// that we do not see.
    pub fn is_open(&self, file: FileId, owner: &str) -> bool {
        let (r, whole) = (self.before, [Span::new(0, self.before.outline(file).source().len())]);
        let mut lacking = diagnostics(r, file, &Selection { spans: &whole, names: &BTreeSet::new() }, &[]);
        let mut names = BTreeSet::new();
        lacking.retain(|it| {
            matches!(&it.fault, Fault::NoMember { owner: own, .. } if own == owner)
                && names.insert(it.name.clone())
        });
        let prover = LazyCell::new(|| Prover::of(r, file));
        lacking.iter().filter(|it| prover.prove(it).is_some_and(|it| it.0 == Verdict::Sure)).nth(1).is_some()
    }

    /// Whatever we misread in old code cancels out: in the same file, or in another that the code may have come from.
    /// A name that any file used with no definition is one that the project gets in some other way.
    pub fn existed(&self, found: &Diagnostic) -> bool {
        let (r, names) = (self.before, BTreeSet::from([found.name.clone()]));
        if matches!(found.fault, Fault::Invented { .. }) {
            return has_word(r.outline(found.file).source(), &found.name)
                || is_taken_anywhere(r, &found.name);
        }
        let mut files: Vec<_> =
            std::iter::once(found.file).chain(r.earlier_files().filter(|&it| it != found.file)).collect();
        if matches!(found.fault, Fault::Undefined { .. }) && r.has_habit(found.file, Habits::EXPLICIT_EXPORTS)
        {
            files.extend(witnesses(r, found.file, &found.name));
        }
        let has_it = |&file: &FileId| {
            let whole = [Span::new(0, r.outline(file).source().len())];
            let spans = if matches!(found.fault, Fault::MissingFields { .. }) { &whole[..] } else { &[] };
            let unbound = if found.fault == Fault::Unbound {
                Prover::of(r, file).inspection.unbound
            } else {
                Vec::new()
            };
            diagnostics(r, file, &Selection { spans, names: &names }, &unbound)
                .iter()
                .any(|it| it.identity() == found.identity())
        };
        let may_have_it =
            |&&file: &&FileId| file == found.file || has_word(r.outline(file).source(), &found.name);
        // An old file that was not understood may have had it too.
        !r.outline(found.file).errors.is_empty() || files.iter().filter(may_have_it).any(has_it)
    }

    /// Whether the same line led somewhere before, and fitted there. Names in it may have been replaced since.
    pub fn was_sound(&self, found: &Diagnostic) -> bool {
        let (before, old, new) =
            (self.before, self.before.outline(found.file), self.after.outline(found.file));
        let Some(mention) = found.mention.and_then(|it| self.renames.counterpart(old, new, it)) else {
            return false;
        };
        let fitted = || {
            let selection = Selection { spans: &[old[mention].span], names: &BTreeSet::new() };
            diagnostics(before, found.file, &selection, &[]).is_empty()
        };
        if old.spelling(mention) != found.name && !(found.fault.is_of_a_call() && fitted()) {
            return false;
        }
        let meaning = before.meaning(found.file, mention);
        match found.fault {
            Fault::NoModule => matches!(before.value(found.file, mention), Value::Module(..)),
            _ if found.fault.is_of_a_call() => {
                old.call_of(mention).and_then(|it| before.callees(found.file, it)).is_some()
            }
            // A language may import some names by itself.
            Fault::Undefined { .. } if before.has_habit(found.file, Habits::IMPLICIT_THIS) => {
                meaning.symbols.iter().any(|it| before.outline(it.file).is_local(it.id))
            }
            _ => !meaning.symbols.is_empty() || !meaning.route.is_empty(),
        }
    }

    fn was_bound(&self, found: &Diagnostic) -> bool {
        let old = self.before.outline(found.file);
        old.ids().any(|id| old.name(id) == found.name && !old.is_member(id))
    }
}
