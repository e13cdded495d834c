//! `/codegraph status`. It starts no server.

use std::sync::Arc;

use codegraph::Via;
use codegraph::cli::{self, Status};
use text::{count, display_path};

use crate::connection::Health;
use crate::notices::Notice;
use crate::projects::Project;
use crate::session::Session;

/// Reading each index takes a process, so of many projects only the first are described.
const DESCRIBED_PROJECTS: usize = 4;

pub async fn report(session: &Session, projects: &[Arc<Project>], active_tools: &[String]) -> Notice {
    let setup = session.setup();
    let scope = &setup.scope;
    let tools: Vec<_> = session.tools().into_iter().map(|tool| tool.name).collect();
    let (on, off): (Vec<_>, Vec<_>) = tools.into_iter().partition(|name| active_tools.contains(name));
    let failure = projects.iter().find_map(|project| match setup.health(project) {
        Health::Failing(error) => Some(error),
        _ => None,
    });
    let obstacle = match (setup.route(), failure) {
        (Err(error), _) => Some(error.to_string()),
        _ if projects.is_empty() => Some(match session.engine.jobs.progress() {
            Some(progress) => format!("it is still {progress}. /codegraph cancel stops that."),
            None => "there is no index here. Build one with /codegraph init.".into(),
        }),
        (_, Some(error)) => Some(format!("{error}\nOnce that is mended, type /codegraph restart.")),
        _ if on.is_empty() && !scope.projects.is_empty() => Some(
            setup
                .rivals
                .last()
                .cloned()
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
    if let Ok(route) = setup.route() {
        let launcher = &route.launcher;
        let describe = async {
            let mut rows = Vec::new();
            for project in projects.iter().take(DESCRIBED_PROJECTS) {
                let index = &project.index;
                let status = Status::of(index, launcher).await;
                rows.push(("Project", display_path(&index.root)));
                rows.push((
                    "Index",
                    status.map_or_else(
                        |error| format!("cannot be read: {error}"),
                        |status| size_and_freshness(&status),
                    ),
                ));
                rows.push(("Connection", connection(&setup.health(project))));
            }
            rows
        };
        let (rows, version) = tokio::join!(describe, cli::version(launcher, &scope.folder));
        for (label, value) in rows {
            row(label, value);
        }
        if let Some(more @ 1..) = projects.len().checked_sub(DESCRIBED_PROJECTS) {
            row("Others", format!("{}; see /codegraph status <folder>", count(more, "project")));
        }
        let version = version.map_or("unknown version".into(), |version| version.to_string());
        row("codegraph", format!("{version}, at {}", display_path(&launcher.executable)));
    }
    if let Some(worktree) = &scope.worktree {
        row("Worktree", format!("{} has no index of its own; type /codegraph init", display_path(worktree)));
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
        Health::Open(Via::Attached { pid, version }) => {
            format!("attached to the shared daemon (pid {pid}, {version})")
        }
        Health::Open(Via::Spawned { is_unsynced: false }) => "through a server that this pi started".into(),
        Health::Open(Via::Spawned { is_unsynced: true }) => {
            "through a server that cannot update the index".into()
        }
        Health::Failing(_) => "failed".into(),
    }
}
