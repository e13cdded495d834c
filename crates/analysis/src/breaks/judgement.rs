use std::cell::RefCell;

use super::comparison::Comparison;
use super::difference::{Difference, Pair};
use super::report::{Break, Cause};
use super::unparsed;
use crate::files::Pace;
use crate::language::{Habits, Sharing};
use crate::languages::other::is_source;
use crate::layout::FileId;
use crate::likely_tests::Seed;
use crate::outline::Outline;
use crate::project::{Coverage, Gap, Workspace, with_deep_stack};
use crate::resolve::{Resolver, Symbol};
use crate::span::Span;

/// A file's earlier text, which is empty for a new file. Its present text is the workspace's.
pub struct Change<'a> {
    pub path: &'a str,
    pub before: &'a str,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub breaks: Vec<Break>,
    /// The names, old and new, whose uses had to be checked.
    pub suspects: Vec<String>,
    /// What has new code, to find tests for.
    pub edited: Vec<Seed>,
    pub coverage: Coverage,
}

enum Check {
    Loss(Cause),
    Calls(Cause),
    Required,
}

/// `is_touched` tells whether a file was changed along with these.
pub fn judge(
    workspace: &Workspace,
    changes: &[Change],
    is_touched: &(dyn Fn(&str) -> bool + Sync),
) -> Judgement {
    with_deep_stack(|| {
        let after = Resolver::new(workspace);
        let mut judgement = Judgement::default();
        for change in changes {
            let Some(file) = workspace.earlier_layout.find(change.path) else {
                judgement.coverage.is_cut_short |= workspace.pace() == Pace::Stop;
                continue;
            };
            if let Err(Some(gap)) = judge_file(&after, file, change, is_touched, &mut judgement) {
                judgement.coverage.add(gap, change.path);
            }
        }
        judgement
    })
}

fn judge_file(
    after: &Resolver,
    file: FileId,
    change: &Change,
    is_touched: &dyn Fn(&str) -> bool,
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
        is_touched,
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
    let newcomers = difference.pairs().into_iter().filter(|pair| pair.old.is_empty() && !checks.is_empty());
    let names = checks
        .iter()
        .map(|it| it.0)
        .chain(newcomers)
        .map(|pair| pair.old.first().map_or_else(|| new.name(pair.new[0]), |&id| old.name(id)));
    judgement.suspects.extend(names.map(String::from));
    let is_searched = is_deleted || !checks.is_empty();
    if is_deleted {
        comparison.check_importers();
    }
    for (pair, check) in checks {
        match check {
            _ if workspace.pace() == Pace::Stop => break,
            Check::Loss(cause) => comparison.check_loss(pair, cause),
            Check::Calls(cause) => comparison.check_calls(pair, cause),
            Check::Required => comparison.check_required(pair),
        }
    }
    if is_searched {
        judgement.coverage.merge(comparison.coverage.take());
        judgement.coverage.merge(workspace.unsearched());
        judgement.coverage.is_cut_short |= workspace.pace() == Pace::Stop;
    }
    let breaks = comparison.breaks.take();
    judgement
        .edited
        .extend(difference.edited().into_iter().map(|id| Seed::of_symbol(after, Symbol { file, id })));
    judgement.edited.extend(breaks.iter().map(|it| Seed::of_sites(change.path, &it.name, &it.sites)));
    if judgement.edited.iter().all(|it| it.path != change.path) && code_of(&old) != code_of(new) {
        judgement.edited.push(Seed::of_file(change.path));
    }
    for found in breaks {
        match judgement.breaks.iter_mut().find(|it| it.name == found.name && it.cause == found.cause) {
            Some(known) => {
                known.sites.extend(found.sites);
                known.sites.sort_by(|a, b| (&a.path, a.line, a.verdict).cmp(&(&b.path, b.line, b.verdict)));
                known.sites.dedup_by(|a, b| a.path == b.path && a.line == b.line);
            }
            None => judgement.breaks.push(found),
        }
    }
    Ok(())
}

fn code_of(outline: &Outline) -> String {
    outline.code(Span::new(0, outline.source().len()))
}

fn checks_of<'a>(comparison: &Comparison, pair: &'a Pair) -> Vec<(&'a Pair, Check)> {
    let lost = comparison.loss(pair).map(Check::Loss);
    let required = comparison.is_newly_required(pair).then_some(Check::Required);
    lost.into_iter()
        .chain(comparison.call_changes(pair).into_iter().map(Check::Calls))
        .chain(required)
        .map(|check| (pair, check))
        .collect()
}
