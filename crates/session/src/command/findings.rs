//! What status, doctor and sync all say of an index and its connection.

use std::sync::Arc;

use codegraph::connection::Health;
use codegraph::database::{Database, ReadError, ReadResult};
use codegraph::projects::{Project, State};
use codegraph::scope::Scope;
use codegraph::{Holder, Index, Launcher, Lock, Source, SyncLock, Via};
use text::{count, display_path};

use crate::declarations::USES;
use crate::session::Session;

/// What was found, or what is wrong and what to do.
pub type Finding = Result<String, String>;

pub fn size_and_freshness(scope: &Scope, project: &Arc<Project>, session: &Session) -> Finding {
    let environment = &session.host.environment;
    if let Some(problem) = scope.problem_of(project) {
        return Err(problem);
    }
    let read =
        || ReadResult::Ok((project.freshness.observe(environment)?, project.read(Database::symbol_count)?));
    let (seen, symbols) = read().map_err(|error| {
        if error == ReadError::Damaged {
            project.note_damage();
        }
        scope
            .problem_of(project)
            .unwrap_or(format!("We cannot read it, since {error}. Answers are not checked against the disk."))
    })?;
    let megabytes = project.index.bytes() as f64 / f64::from(1 << 20);
    let size = format!(
        "{}, {}, {megabytes:.1} MB",
        count(seen.files.all.len(), "file"),
        count(symbols as usize, "symbol")
    );
    let freshness = match (project.state(), seen.behind().count()) {
        (state @ State::Syncing { is_under_way: true, .. }, _) => state.in_brief(),
        _ if seen.lock == SyncLock::Free
            && project.read(Database::build).is_ok_and(|build| build.is_unfinished) =>
        {
            let remedy = match session.setup().route() {
                Ok(route) => format!(", so run `{} index` in a shell", route.launcher.in_a_shell()),
                Err(_) => String::new(),
            };
            return Err(format!("{size}; its last build did not finish{remedy}"));
        }
        (_, 0) if seen.is_complete => "up to date".into(),
        (_, 0) => "too large to compare with the disk in time".into(),
        (_, behind) => format!("behind on {}; /codegraph sync updates it", count(behind, "file")),
    };
    Ok(format!("{size}; {freshness}"))
}

/// Why the model lacks the tool that it should ask, if it does and a project could answer.
pub fn why_tools_are_off(session: &Session, active_tools: &[String]) -> Option<String> {
    let setup = session.setup();
    setup.scope.usable().first().filter(|_| setup.route.is_ok())?;
    let tools: Vec<_> =
        session.tools().into_iter().map(|tool| tool.name).filter(|name| name != USES).collect();
    if tools.iter().any(|name| active_tools.contains(name)) {
        return None;
    }
    let names = tools.join(", ");
    Some(match setup.rivals.last() {
        Some(advice) if tools.is_empty() => advice.clone(),
        _ if tools.iter().any(|name| session.surroundings.lock().known_tools.contains(name)) => {
            format!("another extension has turned off {names}. Turn it on there, or remove that extension.")
        }
        _ => "its tools are turned off in this pi. Start it without --tools.".into(),
    })
}

pub fn lock_problem(index: &Index, lock: Lock) -> Option<String> {
    let pid = index.pid_in(lock)?;
    let file = display_path(&index.lock_file(lock));
    match (index.holder(lock), lock) {
        (None, _) | (Some(Holder::Dying), Lock::Sync) => {
            Some(format!("{file} is stale: process {pid} is no running codegraph. Delete the file."))
        }
        (Some(Holder::Stopped), _) => {
            Some(format!("{file} is held by a suspended process. Run `kill -CONT {pid}`."))
        }
        (Some(Holder::Running(_) | Holder::Dying), _) => None,
    }
}

/// Which codegraph runs, and why that one.
pub fn program(launcher: &Launcher) -> String {
    let why = match launcher.source {
        Source::Setting => "from the \"command\" setting",
        Source::Path => "found on PATH",
        Source::Dependency => "installed with this package",
    };
    format!("at {} ({why})", display_path(&launcher.executable))
}

pub fn connection(health: &Health) -> String {
    match health {
        Health::Idle => "none until the next call".into(),
        Health::Starting => "starting".into(),
        Health::Open(Via::Attached { pid, version }) => {
            format!("attached to the shared daemon (pid {pid}, {version})")
        }
        Health::Open(Via::Spawned { .. }) => "through a server that this pi started".into(),
        Health::Failing(_) => "failed".into(),
    }
}
