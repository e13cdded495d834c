//! From an edit that has landed to its note.

use std::path::Path;

use analysis::{Break, Cause, Change, Gap, Judgement, Role, Verdict, Workspace, judge, tests_of};

use super::ledger::{Ledger, Versions};
use super::wording::{self, Broken, Place};
use crate::code::{Errand, gaps_in_words};
use crate::files;
use crate::projects::Project;

pub struct Edit<'a> {
    /// From the project's root.
    pub path: &'a str,
    pub ledger: &'a Ledger,
    pub session_folder: &'a Path,
}

pub fn write(project: &Project, edit: &Edit, errand: &Errand) -> Option<String> {
    let root = &project.index.root;
    let (file, ledger) = (root.join(edit.path), edit.ledger);
    let versions = ledger.after_edit(&file, &files::read_text(root, edit.path)?)?;
    let (mut judgement, tests) = errand.ask(project, |workspace| {
        let mut judgement = judged(workspace, root, edit, &versions);
        judgement
            .edited
            .retain(|seed| ledger.is_news(&file, ("tests", if seed.is_test() { "" } else { &seed.name })));
        let tests =
            if judgement.edited.is_empty() { Vec::new() } else { tests_of(workspace, &judgement.edited) };
        (judgement, tests)
    });
    if judgement.coverage.gaps.contains_key(&Gap::HalfWritten) {
        ledger.before_edit(&file, versions.unnoted);
        ledger.hold(&file);
    }
    judgement.coverage.gaps.retain(|&gap, _| {
        gap != Gap::OtherLanguage || !judgement.breaks.is_empty() || ledger.is_news(&file, "language")
    });

    let shown = |path: &str| files::as_seen_from(edit.session_folder, root, path);
    let worded = |found: &Break| {
        let places = |verdict| {
            let sites = found.sites.iter().filter(|site| site.verdict == verdict);
            sites
                .map(|site| Place {
                    path: shown(&site.path),
                    line: site.line,
                    is_call: site.role == Role::Call,
                })
                .collect()
        };
        Broken {
            what: wording::what_happened(found),
            sure: places(Verdict::Sure),
            possible: places(Verdict::Possible),
            faint_files: found.faint_files.iter().map(|path| shown(path)).collect(),
        }
    };
    let broken: Vec<_> = judgement.breaks.iter().map(worded).collect();
    let tests: Vec<_> = tests.iter().map(|path| shown(path)).collect();
    wording::note(&broken, &gaps_in_words(&judgement.coverage, 1, shown), &tests)
}

fn judged(workspace: &Workspace, root: &Path, edit: &Edit, versions: &Versions) -> Judgement {
    let is_touched = |path: &str| edit.ledger.has(&root.join(path));
    let since = |before| judge(workspace, &[Change { path: edit.path, before }], &is_touched);
    let mut latest = since(&versions.unnoted);
    // After two renames in a row, the uses still have the first name.
    if !latest.suspects.is_empty() && versions.original != versions.unnoted {
        let mut whole = since(&versions.original);
        let is_touched_again = |found: &Break| {
            let successor = if let Cause::Renamed(to) = &found.cause { Some(to) } else { None };
            latest
                .suspects
                .iter()
                .any(|name| found.name.rsplit('.').next() == Some(name) || successor == Some(name))
        };
        whole.breaks.retain(is_touched_again);
        latest.breaks.retain(|found| whole.breaks.iter().all(|other| other.name != found.name));
        latest.breaks.splice(0..0, whole.breaks);
        latest.coverage.merge(whole.coverage);
    }
    latest
}
