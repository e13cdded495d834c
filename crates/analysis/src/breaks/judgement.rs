use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::assets::lost_asset;
use super::comparison::Comparison;
use super::difference::Difference;
use super::formatting::Versions;
use super::renames::Renames;
use super::report::{Break, Cause, ChangedSymbol};
use super::subtraction::Subtraction;
use super::suspects::Suspects;
use super::unparsed;
use crate::coverage::{Coverage, Gap};
use crate::files::Pace;
use crate::language::Habits;
use crate::languages::other::{is_asset, is_source};
use crate::layout::FileId;
use crate::likely_tests::Seed;
use crate::outline::Outline;
use crate::project::Workspace;
use crate::resolve::{Resolver, Symbol};
use crate::span::{Lines, Span};
use crate::threads::{in_parallel, with_deep_stack};

/// So many changed files are parsed at once, and their earlier outlines stay in the cache until they are needed.
const FILES_AT_ONCE: usize = 16;

/// A file's earlier text, which is empty for a new file. Its present text is the workspace's.
/// Of several for one path, the last is the oldest.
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
        let mut added: Vec<_> = changes
            .iter()
            .filter(|it| it.before.is_empty())
            .filter_map(|it| workspace.layout.find(it.path))
            .collect();
        added.sort_unstable();
        let oldest = changes.iter().map(|it| (it.path, it.before)).collect();
        let mut scope = Scope { added, oldest, ..Scope::default() };
        for (number, change) in changes.iter().enumerate() {
            on_file(number);
            if number % FILES_AT_ONCE == 0 {
                parse_both_texts(workspace, &changes[number..changes.len().min(number + FILES_AT_ONCE)]);
            }
            match workspace.earlier_layout.find(change.path) {
                _ if workspace.pace() == Pace::Stop => judgement.coverage.add(Gap::NotCompared, change.path),
                Some(file) => judge_file(&after, file, change, &mut scope, is_rewritten, &mut judgement),
                None => {}
            }
        }
        subtract(&after, scope, &mut judgement);
        judgement
    })
}

/// What the changed files say together.
#[derive(Default)]
struct Scope<'a> {
    added: Vec<FileId>,
    /// For each path, the text before all of its changes.
    oldest: FxHashMap<&'a str, &'a str>,
    earlier: BTreeMap<FileId, Arc<Outline>>,
    rewritten: BTreeMap<FileId, Vec<Span>>,
    suspects: Suspects,
    renames: Renames,
}

fn subtract(after: &Resolver, mut scope: Scope, judgement: &mut Judgement) {
    let workspace = after.workspace;
    let layout = workspace.earlier_layout.without(&scope.added);
    let before = Resolver::as_it_was(
        workspace,
        &layout,
        scope.earlier.iter().map(|(&file, it)| (file, &**it)).collect(),
    );
    scope.suspects.add_moves(&before, after);
    for found in judgement.breaks.iter_mut().filter(|it| it.cause == Cause::Removed) {
        let home = scope.suspects.new_home_of(&found.name).map(|it| after.path(it).to_owned());
        if let Some(home) = home.filter(|it| !found.origins.contains(it)) {
            found.cause = Cause::MovedTo(home);
        }
    }
    let (rewritten, suspects, renames) = (&scope.rewritten, &scope.suspects, &scope.renames);
    // A type that has only got a new name is no other type.
    let is_only_renamed = |path: &String| {
        let texts = |file| (before.outline(file).source(), after.outline(file).source());
        after.layout().find(path).map(texts).is_some_and(|(old, new)| renames.are_same(old, new))
    };
    judgement.breaks.retain(|it| it.cause != Cause::Head || !it.origins.iter().all(is_only_renamed));
    let subtraction =
        Subtraction { before: &before, after, rewritten, suspects, renames, provers: RefCell::default() };
    subtraction.review(&mut judgement.breaks);
    let new = subtraction.new_breaks(&judgement.breaks, &mut judgement.coverage);
    if !scope.suspects.shared.is_empty() {
        judgement.coverage.merge(workspace.unsearched());
    }
    judgement.breaks.extend(new);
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
    scope: &mut Scope,
    is_rewritten: &dyn Fn(&str, &str) -> bool,
    judgement: &mut Judgement,
) {
    let workspace = after.workspace;
    let Some(language) = workspace.language(file) else {
        return judge_unparsed(after, file, change, judgement);
    };
    let nothing = Outline::default();
    let Some((old, new)) = both_outlines(workspace, file, change, &mut judgement.coverage) else { return };
    let (is_deleted, new) = (new.is_none(), new.unwrap_or(&nothing));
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
    comparison.check_file(&mut judgement.coverage);
    if scope.oldest.get(change.path).is_some_and(|it| std::ptr::eq(*it, change.before)) {
        scope.earlier.insert(file, old.clone());
        scope.renames.add(&comparison);
        let new_parts = scope.suspects.add(&comparison);
        scope.rewritten.extend((!is_deleted).then_some((file, new_parts)));
    }
    judgement.add(&comparison);
}

