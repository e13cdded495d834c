use std::cell::RefCell;

use super::comparison::Comparison;
use super::difference::{Difference, Pair};
use super::formatting::{is_reformatted, is_reordered};
use super::report::{Break, Cause, ChangedSymbol};
use super::unparsed;
use crate::files::Pace;
use crate::language::{Habits, Sharing};
use crate::languages::other::is_source;
use crate::layout::{FileId, file_name};
use crate::likely_tests::Seed;
use crate::outline::{DefinitionId, Outline};
use crate::project::{Coverage, Gap, Workspace, in_parallel, with_deep_stack};
use crate::resolve::{Resolver, Symbol};

/// So many changed files are parsed at once, and their earlier outlines stay in the cache until they are needed.
const FILES_AT_ONCE: usize = 16;

/// A file's earlier text, which is empty for a new file. Its present text is the workspace's.
pub struct Change<'a> {
    pub path: &'a str,
    pub before: &'a str,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub breaks: Vec<Break>,
    pub changed: Vec<ChangedSymbol>,
    /// What has new code, to find tests for.
    pub edited: Vec<Seed>,
    pub coverage: Coverage,
}

enum Check {
    Loss(Cause),
    PassedOn(DefinitionId),
    Calls(Cause),
    Required,
}

/// `is_rewritten` tells whether a call, given by its file and its text, was written along with these changes.
/// `on_file` gets the number of each that is begun.
pub fn judge(
    workspace: &Workspace,
    changes: &[Change],
    is_rewritten: &(dyn Fn(&str, &str) -> bool + Sync),
    on_file: &(dyn Fn(usize) + Sync),
) -> Judgement {
    with_deep_stack(|| {
        let after = Resolver::new(workspace);
        let mut judgement = Judgement::default();
        let added: Vec<_> = changes
            .iter()
            .filter(|it| it.before.is_empty())
            .filter_map(|it| workspace.layout.find(it.path))
            .collect();
        for (number, change) in changes.iter().enumerate() {
            on_file(number);
            if number % FILES_AT_ONCE == 0 {
                parse_both_texts(workspace, &changes[number..changes.len().min(number + FILES_AT_ONCE)]);
            }
            let outcome = match workspace.earlier_layout.find(change.path) {
                _ if workspace.pace() == Pace::Stop => Err(Some(Gap::NotJudged)),
                Some(file) => judge_file(&after, file, change, &added, is_rewritten, &mut judgement),
                None => Ok(()),
            };
            if let Err(Some(gap)) = outcome {
                judgement
                    .coverage
                    .add(if gap == Gap::NotJudged { Gap::NotCompared } else { gap }, change.path);
            }
        }
        judgement
    })
}

fn parse_both_texts(workspace: &Workspace, changes: &[Change]) {
    let texts: Vec<_> = changes.iter().flat_map(|it| [(it.path, Some(it.before)), (it.path, None)]).collect();
    in_parallel(&texts, |&(path, before)| match (workspace.earlier_layout.find(path), before) {
        _ if workspace.pace() == Pace::Stop => {}
        (Some(_), Some(before)) => drop(workspace.parse(path, before)),
        (Some(file), None) => drop(workspace.outline(file)),
        (None, _) => {}
    });
}

