//! A change's way, in one direction: files before and after, their assessment, what is news of it, and its words.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use analysis::{Break, is_code};
use queries::{Codebase, Terms, Tests, assess};
use rustc_hash::FxHashSet;
use system::files;
use workspace::git::Git;
use workspace::{ReadContext, Tree, is_withheld};

use super::state::Session;
use super::watch::Found;
use crate::notes::{self, Ledger, Note, Report};

/// A check goes on after its step has stopped waiting, for this long at most.
const LIMIT: Duration = Duration::from_secs(120);
const LIMIT_TO_ANNOUNCE: Duration = Duration::from_secs(1);
const REMEMBERED_FILES: usize = 200;
const STILL_READING: &str =
    "The project was still being read when this step began, so some changes were not checked.";

impl Session {
    /// Keeps a file's text from before an edit.
    pub(super) fn announce(self: &Arc<Self>, path: String) -> impl Future<Output = Option<()>> + use<> {
        let session = self.clone();
        self.within(LIMIT_TO_ANNOUNCE, async move {
            let file = session.source_file_named(&path)?;
            session.remember_changed([file.clone()]);
            (!session.watched_trees().is_empty()).then(|| session.announced.insert(file))
        })
    }

    /// Its real place. It need not exist yet.
    pub(super) fn source_file_named(&self, typed: &str) -> Option<PathBuf> {
        let file = self.setup().scope.resolve(typed, &self.host.environment).or_else(|| {
            let file = self.file_named(typed);
            let existing = file.ancestors().find(|folder| folder.exists())?;
            Some(dunce::canonicalize(existing).ok()?.join(file.strip_prefix(existing).ok()?))
        });
        file.filter(|file| is_code(&file.to_string_lossy()))
    }

    fn remember_changed(&self, files: impl IntoIterator<Item = PathBuf>) {
        let mut changed = self.changed_files.lock();
        for file in files.into_iter().take(REMEMBERED_FILES) {
            changed.retain(|known| *known != file);
            changed.insert(0, file);
        }
        changed.truncate(REMEMBERED_FILES);
    }

    /// Enters what it finds in the ledgers.
    pub(super) fn assess_all(
        &self,
        mut found: Vec<(Codebase, Found)>,
        announced: Vec<(PathBuf, Option<Arc<str>>)>,
    ) {
        for (file, before) in announced {
            // The snapshot lacks the earlier text when the cache's disk is full.
            for (tree, found) in found.iter_mut().filter(|_| before.is_some()) {
                if let Some(path) = files::relative(&tree.root, &file) {
                    found.changes.forget_missing_text(&path);
                }
            }
            let is_found = |(tree, found): &(Codebase, Found)| {
                found.changes.paths().any(|it| tree.root.join(it) == file)
            };
            let Some(tree) = self.tree_of(&file).filter(|_| !found.iter().any(is_found)) else { continue };
            if files::relative(&tree.root, &file)
                .is_none_or(|path| is_withheld(&tree.root, &self.host.environment, &path))
            {
                continue;
            }
            let at = found.iter().position(|it| it.0.root == tree.root).unwrap_or_else(|| {
                found.push((tree.clone(), Found::nothing()));
                found.len() - 1
            });
            found[at].1.add(&tree.root, &file, before);
        }
        let context = ReadContext {
            deadline: Instant::now() + LIMIT,
            limit: LIMIT,
            ..self.read_context(self.closed.clone())
        };
        for (tree, found) in found {
            let is_review = self.ledgers.lock().get_mut(&tree.root).is_some_and(Ledger::take_need_for_review);
            self.steps.lock().may_lack_changes |= found.may_lack_some;
            if found.changes.is_empty() && !is_review {
                continue;
            }
            let from_git = self.written_by_git(&tree, &found, &context);
            let own = found.changes.paths().filter(|path| !from_git.contains(*path));
            self.remember_changed(own.map(|path| tree.root.join(path)));
            let brief =
                self.ledgers.lock().entry(tree.root.clone()).or_default().brief(found.changes, from_git);
            let terms = Terms {
                originals: &brief.originals,
                tests: Tests::Together(&|seed| brief.wants_tests(seed)),
                on_progress: &|_| {},
            };
            let assessment =
                assess(&context, &Tree { look: found.look, ..tree.tree() }, &brief.changes, &terms);
            self.steps.lock().has_run_changed_files |= brief.has_changes();
            self.ledgers.lock().entry(tree.root).or_default().record(brief, assessment);
        }
    }

    fn written_by_git(&self, tree: &Codebase, found: &Found, context: &ReadContext) -> FxHashSet<String> {
        let Some(traces) = &found.traces else { return FxHashSet::default() };
        match Git::new(&tree.root, &self.host.tether, context) {
            Ok(git) => traces.written_by(&git, &found.changes.files),
            Err(_) => FxHashSet::default(),
        }
    }

    /// All that the checks have found since the last note.
    pub(super) fn take_note(&self, commands: &[String]) -> Option<Note> {
        let (setup, mut report) = (self.setup(), Report::default());
        for (root, ledger) in self.ledgers.lock().iter_mut() {
            report
                .add(ledger.take_news(commands), |path| files::as_seen_from(&setup.scope.folder, root, path));
        }
        let mut steps = self.steps.lock();
        steps.has_unfinished_check |= report.has_run_out_of_time;
        if std::mem::take(&mut steps.may_lack_changes) {
            report.add_gap(STILL_READING);
        }
        notes::note(&report)
    }

    pub(super) fn remaining_breaks(&self) -> Vec<Break> {
        let (setup, ledgers) = (self.setup(), self.ledgers.lock());
        let mut breaks = Vec::new();
        for (root, ledger) in ledgers.iter() {
            let shown = |path: &str| files::as_seen_from(&setup.scope.folder, root, path);
            breaks.extend(ledger.remaining().into_iter().map(|found| notes::as_shown(found, shown)));
        }
        breaks
    }
}
