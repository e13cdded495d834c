//! `/codegraph status`. It starts no server.

use super::cli::{self, Status};
use super::jobs;
use crate::notices::Notice;
use crate::pool::Health;
use crate::project::Index;
use crate::session::Session;
use crate::text::{count, shown};

/// Reading each index takes a process, so of many projects only the first are described.
const DESCRIBED_PROJECTS: usize = 4;

pub async fn report(session: &Session, indexes: &[Index], active_tools: &[String]) -> Notice {
    let scope = session.scope();
    let tools: Vec<_> = session.tools().into_iter().map(|tool| tool.name).collect();
    let (on, off): (Vec<_>, Vec<_>) = tools.into_iter().partition(|name| active_tools.contains(name));
    let failure = indexes.iter().find_map(|index| match session.health(index) {
        Health::Failing(error) => Some(error),
        _ => None,
    });
    let obstacle = match (session.launcher(), failure) {
        (Err(error), _) => Some(error.to_string()),
        _ if indexes.is_empty() => Some(match jobs::progress() {
            Some(progress) => format!("it is still {progress}. /codegraph cancel stops that."),
            None => "there is no index here. Build one with /codegraph init.".into(),
        }),
        (_, Some(error)) => Some(format!("{error}\nOnce that is mended, type /codegraph restart.")),
        _ if on.is_empty() && !scope.projects.is_empty() => Some(
            session
                .rivals()
                .pop()
                .unwrap_or("its tools are turned off in this pi. Start it without --tools.".into()),
        ),
        _ => None,
    };
    let mut lines = vec![
        obstacle
            .as_ref()
            .map_or("CodeGraph is ready.".into(), |why| format!("CodeGraph is not ready: {why}")),
    ];
    let mut row = |label: &str, value: String| lines.push(format!("{label:<11}{value}"));
    if let Ok(launcher) = session.launcher() {
        let describe = async {
            let mut rows = Vec::new();
            for index in indexes.iter().take(DESCRIBED_PROJECTS) {
                let status = Status::of(index, &launcher).await;
                rows.push(("Project", shown(&index.root)));
                rows.push((
                    "Index",
                    status.map_or_else(
                        |error| format!("cannot be read: {error}"),
                        |status| size_and_freshness(&status),
                    ),
                ));
                rows.push(("Connection", connection(&session.health(index))));
            }
            rows
        };
        let (rows, version) = tokio::join!(describe, cli::version(&launcher, &scope.folder));
        rows.into_iter().for_each(|(label, value)| row(label, value));
        if let Some(more @ 1..) = indexes.len().checked_sub(DESCRIBED_PROJECTS) {
            row("Others", format!("{}; see /codegraph status <folder>", count(more, "project")));
        }
        let version = version.unwrap_or_else(|_| "unknown version".into());
        row("codegraph", format!("{version}, at {}", shown(&launcher.identity.executable)));
    }
    if let Some(worktree) = scope.single().and_then(|project| project.worktree.as_ref()) {
        row("Worktree", format!("{} has no index of its own; type /codegraph init", shown(worktree)));
    }
    if !on.is_empty() {
        row("Tools", on.join(", "));
        row(
            "Saved",
            format!(
                "{} of repeated source in the last request",
                count(session.characters_saved(), "character")
            ),
        );
    }
    if !off.is_empty() {
        row("Turned off", off.join(", "));
    }
    Notice { is_warning: obstacle.is_some(), ..Notice::info(lines.join("\n")) }
}

pub fn size_and_freshness(status: &Status) -> String {
    let freshness = match (status.defect(), status.files_behind()) {
        (Some(defect), _) => format!("{defect}, so run `codegraph index` in a shell"),
        (None, 0) => "up to date".into(),
        (None, behind) => format!("behind on {}; /codegraph sync updates it", count(behind, "file")),
    };
    let megabytes = status.db_size_bytes as f64 / f64::from(1 << 20);
    format!(
        "{}, {}, {megabytes:.1} MB; {freshness}",
        count(status.file_count, "file"),
        count(status.node_count, "symbol")
    )
}

pub fn connection(health: &Health) -> String {
    match health {
        Health::Idle => "none until the next call".into(),
        Health::Starting => "starting".into(),
        Health::Attached { pid, version } => format!("attached to the shared daemon (pid {pid}, {version})"),
        Health::Spawned { is_unsynced: false } => "through a server that this pi started".into(),
        Health::Spawned { is_unsynced: true } => "through a server that cannot update the index".into(),
        Health::Failing(_) => "failed".into(),
    }
}