fn judge_file(
    after: &Resolver,
    file: FileId,
    change: &Change,
    added: &[FileId],
    is_rewritten: &dyn Fn(&str, &str) -> bool,
    judgement: &mut Judgement,
) -> Result<(), Option<Gap>> {
    let workspace = after.workspace;
    let Some(language) = workspace.language(file) else {
        if is_source(change.path) {
            judgement.breaks.extend(unparsed::lost_names(
                after,
                file,
                change.before,
                &mut judgement.coverage,
            ));
            judgement.edited.push(Seed::of_file(change.path));
        }
        return Err(is_source(change.path).then_some(Gap::OtherLanguage));
    };
    let is_deleted = !workspace.layout.exists(file);
    let (old, nothing) = (workspace.parse(change.path, change.before)?, Outline::default());
    let new = if is_deleted { &nothing } else { workspace.outline(file)? };
    let before = Resolver::with_earlier(workspace, file, &old);
    let difference = Difference::new(&old, new, !language.has(Habits::DYNAMIC));
    let comparison = Comparison {
        file,
        old: &old,
        new,
        before: &before,
        after,
        difference: &difference,
        is_rewritten,
        breaks: RefCell::default(),
        coverage: RefCell::default(),
    };

    // Where every use needs an import, the imports say it all.
    let is_told_by_imports = is_deleted && matches!(language.sharing, Sharing::Imports);
    let checks: Vec<_> = difference
        .pairs()
        .into_iter()
        .filter(|_| !is_told_by_imports)
        .flat_map(|pair| checks_of(&comparison, pair))
        .collect();
    let misread = |outline: &Outline| {
        (outline.errors.len(), outline.errors.iter().map(|it| it.range().len()).sum::<usize>() / 256)
    };
    if !checks.is_empty() && (misread(new).0 > misread(&old).0 || misread(new).1 > misread(&old).1 + 1) {
        return Err(Some(Gap::HalfWritten));
    }
    let is_searched = is_deleted || !checks.is_empty();
    if is_deleted {
        comparison.check_importers();
        let may_be_it = |&&it: &&FileId| {
            file_name(after.path(it)) == file_name(change.path) || after.outline(it).source() == change.before
        };
        for &heir in added.iter().filter(may_be_it) {
            comparison.check_imports_of(heir);
        }
    }
    for (pair, check) in checks {
        match check {
            _ if workspace.pace() == Pace::Stop => break,
            Check::Loss(cause) => comparison.check_loss(pair, cause),
            Check::PassedOn(lost) => comparison.check_passed_on(pair, lost),
            Check::Calls(cause) => comparison.check_calls(pair, cause),
            Check::Required => comparison.check_required(pair),
        }
    }
    comparison.check_locals();
    if is_searched {
        judgement.coverage.merge(comparison.coverage.take());
        judgement.coverage.merge(workspace.unsearched());
        judgement.coverage.is_cut_short |= workspace.pace() == Pace::Stop;
    }
    let breaks = comparison.breaks.take();
    let edited = if is_reformatted(&old, new) { None } else { Some(difference.edited()) };
    judgement.changed.extend(difference.changed_symbols(change.path, edited.as_deref().unwrap_or_default()));
    judgement.edited.extend(edited.iter().flatten().map(|&id| Seed::of_symbol(after, Symbol { file, id })));
    judgement.edited.extend(breaks.iter().map(|it| Seed::of_break(change.path, &it.name, &it.sites)));
    if edited.is_some_and(|it| it.is_empty()) && breaks.is_empty() && !is_reordered(&old, new) {
        judgement.edited.push(Seed::of_file(change.path));
    }
    for found in breaks {
        match judgement.breaks.iter_mut().find(|it| it.name == found.name && it.cause == found.cause) {
            Some(known) => {
                known.origins.extend(found.origins);
                known.faint_files.extend(found.faint_files);
                known.faint_files.sort();
                known.faint_files.dedup();
                known.sites.extend(found.sites);
                known.sites.sort_by(|a, b| (&a.path, a.line, a.verdict).cmp(&(&b.path, b.line, b.verdict)));
                known.sites.dedup_by(|a, b| a.path == b.path && a.line == b.line);
            }
            None => judgement.breaks.push(found),
        }
    }
    Ok(())
}

fn checks_of<'a>(comparison: &Comparison, pair: &'a Pair) -> Vec<(&'a Pair, Check)> {
    let passed_on = pair.lost.filter(|_| !pair.new.is_empty()).map(Check::PassedOn);
    let lost = comparison.loss(pair).map(Check::Loss);
    let required = comparison.is_newly_required(pair).then_some(Check::Required);
    lost.into_iter()
        .chain(passed_on)
        .chain(comparison.call_changes(pair).into_iter().map(Check::Calls))
        .chain(required)
        .map(|check| (pair, check))
        .collect()
}
