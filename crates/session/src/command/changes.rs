//! `/codegraph check` and `/codegraph tests`. The model sees nothing of them, and they need no index.

use std::path::{Path, PathBuf};

use analysis::Verdict;
use codegraph::notices::Notice;
use queries::check::{self, Layout, Outcome};
use queries::tests_to_run::{self, TestsToRun};
use queries::{Codebase, best_first, gaps_in_words, is_unfinished};
use system::files;
use text::{display_path, one_line};
use workspace::ReadContext;
use workspace::git::Range;

use crate::error::{Error, Result, from_question};
use crate::session::Session;

const NAMED_GAPS: usize = 3;
const BEST_OF_A_FILE: usize = 3;

pub fn check(session: &Session, typed: &str) -> Result<Notice> {
    let mut words: Vec<_> = typed.split_whitespace().collect();
    let is_staged = words.extract_if(.., |word| matches!(*word, "--staged" | "--cached")).count() > 0;
    let reference = words.join(" ");
    let range = Range::parse(Some(reference.trim_matches(['"', '\''])).filter(|it| !it.is_empty()));
    let range = if is_staged { range.staged(None).map_err(from_question)? } else { range };
    let outcomes = in_each_repository(session, |root, context| {
        check::run(root, &range, context, &session.host.tether, &|_| {})
    })?;
    let listing = |(tree, outcome): &(Codebase, Outcome)| {
        let heading =
            if outcomes.len() > 1 { format!("In {}:\n", display_path(&tree.root)) } else { String::new() };
        heading + &check::listing(outcome, Layout::Grouped, &|path| shown(session, tree, path))
    };
    let is_bad = |it: &Outcome| it.places(Verdict::Sure) > 0 || is_unfinished(&it.assessment.coverage);
    let text = outcomes.iter().map(listing).collect::<Vec<_>>().join("\n\n");
    Ok(Notice { is_warning: outcomes.iter().any(|it| is_bad(&it.1)), ..Notice::info(text) })
}

pub fn tests(session: &Session, typed: &str) -> Result<Notice> {
    let of_changes = |root: &Path, context: &ReadContext| {
        tests_to_run::of_changes(root, &Range::parse(None), context, &session.host.tether, &|_| {})
    };
    let found = match typed {
        "" => match in_each_repository(session, of_changes) {
            Ok(found) => found,
            // Without git, the session knows what the model has changed.
            Err(Error::NoProject(_)) => {
                let changed = session.changed_files.lock().clone();
                tests_of(session, changed.into_iter().filter(|file| file.exists()).collect())?
            }
            Err(error) => return Err(error),
        },
        _ => tests_of(session, named_paths(session, typed)?)?,
    };
    let mut lines = Vec::new();
    for (tree, TestsToRun { by_file, coverage }) in &found {
        let shown = |path: &str| shown(session, tree, path);
        let list = |tests: &[String]| tests.iter().map(|test| shown(test)).collect::<Vec<_>>().join(", ");
        let mut others = best_first(by_file);
        for (path, tests) in by_file {
            let best = &tests[..tests.len().min(BEST_OF_A_FILE)];
            others.retain(|test| !best.contains(test));
            lines.push(format!(
                "{}: {}",
                shown(path),
                if best.is_empty() { "none found".into() } else { list(best) }
            ));
        }
        lines.extend((!others.is_empty()).then(|| format!("These can reach it too: {}", list(&others))));
        lines.extend(gaps_in_words(coverage, NAMED_GAPS, shown));
    }
    Ok(Notice::info(match (lines.is_empty(), typed) {
        (true, "") => "No file has changed. Name files or folders: /codegraph tests PATH.".into(),
        (true, _) => "There is no source file there.".into(),
        (false, _) => format!("Likely tests:\n{}", lines.join("\n")),
    }))
}

fn shown(session: &Session, tree: &Codebase, path: &str) -> String {
    files::as_seen_from(&session.setup().scope.folder, &tree.root, path)
}

/// Of several projects, one that is in no repository is passed over.
fn in_each_repository<T>(
    session: &Session,
    ask: impl Fn(&Path, &ReadContext) -> workspace::Result<T>,
) -> Result<Vec<(Codebase, T)>> {
    let (mut answers, mut refusal) = (Vec::new(), None);
    for tree in session.trees()? {
        match ask(&tree.root, &session.patient_context(session.closed.clone())).map_err(from_question) {
            Ok(answer) => answers.push((tree, answer)),
            Err(error @ Error::NoProject(_)) => refusal = Some(error),
            Err(error) => return Err(error),
        }
    }
    refusal.filter(|_| answers.is_empty()).map_or(Ok(answers), Err)
}

/// One path may have spaces in it. Of several, such a one is quoted.
fn named_paths(session: &Session, typed: &str) -> Result<Vec<PathBuf>> {
    let setup = session.setup();
    let resolve = |path: &str| {
        let found = setup.scope.resolve(path, &session.host.environment);
        found.ok_or_else(|| Error::Command(format!("There is no file or folder {:.200}.", one_line(path))))
    };
    let spelled = if cfg!(windows) { typed.replace('\\', "/") } else { typed.into() };
    match (resolve(typed), shlex::split(&spelled)) {
        (Err(_), Some(words)) => words.iter().map(|word| resolve(word)).collect(),
        (whole, _) => Ok(vec![whole?]),
    }
}

fn tests_of(session: &Session, paths: Vec<PathBuf>) -> Result<Vec<(Codebase, TestsToRun)>> {
    let (own, mut by_tree) = (session.trees()?, Vec::<(Codebase, Vec<String>)>::new());
    for path in paths {
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let inner = own.iter().rev().find(|tree| path.starts_with(&tree.root)).cloned();
        let tree = inner.map_or_else(|| session.tree_around(folder), Ok)?;
        let path = files::relative(&tree.root, &path).unwrap_or_default();
        match by_tree.iter_mut().find(|(known, _)| known.root == tree.root) {
            Some((_, paths)) => paths.push(path),
            None => by_tree.push((tree, vec![path])),
        }
    }
    let find = |(tree, paths): (Codebase, Vec<String>)| {
        (
            tree.clone(),
            tests_to_run::of_paths(&tree.root, &paths, &session.patient_context(session.closed.clone())),
        )
    };
    Ok(by_tree.into_iter().map(find).collect())
}
