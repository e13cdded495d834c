//! `/codegraph check` and `/codegraph tests`. The model sees nothing of them, and they need no index.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use analysis::{Coverage, Verdict};
use text::{display_path, one_line};

use crate::code::{Errand, Tree, gaps_in_words, is_unfinished};
use crate::error::{Error, Result};
use crate::features::check::{self, Layout, Outcome};
use crate::features::file_tests;
use crate::files;
use crate::notices::Notice;
use crate::session::Session;

/// Nothing ends a command in pi. From a shell there is no limit.
const TIME_LIMIT: Duration = Duration::from_secs(30);
const NAMED_GAPS: usize = 3;

pub async fn check(session: &Session, reference: &str) -> Result<Notice> {
    let reference = Some(reference.trim_matches(['"', '\''])).filter(|it| !it.is_empty());
    let outcomes = outcomes(session, reference).await?;
    let listing = |(tree, outcome): &(Tree, Outcome)| {
        let heading =
            if outcomes.len() > 1 { format!("In {}:\n", display_path(&tree.root)) } else { String::new() };
        heading + &check::listing(outcome, Layout::Grouped, &|path| shown(session, tree, path))
    };
    let is_bad = |it: &Outcome| it.places(Verdict::Sure) > 0 || is_unfinished(&it.assessment.coverage);
    let text = outcomes.iter().map(listing).collect::<Vec<_>>().join("\n\n");
    Ok(Notice { is_warning: outcomes.iter().any(|it| is_bad(&it.1)), ..Notice::info(text) })
}

pub async fn tests(session: &Session, typed: &str) -> Result<Notice> {
    let found = match typed {
        "" => match outcomes(session, None).await {
            Ok(outcomes) => outcomes.into_iter().map(|(tree, it)| (tree, tests_of_changes(it))).collect(),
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
    for (tree, (files, coverage)) in &found {
        let shown = |path: &str| shown(session, tree, path);
        for (path, tests) in files {
            let tests: Vec<_> = tests.iter().map(|test| shown(test)).collect();
            lines.push(format!(
                "{}: {}",
                shown(path),
                if tests.is_empty() { "none found".into() } else { tests.join(", ") }
            ));
        }
        lines.extend(gaps_in_words(coverage, NAMED_GAPS, shown));
    }
    Ok(Notice::info(match (lines.is_empty(), typed) {
        (true, "") => "No source file has changed. Name files or folders: /codegraph tests PATH.".into(),
        (true, _) => "There is no source file there.".into(),
        (false, _) => format!("Likely tests:\n{}", lines.join("\n")),
    }))
}

type Found = (Vec<(String, Vec<String>)>, Coverage);

fn shown(session: &Session, tree: &Tree, path: &str) -> String {
    files::as_seen_from(&session.setup().scope.folder, &tree.root, path)
}

fn errand(session: &Session) -> Errand<'_> {
    Errand {
        deadline: Instant::now() + TIME_LIMIT,
        limit: TIME_LIMIT,
        ..session.errand(session.closed.clone())
    }
}

/// Of several projects, one that is in no repository is passed over.
async fn outcomes(session: &Session, reference: Option<&str>) -> Result<Vec<(Tree, Outcome)>> {
    let (mut outcomes, mut refusal) = (Vec::new(), None);
    for tree in session.trees()? {
        let errand = errand(session);
        let outcome = check::run(&tree, reference, &errand, &session.host.tether, &|_| {});
        match tokio::time::timeout(TIME_LIMIT, outcome).await {
            Ok(Ok(outcome)) => outcomes.push((tree, outcome)),
            Ok(Err(error @ Error::NoProject(_))) => refusal = Some(error),
            Ok(Err(error)) => return Err(error),
            Err(_) => {
                return Err(Error::Unfinished(
                    "git took too long. In a shell, npx pi-codegraph-native check has no limit.".into(),
                ));
            }
        }
    }
    refusal.filter(|_| outcomes.is_empty()).map_or(Ok(outcomes), Err)
}

fn tests_of_changes(outcome: Outcome) -> Found {
    (outcome.assessment.tests, outcome.assessment.coverage)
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

fn tests_of(session: &Session, paths: Vec<PathBuf>) -> Result<Vec<(Tree, Found)>> {
    let (own, mut by_tree) = (session.trees()?, Vec::<(Tree, Vec<String>)>::new());
    for path in paths {
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let inner = own.iter().rev().find(|tree| path.starts_with(&tree.root)).cloned();
        let tree = inner.map_or_else(|| Tree::around(folder, session.search()), Ok)?;
        let path = files::relative(&tree.root, &path).unwrap_or_default();
        match by_tree.iter_mut().find(|(known, _)| known.root == tree.root) {
            Some((_, paths)) => paths.push(path),
            None => by_tree.push((tree, vec![path])),
        }
    }
    let find = |(tree, paths): (Tree, Vec<String>)| {
        (tree.clone(), file_tests::find(&tree, &paths, &errand(session)))
    };
    Ok(by_tree.into_iter().map(find).collect())
}
