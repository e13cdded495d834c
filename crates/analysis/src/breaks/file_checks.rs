//! Which questions the change of each of a file's definitions raises, and the asking of them.

use super::comparison::Comparison;
use super::difference::Pair;
use super::report::Cause;
use crate::coverage::{Coverage, Gap};
use crate::files::Pace;
use crate::language::Sharing;
use crate::outline::{DefinitionId, Outline};
use crate::words::occurrences;

/// What a grammar cannot read of a file may grow by so many bytes, and still be the same parts.
const MISREAD_SLACK: usize = 256;

enum Check {
    Loss(Cause),
    PassedOn(DefinitionId),
    Twin(DefinitionId),
    Calls(Cause),
    Required,
    Head,
}

impl Comparison<'_> {
    /// What it finds goes into `breaks`.
    pub fn check_file(&self, coverage: &mut Coverage) {
        let workspace = self.after.workspace;
        let is_deleted = !workspace.layout.exists(self.file);
        // Where every use needs an import, the imports say it all.
        let is_told_by_imports =
            is_deleted && matches!(self.after.language(self.file).sharing, Sharing::Imports);
        let pairs = if is_told_by_imports { Vec::new() } else { self.difference.pairs() };
        let mut checks: Vec<_> = pairs.into_iter().flat_map(|pair| self.checks_of(pair)).collect();
        self.drop_misread(&mut checks, coverage);
        if !is_deleted && checks.is_empty() {
            return;
        }
        if is_deleted {
            self.check_importers();
        }
        for (pair, check) in checks.into_iter().take_while(|_| workspace.pace() != Pace::Stop) {
            match check {
                Check::Loss(cause) => self.check_loss(pair, cause),
                Check::PassedOn(lost) => self.check_passed_on(pair, lost),
                Check::Twin(renamed) => self.check_twin(pair, renamed),
                Check::Calls(cause) => self.check_calls(pair, cause),
                Check::Required => self.check_required(pair),
                Check::Head => self.check_head(pair),
            }
        }
        coverage.merge(self.coverage.take());
        coverage.merge(workspace.unsearched());
        coverage.is_cut_short |= workspace.pace() == Pace::Stop;
    }

    fn checks_of<'p>(&self, pair: &'p Pair) -> Vec<(&'p Pair, Check)> {
        let passed_on = pair.lost.filter(|_| !pair.new.is_empty()).map(Check::PassedOn);
        let calls = self.call_changes(pair);
        let head = (calls.is_empty() && self.has_other_head(pair)).then_some(Check::Head);
        (self.loss(pair).map(Check::Loss).into_iter())
            .chain(passed_on)
            .chain(self.renamed_twin(pair).map(Check::Twin))
            .chain(calls.into_iter().map(Check::Calls))
            .chain(head)
            .chain(self.is_newly_required(pair).then_some(Check::Required))
            .map(|check| (pair, check))
            .collect()
    }

    fn drop_misread(&self, checks: &mut Vec<(&Pair, Check)>, coverage: &mut Coverage) {
        let (old, new, path) = (self.old, self.new, self.after.path(self.file));
        let misread = |outline: &Outline| {
            outline.errors.iter().map(|it| it.range().len()).sum::<usize>() / MISREAD_SLACK
        };
        if new.errors.len() <= old.errors.len() && misread(new) <= misread(old) + 1 {
            return;
        }
        // A definition in a part that is newly misread may only seem to be lost or changed.
        let is_in_doubt = |pair: &Pair| {
            let mut places = pair.old.iter().take(1).flat_map(|&id| occurrences(new.source(), old.name(id)));
            let holds_error =
                |&id: &DefinitionId| new.errors.iter().any(|error| new[id].extent.contains(error.start));
            if pair.new.is_empty() {
                places.any(|at| new.is_misread_at(at))
            } else {
                pair.new.iter().any(holds_error)
            }
        };
        let is_whole_definition = |pair: &Pair| {
            pair.old.first().is_some_and(|&id| pair.new.is_empty() || old[id].kind.is_callable())
        };
        let doubted: Vec<_> = checks.extract_if(.., |(pair, _)| is_in_doubt(pair)).collect();
        if doubted.iter().any(|(pair, _)| is_whole_definition(pair)) {
            coverage.add_unjudged(Gap::Misread, path);
        } else {
            coverage.add(Gap::Misread, path);
        }
    }
}
