//! `/codegraph doctor`: each part in turn, with a remedy for each failure.

use std::process::Command;
use std::sync::Arc;

use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::cli::{self, Status};
use super::status::{connection, size_and_freshness};
use crate::catalog::EXPLORE;
use crate::launcher::{Launcher, prepare_sidecar, version_numbers};
use crate::leaks;
use crate::notices::Notice;
use crate::project::{Holder, Index, Lock};
use crate::runtime::blocking;
use crate::session::Session;
use crate::settings::Settings;
use crate::text::{count, shown};

const OLDEST_TESTED: [u32; 3] = [0, 9, 9];
const UPGRADE: &str = "Install it again with `npm install -g @colbymchenry/codegraph@latest`.";

/// What was found, or what is wrong and what to do.
type Finding = Result<String, String>;

pub async fn report(session: &Arc<Session>, indexes: &[Index]) -> Notice {
    let platform = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    let mut findings = vec![
        ("Addon", Ok(format!("{} on {platform}", env!("CARGO_PKG_VERSION")))),
        ("Sidecar", sidecar(session).await),
        ("Settings", Settings::load(&session.agent_dir).1.map_or(Ok("no mistakes".into()), Err)),
        ("codegraph", executable(session).await),
    ];
    if indexes.is_empty() {
        findings.push(("Index", Err("there is none here. Build one with /codegraph init.".into())));
    }
    if let Ok(launcher) = session.launcher() {
        for index in indexes {
            findings.push(("Index", contents(index, &launcher).await));
            findings.push(("Locks", locks(index)));
            findings.push(("Query", query(session, index).await));
        }
    }
    findings.push(("Leaks", leaked().await));
    let rivals = session.rivals().join(" ");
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

async fn sidecar(session: &Session) -> Finding {
    prepare_sidecar(&session.tether).map_err(|error| error.to_string())?;
    let mut command = Command::new(&session.tether);
    command.arg("--version").env_clear().envs(session.environment.all());
    let version = cli::run(command, &CancellationToken::new(), |_| ()).await;
    version.map_err(|error| {
        format!("{} does not run. {error} Reinstall pi-codegraph-native.", shown(&session.tether))
    })
}

async fn executable(session: &Session) -> Finding {
    let launcher = session.launcher().map_err(|error| error.to_string())?;
    let path = shown(&launcher.identity.executable);
    let version = cli::version(&launcher, &session.scope().folder).await;
    let version = version.map_err(|error| format!("{path} does not run. {UPGRADE} It said: {error}"))?;
    match version_numbers(&version).as_slice() >= OLDEST_TESTED.as_slice() {
        true => Ok(format!("{version}, at {path}")),
        false => Err(format!("{path} is too old, or not codegraph: its version is \"{version}\". {UPGRADE}")),
    }
}

async fn contents(index: &Index, launcher: &Launcher) -> Finding {
    let status = Status::of(index, launcher).await.map_err(|error| {
        format!("{} cannot be read. Remove it, then type /codegraph init. {error}", shown(&index.folder))
    })?;
    let description = format!("{}: {}", shown(&index.root), size_and_freshness(&status));
    if status.defect().is_some() { Err(description) } else { Ok(description) }
}

fn locks(index: &Index) -> Finding {
    let problem = |lock: Lock| {
        let (pid, file) = (index.named_in(lock)?, shown(&index.folder.join(lock.file_name())));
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

async fn query(session: &Session, index: &Index) -> Finding {
    let client = session.engage(index).map_err(|error| error.to_string())?;
    let result = client.call(EXPLORE, &json!({ "query": "main" }), session.settings.call_timeout, true).await;
    let remedy = "Once that is mended, type /codegraph restart.";
    match result.map_err(|error| format!("{error}\n{remedy}"))? {
        result if result.is_error => Err(format!("{}\n{remedy}", result.text)),
        _ => Ok(format!("answered; {}", connection(&client.health()))),
    }
}

async fn leaked() -> Finding {
    match blocking(|| leaks::find(None)).await.iter().filter(|leak| leak.is_certain()).count() {
        0 => Ok("no leaked servers".into()),
        leaked => {
            Err(format!("{} without a host. Type /codegraph clean.", count(leaked, "codegraph server")))
        }
    }
}
