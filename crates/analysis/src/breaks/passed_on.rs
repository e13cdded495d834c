//! A name whose definition is gone, but which lives on in a line that only passes it on: `export { total }`,
//! `rate = cache(rate)`. Other files still find it, so the places to mend are all in its own.

use super::comparison::Comparison;
use super::difference::{Pair, rereading};
use super::report::Cause;
use crate::outline::DefinitionId;
use crate::references::{Hit, Role, Verdict};
use crate::resolve::Rest;

impl Comparison<'_> {
    pub fn check_passed_on(&self, pair: &Pair, lost: DefinitionId) {
        let mut hits = self.own_uses(lost, false);
        hits.extend(pair.new.first().and_then(|&first| self.reads_itself(first)));
        let successor = self.difference.successor(lost);
        let cause = successor.map_or(Cause::Removed, |it| Cause::Renamed(self.new.name(it).into()));
        self.report(self.old.qualified_name(lost), cause, hits, Vec::new());
    }

    /// The name in its value leads to the assignment itself, which is sound only if something else supplies it.
    fn reads_itself(&self, id: DefinitionId) -> Option<Hit> {
        let mention = rereading(self.new, id)?;
        let leads_back = self.after.meaning(self.file, mention).symbols.contains(&self.symbol(id));
        let behind = self.after.shadowed_by(self.symbol(id));
        let verdict = match behind.rest {
            _ if !leads_back || behind.is_found() => return None,
            Rest::Nothing | Rest::Absent => Verdict::Sure,
            _ => Verdict::Possible,
        };
        Some(Hit::new(self.file, self.new[mention].span.start, verdict, Role::Read))
    }
}
