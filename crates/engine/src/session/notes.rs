//! A change's way, in one direction: files before and after, their assessment, what is news of it, and its words.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use analysis::{Break, is_code};
use rustc_hash::FxHashSet;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::state::Session;
use super::watch::Found;
use crate::changes::git::Git;
use crate::changes::{Assessment, Terms, Tests, assess};
use crate::code::{Errand, Tree};
use crate::features::notes::{self, Brief, Form, Ledger, Note, Report};
use crate::files;

/// A note that is late is better than a silence that reads as "nothing broke".
pub const LIMIT: Duration = Duration::from_secs(2);
/// The search stops this much earlier, so that what it has found can still be said.
const TIME_TO_FINISH: Duration = Duration::from_millis(250);
const LIMIT_TO_ANNOUNCE: Duration = Duration::from_secs(1);
const REMEMBERED_FILES: usize = 200;
const STILL_READING: &str =
    "The project was still being read when this step began, so some changes were not checked.";

pub struct Finding {
    root: PathBuf,
    brief: Brief,
    assessment: Assessment,
    may_lack_some: bool,
}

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

    pub(super) async fn assess_all(
        &self,
        mut found: Vec<(Tree, Found)>,
        announced: Vec<(PathBuf, Option<Arc<str>>)>,
        began: Instant,
        cancelled: CancellationToken,
    ) -> Vec<Finding> {
        for (file, before) in announced {
            let is_found =
                |(tree, found): &(Tree, Found)| found.changes.paths().any(|it| tree.root.join(it) == file);
            let Some(tree) = self.tree_of(&file).filter(|_| !found.iter().any(is_found)) else { continue };
            let at = found.iter().position(|it| it.0.root == tree.root).unwrap_or_else(|| {
                found.push((tree.clone(), Found::nothing()));
                found.len() - 1
            });
            found[at].1.add(&tree.root, &file, before);
        }
        let errand = Errand { deadline: (began + LIMIT - TIME_TO_FINISH).into(), ..self.errand(cancelled) };
        let mut findings = Vec::new();
        for (tree, found) in found {
            let is_review = self.ledgers.lock().get_mut(&tree.root).is_some_and(Ledger::take_wish_for_review);
            if found.changes.is_empty() && !found.may_lack_some && !is_review {
                continue;
            }
            let from_git = self.written_by_git(&tree, &found).await;
            let own = found.changes.paths().filter(|path| !from_git.contains(*path));
            self.remember_changed(own.map(|path| tree.root.join(path)));
            let brief =
                self.ledgers.lock().entry(tree.root.clone()).or_default().brief(found.changes, from_git);
            let terms = Terms {
                originals: &brief.originals,
                tests: Tests::Together(&|seed| brief.wants_tests(seed)),
                on_progress: &|_| {},
            };
            let assessment = assess(&errand, &tree, &brief.changes, &terms);
            findings.push(Finding { root: tree.root, brief, assessment, may_lack_some: found.may_lack_some });
        }
        findings
    }

    async fn written_by_git(&self, tree: &Tree, found: &Found) -> FxHashSet<String> {
        let Some(traces) = &found.traces else { return FxHashSet::default() };
        match Git::new(&tree.root, &self.host.tether, &self.host.environment) {
            Ok(git) => traces.written_by(&git, &found.changes.files).await,
            Err(_) => FxHashSet::default(),
        }
    }

    /// `findings` is `None` if they did not come in time. Only what is told enters the ledger.
    pub(super) fn note_on(&self, findings: Option<Vec<Finding>>, form: Form) -> Option<Note> {
        let (setup, mut ledgers) = (self.setup(), self.ledgers.lock());
        let Some(findings) = findings else {
            ledgers.values_mut().for_each(Ledger::lose_track);
            return Some(notes::unfinished(form));
        };
        *self.has_run_changed_files.lock() |= findings.iter().any(|it| it.brief.has_changes());
        let mut report = Report::default();
        for Finding { root, brief, assessment, may_lack_some } in findings {
            let news = ledgers.entry(root.clone()).or_default().sift(brief, assessment);
            report.add(news, |path| files::as_seen_from(&setup.scope.folder, &root, path));
            if may_lack_some {
                report.add_gap(STILL_READING);
            }
        }
        notes::note(&report, form)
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
