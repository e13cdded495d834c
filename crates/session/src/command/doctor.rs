//! `/codegraph doctor`: each part in turn, with a remedy for each failure.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use codegraph::connection::CodegraphRoute;
use codegraph::database::Database;
use codegraph::notices::Notice;
use codegraph::projects::Project;
use codegraph::scope::Scope;
use codegraph::tools::EXPLORE;
use codegraph::{Deadline, Index, Lock, Source, Version, cli};
use serde_json::json;
use text::{count, display_path};

use super::features;
use super::findings::{self, Finding, connection};
use crate::session::{Session, Setup};
use crate::settings::Settings;

pub async fn report(session: &Session, scope: &Scope, active_tools: &[String]) -> Notice {
    let setup = session.setup();
    let sidecar = cli::sidecar_version(&session.host.tether, &session.host.environment).await;
    let version = installed_version(&setup).await;
    let program = setup.route().map(|route| findings::program(&route.launcher));
    let platform = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    let mut findings = vec![
        ("Addon", Ok(format!("{} on {platform}", env!("CARGO_PKG_VERSION")))),
        ("Sidecar", sidecar.map_err(|error| error.to_string())),
        ("Settings", Settings::load(&session.host.agent_dir).1.map_or(Ok("no mistakes".into()), Err)),
        ("codegraph", version.clone().map(|version| describe(&version, &program.unwrap_or_default()))),
        ("Cache", cache(session)),
    ];
    if scope.projects().next().is_none() {
        let advice = "there is none here. Build one with /codegraph init";
        let is_optional = setup.checkout.is_some() && scope.folder == setup.scope.folder;
        let finding = if is_optional {
            Ok(format!("{advice}, for questions in words."))
        } else {
            Err(format!("{advice}."))
        };
        findings.push(("Index", finding));
    }
    for project in scope.projects() {
        project.check_for_damage();
        let index = findings::size_and_freshness(scope, project, session);
        findings.push(("Index", index.map(|fact| format!("{}: {fact}", display_path(&project.index.root)))));
        if let (Ok(version), Ok(route)) = (&version, setup.route())
            && let Some(advice) = project.outdated_by(version, &route.launcher)
        {
            findings.push(("Index", Err(advice)));
        }
        if let (Ok(route), true) = (setup.route(), scope.state_of(project).is_usable()) {
            findings.push(("Locks", locks(&project.index)));
            let answer = query(session, project, route).await;
            let way = connection(&project.connection.health(route));
            findings.push(("Query", answer.clone().map(|_| format!("answered; {way}"))));
            findings.push(("Features", features::check(project, route, &answer.unwrap_or_default()).await));
        }
    }
    if let Some(why) =
        findings::why_tools_are_off(session, active_tools).filter(|why| !setup.rivals.contains(why))
    {
        findings.push(("Tools", Err(why)));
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

async fn installed_version(setup: &Setup) -> Result<Version, String> {
    let launcher = &setup.route().map_err(|error| error.to_string())?.launcher;
    let path = display_path(&launcher.executable);
    let remedy = match launcher.source {
        Source::Setting => "Correct \"command\" in codegraph.json, or remove it.",
        Source::Path => {
            "Remove it, or install it again with `npm install -g @colbymchenry/codegraph@latest`."
        }
        Source::Dependency => "Install pi-codegraph-native again.",
    };
    let version = cli::version(launcher, &setup.scope.folder).await;
    let version = version.map_err(|error| format!("{path} does not run. {remedy} It said: {error}"))?;
    if !version.is_supported() {
        return Err(format!("{path} is too old, or not codegraph: its version is \"{version}\". {remedy}"));
    }
    Ok(version)
}

fn describe(version: &Version, program: &str) -> String {
    let doubt = version.is_newer_than_tested().then(|| {
        format!("; newer than {}, the latest that this extension was tested with", Version::NEWEST_TESTED)
    });
    format!("{version}, {program}{}", doubt.unwrap_or_default())
}

fn cache(session: &Session) -> Finding {
    let problem = |(folder, error): (PathBuf, io::Error)| {
        format!(
            "cannot write in {}: {error}. So the end of a very long answer is lost. Make it a folder that \
             you can write in.",
            display_path(&folder)
        )
    };
    session.host.cache().check_writable().map(|()| "can be written".into()).map_err(problem)
}

fn locks(index: &Index) -> Finding {
    let all = [Lock::Daemon, Lock::Writer, Lock::Sync];
    let problems: Vec<_> = all.into_iter().filter_map(|lock| findings::lock_problem(index, lock)).collect();
    if problems.is_empty() { Ok("none is stale".into()) } else { Err(problems.join(" ")) }
}

/// Gives the answer.
async fn query(session: &Session, project: &Arc<Project>, route: &CodegraphRoute) -> Finding {
    let _lease = session.leases.acquire(project).map_err(|error| error.to_string())?;
    let deadline = Deadline::after(session.setup().settings.call_timeout);
    let name = project.read(Database::sample_name).ok().flatten().unwrap_or("main".into());
    let reply = project.connection.request(route, EXPLORE, &json!({ "query": name }), &deadline).await;
    let remedy = "Once that is mended, type /codegraph restart.";
    let result = reply.map_err(|error| format!("{error}\n{remedy}"))?;
    if result.is_error {
        return Err(format!("{}\n{remedy}", result.text));
    }
    Ok(result.text)
}

fn leaked() -> Finding {
    match leaks::find(None).iter().filter(|leak| leak.is_certain()).count() {
        0 => Ok("no leaked servers".into()),
        leaked => {
            Err(format!("{} without a host. Type /codegraph clean.", count(leaked, "codegraph server")))
        }
    }
}
