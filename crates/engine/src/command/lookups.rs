//! `/codegraph uses` and `/codegraph tests`. The model sees nothing of them.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, Instant};

use codegraph::database::Database;
use text::{count, one_line};

use crate::answer::Origin;
use crate::code::Errand;
use crate::error::{Error, Result};
use crate::features::file_tests;
use crate::features::uses;
use crate::files;
use crate::fuzzy::Pattern;
use crate::notices::Notice;
use crate::projects::Project;
use crate::session::Session;

/// The model's caps save its context and its time. A person gets more of both.
const MAX_CHARACTERS: usize = 400_000;
const TIME_LIMIT: Duration = Duration::from_secs(10);
const MOST_FILES_OFFERED: usize = 12;
/// Of many edited files, the latest.
const MOST_FILES_LISTED: usize = 30;

pub struct Completion {
    /// The whole line after `/codegraph`.
    pub value: String,
    pub label: String,
    pub description: String,
}

pub fn uses(session: &Session, symbol: &str) -> Result<Notice> {
    if symbol.is_empty() {
        return Err(Error::Command("Name a symbol, as in /codegraph uses Cart.total.".into()));
    }
    let setup = session.setup();
    let environment = &session.host.environment;
    let mut question = uses::query_of(symbol.trim_start_matches('@'), None)?;
    let file = question.path.as_ref().and_then(|path| setup.scope.resolve(path, environment));
    let projects = match file.and_then(|file| Some((session.project_of(&file)?, file))) {
        Some((project, file)) => {
            question.path = files::relative(&project.index.root, &file);
            vec![project]
        }
        None => projects_to_ask(session)?,
    };
    let answer = |project: &Arc<Project>| {
        let worktree = setup.scope.worktree.as_deref().filter(|_| setup.scope.is_above(project));
        let origin = Origin {
            root: &project.index.root,
            worktree,
            session_folder: &setup.scope.folder,
            began: Instant::now(),
        };
        uses::answer(project, &question, &patient(session), origin, &[], MAX_CHARACTERS).text
    };
    Ok(Notice::info(projects.iter().map(answer).collect::<Vec<_>>().join("\n\n")))
}

fn patient(session: &Session) -> Errand<'_> {
    Errand { limit: TIME_LIMIT, ..session.errand(session.closed.clone()) }
}

fn projects_to_ask(session: &Session) -> Result<Vec<Arc<Project>>> {
    let scope = &session.setup().scope;
    match (scope.problem(), scope.default_project()) {
        (Some(problem), _) => Err(Error::Command(problem)),
        (None, Some(default)) => Ok(vec![default.clone()]),
        (None, None) => Ok(scope.usable().into_iter().cloned().collect()),
    }
}

pub fn tests(session: &Session, typed: &str) -> Result<Notice> {
    let setup = session.setup();
    let environment = &session.host.environment;
    projects_to_ask(session)?;
    let named = if typed.is_empty() { session.edited.lock().clone() } else { vec![typed.into()] };
    let mut by_project: Vec<(Arc<Project>, Vec<String>)> = Vec::new();
    for file in named.iter().take(MOST_FILES_LISTED).filter_map(|path| setup.scope.resolve(path, environment))
    {
        let Some(project) = session.project_of(&file).filter(|_| file.is_file()) else { continue };
        let path = files::relative(&project.index.root, &file).unwrap_or_default();
        match by_project.iter_mut().find(|(known, _)| Arc::ptr_eq(known, &project)) {
            Some((_, paths)) if paths.contains(&path) => {}
            Some((_, paths)) => paths.push(path),
            None => by_project.push((project, vec![path])),
        }
    }
    if by_project.is_empty() {
        return match typed {
            "" => Ok(Notice::info(
                "No indexed file has been edited in this session. Name one: /codegraph tests FILE.",
            )),
            _ => Err(Error::Command(format!(
                "There is no file {:.200} in an indexed project.",
                one_line(typed)
            ))),
        };
    }
    let mut lines = vec![String::from("Likely tests:")];
    for (project, paths) in &by_project {
        let shown = |path: &String| files::as_seen_from(&setup.scope.folder, &project.index.root, path);
        for (path, tests) in paths.iter().zip(file_tests::find(project, paths, &patient(session))) {
            let tests = match tests {
                None => "time ran out".into(),
                Some(tests) if tests.is_empty() => "none found".into(),
                Some(tests) => tests.iter().map(shown).collect::<Vec<_>>().join(", "),
            };
            lines.push(format!("{}: {tests}", shown(path)));
        }
    }
    if let Some(more @ 1..) = named.len().checked_sub(MOST_FILES_LISTED) {
        lines.push(format!("Left out: {}.", count(more, "earlier file")));
    }
    Ok(Notice::info(lines.join("\n")))
}

/// For `uses` and `tests`. What is already whole is not offered, or Enter would pick it instead of running it.
pub fn complete_argument(
    session: &Arc<Session>,
    line: String,
) -> impl Future<Output = Result<Vec<Completion>>> + use<> {
    let own = session.clone();
    session.engine.workers.run(session.closed.child_token(), async move {
        let offered: Vec<_> = match line.trim_start().split_once(' ') {
            Some(("uses", typed)) => symbols(&own, typed.trim()),
            Some(("tests", typed)) if !typed.trim().is_empty() => paths(&own, typed.trim()),
            _ => Vec::new(),
        };
        let is_whole =
            |it: &Completion| it.value == line.trim() || line.trim().strip_prefix("uses ") == Some(&it.label);
        Ok(if offered.iter().any(is_whole) { Vec::new() } else { offered })
    })
}

fn symbols(session: &Session, typed: &str) -> Vec<Completion> {
    let symbols = session.symbols_like(typed).into_iter();
    symbols
        .map(|it| Completion {
            value: format!("uses {}", &it.mention[1..]),
            label: it.name,
            description: it.description,
        })
        .collect()
}

fn paths(session: &Session, typed: &str) -> Vec<Completion> {
    let (setup, pattern) = (session.setup(), Pattern::new(typed));
    let mut found = Vec::new();
    for project in setup.scope.usable() {
        for file in project.read(Database::files).unwrap_or_default() {
            let shown = || files::as_seen_from(&setup.scope.folder, &project.index.root, &file.path);
            found.extend(pattern.score(&file.path).map(|score| (Reverse(score), shown())));
        }
    }
    found.sort();
    let offer =
        |(_, path)| Completion { value: format!("tests {path}"), label: path, description: String::new() };
    found.into_iter().take(MOST_FILES_OFFERED).map(offer).collect()
}
