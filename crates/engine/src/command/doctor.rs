//! `/codegraph doctor`: each part in turn, with a remedy for each failure.

use std::sync::Arc;

use codegraph::cli::{self, Status};
use codegraph::tools::EXPLORE;
use codegraph::{Holder, Index, Launcher, Lock};
use serde_json::json;
use text::{count, display_path};

use super::status::{connection, size_and_freshness};
use crate::connection::{CodegraphRoute, Deadline};
use crate::notices::Notice;
use crate::projects::Project;
use crate::session::{Session, Setup};
use crate::settings::Settings;

const UPGRADE: &str = "Install it again with `npm install -g @colbymchenry/codegraph@latest`.";

/// What was found, or what is wrong and what to do.
type Finding = Result<String, String>;

pub async fn report(session: &Session, projects: &[Arc<Project>]) -> Notice {
    let setup = session.setup();
    let sidecar = cli::sidecar_version(&session.host.tether, &session.host.environment).await;
    let platform = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    let mut findings = vec![
        ("Addon", Ok(format!("{} on {platform}", env!("CARGO_PKG_VERSION")))),
        ("Sidecar", sidecar.map_err(|error| error.to_string())),
        ("Settings", Settings::load(&session.host.agent_dir).1.map_or(Ok("no mistakes".into()), Err)),
        ("codegraph", executable(&setup).await),
    ];
    if projects.is_empty() {
        findings.push(("Index", Err("there is none here. Build one with /codegraph init.".into())));
    }
    if let Ok(route) = setup.route() {
        for project in projects {
            findings.push(("Index", contents(&project.index, &route.launcher).await));
            findings.push(("Locks", locks(&project.index)));
            findings.push(("Query", query(session, project, route).await));
        }
    }
    findings.push(("Leaks", leaked()));
    let rivals = setup.rivals.join(" ");
    findings
        .push(("Others", if rivals.is_empty() { Ok("no second integration".into()) } else { Err(rivals) }));

    let failures = findings.iter().filter(|(_, finding)| finding.is_err()).count();
    let mut lines = vec![match failures {
        0 => "CodeGraph: all checks passed.".into(),
        _ => format!("CodeGraph: {} failed.", count(failures, "check")),
    }];
    lines.extend(findings.into_iter().map(|(name, finding)| match finding {
        Ok(fact) => format!("✓ {name:<10}{fact}"),
        Err(problem) => format!("✗ {name:<10}{problem}"),
    }));
    Notice { is_warning: failures > 0, ..Notice::info(lines.join("\n")) }
}

async fn executable(setup: &Setup) -> Finding {
    let launcher = &setup.route().map_err(|error| error.to_string())?.launcher;
    let path = display_path(&launcher.executable);
    let version = cli::version(launcher, &setup.scope.folder).await;
    let version = version.map_err(|error| format!("{path} does not run. {UPGRADE} It said: {error}"))?;
    if !version.is_supported() {
        return Err(format!("{path} is too old, or not codegraph: its version is \"{version}\". {UPGRADE}"));
    }
    Ok(format!("{version}, at {path}"))
}

async fn contents(index: &Index, launcher: &Launcher) -> Finding {
    let status = Status::of(index, launcher).await.map_err(|error| {
        format!(
            "{} cannot be read. Remove it, then type /codegraph init. {error}",
            display_path(&index.folder)
        )
    })?;
    let description = format!("{}: {}", display_path(&index.root), size_and_freshness(&status));
    if status.defect().is_some() { Err(description) } else { Ok(description) }
}

fn locks(index: &Index) -> Finding {
    let problem = |lock: Lock| {
        let pid = index.pid_in(lock)?;
        let file = display_path(&index.folder.join(lock.file_name()));
        match index.holder(lock) {
            None => Some(format!("{file} is stale: process {pid} is no running codegraph. Delete the file.")),
            Some(Holder::Stopped) => {
                Some(format!("{file} is held by a suspended process. Run `kill -CONT {pid}`."))
            }
            Some(Holder::Running(_) | Holder::Dying) => None,
        }
    };
    let problems: Vec<_> = [Lock::Daemon, Lock::Writer, Lock::Sync].into_iter().filter_map(problem).collect();
    if problems.is_empty() { Ok("none is stale".into()) } else { Err(problems.join(" ")) }
}

async fn query(session: &Session, project: &Arc<Project>, route: &CodegraphRoute) -> Finding {
    let _lease = session.leases.acquire(project).map_err(|error| error.to_string())?;
    let deadline = Deadline::after(session.setup().settings.call_timeout);
    let reply = project.connection.request(route, EXPLORE, &json!({ "query": "main" }), &deadline).await;
    let remedy = "Once that is mended, type /codegraph restart.";
    let result = reply.map_err(|error| format!("{error}\n{remedy}"))?.result;
    if result.is_error {
        return Err(format!("{}\n{remedy}", result.text));
    }
    Ok(format!("answered; {}", connection(&project.connection.health(route))))
}

fn leaked() -> Finding {
    match leaks::find(None).iter().filter(|leak| leak.is_certain()).count() {
        0 => Ok("no leaked servers".into()),
        leaked => {
            Err(format!("{} without a host. Type /codegraph clean.", count(leaked, "codegraph server")))
        }
    }
}
