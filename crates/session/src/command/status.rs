//! `/codegraph status`. It starts no server.

use codegraph::cli;
use codegraph::notices::Notice;
use codegraph::projects::State;
use codegraph::scope::Scope;
use text::{count, display_path};

use super::findings;
use crate::session::Session;

/// Of many projects, only the first are described.
const DESCRIBED_PROJECTS: usize = 4;

pub async fn report(session: &Session, scope: &Scope, active_tools: &[String]) -> Notice {
    let setup = session.setup();
    let mut rows = Vec::new();
    for project in scope.projects().take(DESCRIBED_PROJECTS) {
        rows.push(("Project", display_path(&project.index.root)));
        let index = findings::size_and_freshness(scope, project, session);
        rows.push(("Index", index.unwrap_or_else(|problem| problem)));
        rows.push(("Connection", findings::connection(&setup.health(project))));
    }
    if let Some(more @ 1..) = scope.projects().count().checked_sub(DESCRIBED_PROJECTS) {
        rows.push(("Others", format!("{}; see /codegraph status <folder>", count(more, "project"))));
    }
    if let Ok(route) = setup.route() {
        // Asking starts a process, which is slow beside a sync.
        let is_busy = scope
            .projects()
            .any(|project| matches!(project.state(), State::Syncing { is_under_way: true, .. }));
        let version = if is_busy {
            session.host.cache().catalog(&route.fingerprint).version
        } else {
            cli::version(&route.launcher, &scope.folder).await.ok().map(|version| version.to_string())
        };
        let version = version.unwrap_or("unknown version".into());
        rows.push(("codegraph", format!("{version}, {}", findings::program(&route.launcher))));
    }
    let tools = session.tools().into_iter().map(|tool| tool.name);
    let (on, off): (Vec<_>, Vec<_>) = tools.partition(|name| active_tools.contains(name));
    if !on.is_empty() {
        rows.push(("Tools", on.join(", ")));
    }
    if !off.is_empty() {
        rows.push(("Turned off", off.join(", ")));
    }
    if let Some(package) = &session.host.package {
        rows.push(("In a shell", display_path(&package.join("npm").join("pi-codegraph-native.mjs"))));
    }

    let has_no_index = setup.route.is_ok() && scope.projects().next().is_none();
    let needs_none = has_no_index && scope.folder == setup.scope.folder && !on.is_empty();
    let obstacle = match (setup.obstacle(scope), session.engine.jobs.progress()) {
        (Some(_), Some(progress)) if scope.usable().is_empty() => {
            Some(format!("it is still {progress}. /codegraph cancel stops that."))
        }
        (Some(_), None) if needs_none => None,
        (Some(_), None) if has_no_index => {
            Some("there is no index here. Build one with /codegraph init.".into())
        }
        (None, _) => findings::why_tools_are_off(session, active_tools),
        (obstacle, _) => obstacle,
    };
    let state = scope.default_project().map_or(State::Ready, |project| project.state());
    let mut text = match &obstacle {
        Some(why) => format!("CodeGraph is not ready: {why}"),
        None if needs_none => {
            "Look-ups and notes are ready. For questions in words, build an index with /codegraph init."
                .into()
        }
        None if state == State::Ready => "CodeGraph is ready.".into(),
        None => format!("CodeGraph: {}.", state.in_brief()),
    };
    for (label, value) in rows {
        text += &format!("\n{label:<11}{value}");
    }
    Notice { is_warning: obstacle.is_some(), ..Notice::info(text) }
}
