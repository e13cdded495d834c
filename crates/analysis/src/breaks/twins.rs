//! A definition that each build has its own twin of, where one twin alone was renamed.

use super::comparison::Comparison;
use super::difference::Pair;
use super::report::Cause;
use crate::outline::{DefinitionId, Flags, Outline};
use crate::references::{Hit, Role, Verdict};

impl Comparison<'_> {
    /// The new name of an earlier definition, if some builds are left with the old one.
    pub fn renamed_twin(&self, pair: &Pair) -> Option<DefinitionId> {
        let is_conditional = |&&id: &&DefinitionId| self.old[id].is(Flags::CONDITIONAL);
        let lost = pair.old.iter().filter(|_| pair.new.len() < pair.old.len()).filter(is_conditional);
        lost.copied().find_map(|id| self.difference.same_code_as(id))
    }

    /// Those builds lack the new name, unless its user is not among them either.
    pub fn check_twin(&self, pair: &Pair, renamed: DefinitionId) {
        let r = self.after;
        let is_in_every_build = |outline: &Outline, at| {
            !outline.ids().any(|id| outline[id].is(Flags::CONDITIONAL) && outline[id].extent.contains(at))
        };
        let has_no_twin =
            |hit: &Hit| hit.mention.is_some_and(|it| r.meaning(hit.file, it).symbols.len() == 1);
        let is_old_name_kept = !pair.new.is_empty()
            || self
                .search(self.before, &pair.old, &|it| it != self.file)
                .iter()
                .any(|it| it.role == Role::Declaration);
        let mut hits = if is_old_name_kept { self.search(r, &[renamed], &|_| true) } else { Vec::new() };
        hits.retain(|it| it.is_sure() && has_no_twin(it) && is_in_every_build(r.outline(it.file), it.at));
        hits.iter_mut().for_each(|it| it.verdict = Verdict::Possible);
        self.report(self.new.qualified_name(renamed), Cause::InSomeBuilds, hits, Vec::new());
    }
}