fn judge_unparsed(after: &Resolver, file: FileId, change: &Change, judgement: &mut Judgement) {
    let Judgement { breaks, edited, coverage, .. } = judgement;
    if is_source(change.path) {
        breaks.extend(unparsed::lost_names(after, file, change.before, coverage));
        edited.push(Seed::of_file(change.path));
        coverage.add(Gap::OtherLanguage, change.path);
    } else if is_asset(change.path) && !after.layout().exists(file) {
        breaks.extend(lost_asset(after, file, coverage));
    }
}

/// A deleted file has no present one. If the two cannot be compared, the coverage is told why.
fn both_outlines<'a>(
    workspace: &'a Workspace,
    file: FileId,
    change: &Change,
    coverage: &mut Coverage,
) -> Option<(Arc<Outline>, Option<&'a Outline>)> {
    let present = || workspace.layout.exists(file).then(|| workspace.outline(file)).transpose();
    match workspace.parse(change.path, change.before).map_err(Some).and_then(|old| Ok((old, present()?))) {
        Ok((old, Some(new @ Outline { syntax_error: Some((at, message)), .. })))
            if old.syntax_error.is_none() =>
        {
            // An error at the very end is of the last line that holds anything.
            let line = Lines::of(new.source()).number((*at).min(new.source().trim_end().len() as u32));
            coverage.syntax_errors.insert(change.path.into(), (line, message.clone()));
            coverage.add(Gap::HalfWritten, change.path);
        }
        Ok(both) => return Some(both),
        Err(Some(Gap::NotJudged)) => coverage.add(Gap::NotCompared, change.path),
        Err(Some(gap @ (Gap::NotParsed | Gap::TooLarge))) => coverage.add_unjudged(gap, change.path),
        Err(Some(gap)) => coverage.add(gap, change.path),
        Err(None) => {}
    }
    None
}

impl Judgement {
    fn add(&mut self, comparison: &Comparison) {
        let Comparison { file, old, new, after, difference, .. } = *comparison;
        let (path, breaks) = (after.path(file), comparison.breaks.take());
        let versions = Versions::new(after.language(file), path, old, new);
        let edited = if versions.is_reformatted() { None } else { Some(difference.edited(&versions)) };
        self.changed.extend(difference.changed_symbols(path, edited.as_deref().unwrap_or_default()));
        self.edited.extend(edited.iter().flatten().map(|&id| Seed::of_symbol(after, Symbol { file, id })));
        self.edited.extend(breaks.iter().map(|it| Seed::of_break(path, &it.name, &it.sites)));
        if edited.is_some_and(|it| it.is_empty()) && breaks.is_empty() && !versions.is_reordered() {
            self.edited.push(Seed::of_file(path));
        }
        breaks.into_iter().for_each(|it| self.add_break(it));
    }

    fn add_break(&mut self, found: Break) {
        let Some(known) = self.breaks.iter_mut().find(|it| it.name == found.name && it.cause == found.cause)
        else {
            return self.breaks.push(found);
        };
        known.origins.extend(found.origins);
        known.faint_files.extend(found.faint_files);
        known.faint_files.sort();
        known.faint_files.dedup();
        known.sites.extend(found.sites);
        known.sites.sort_by(|a, b| (&a.path, a.line, a.verdict).cmp(&(&b.path, b.line, b.verdict)));
        known.sites.dedup_by(|a, b| a.path == b.path && a.line == b.line);
    }
}
