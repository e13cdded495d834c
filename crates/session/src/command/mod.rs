//! `/codegraph`: what each subcommand does and says.

mod background;
mod changes;
mod clean;
mod doctor;
mod features;
mod findings;
mod init;
mod lookups;
mod status;
mod sync;

use std::path::PathBuf;
use std::sync::Arc;

use codegraph::notices::Notice;
use codegraph::projects::Project;
use codegraph::scope::Scope;
use text::{display_path, one_line};

use crate::error::{Error, Result};
use crate::session::Session;
pub use lookups::{Completion, complete_argument};

const SUBCOMMANDS: [(&str, &str); 12] = [
    ("status", "Show the project, its index and the connection"),
    ("show", "Show definitions, outlines or lines, as the model gets them"),
    ("uses", "List the definition, the uses and the likely tests of a symbol"),
    ("check", "List what the working tree breaks, and the tests to run"),
    ("tests", "List every test that can reach the changes, or files and folders"),
    ("init", "Build the index in the background"),
    ("sync", "Bring the index up to date"),
    ("cancel", "Stop a running init or sync"),
    ("restart", "Connect to codegraph again"),
    ("doctor", "Check everything, with a remedy for each failure"),
    ("clean", "Show leaked codegraph servers and offer to stop them"),
    ("help", "List these subcommands"),
];

/// A name that is already whole is not offered, or Enter would pick it instead of running it.
pub fn completions(typed: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let typed = typed.trim_start();
    SUBCOMMANDS.into_iter().filter(move |(name, _)| name.starts_with(typed) && *name != typed)
}

/// `confirm` puts a question and its details to the user.
pub fn run<Confirm, Agreed>(
    session: &Arc<Session>,
    line: String,
    active_tools: Vec<String>,
    confirm: Confirm,
) -> impl Future<Output = Notice> + use<Confirm, Agreed>
where
    Confirm: FnOnce(String, String) -> Agreed + Send + 'static,
    Agreed: Future<Output = bool> + Send + 'static,
{
    let own = session.clone();
    let work = async move { dispatch(&own, line.trim(), &active_tools, confirm).await };
    let reply = session.engine.workers.run(session.closed.clone(), work);
    async { reply.await.unwrap_or_else(|error| Notice::warning(error.to_string())) }
}

async fn dispatch<Agreed: Future<Output = bool>>(
    session: &Arc<Session>,
    line: &str,
    active_tools: &[String],
    confirm: impl FnOnce(String, String) -> Agreed,
) -> Result<Notice> {
    let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let folder = || named_folder(session, argument);
    let scope = || folder().map(|folder| scope_of(session, folder));
    Ok(match name.to_lowercase().as_str() {
        "" | "status" => status::report(session, &scope()?, active_tools).await,
        "show" => lookups::show(session, argument.trim())?,
        "uses" => lookups::uses(session, argument.trim())?,
        "check" => changes::check(session, argument.trim())?,
        "tests" => changes::tests(session, argument.trim())?,
        "init" => init::begin(session, folder()?, confirm).await?,
        "sync" => sync::begin(session, usable(&scope()?)?).await?,
        "cancel" if session.engine.jobs.cancel() => Notice::info("Cancelling…"),
        "cancel" => Notice::info("No init or sync is running."),
        "restart" => restart(session, usable(&scope()?)?).await?,
        "doctor" => doctor::report(session, &scope()?, active_tools).await,
        "clean" => clean::offer(folder()?, confirm).await,
        "help" | "--help" | "-h" => help(),
        _ => {
            let known = SUBCOMMANDS.map(|(name, _)| name).join(", ");
            return Err(Error::Command(format!(
                "There is no /codegraph {:.60}. Try: {known}.",
                one_line(name)
            )));
        }
    })
}

fn help() -> Notice {
    let argument = |name| match name {
        "show" => " NAME…",
        "uses" => " SYMBOL",
        "check" => " [REF]",
        "tests" => " [PATH…]",
        "cancel" | "help" => "",
        _ => " [FOLDER]",
    };
    let lines = SUBCOMMANDS
        .map(|(name, what)| format!("{:<29}{what}\n", format!("/codegraph {name}{}", argument(name))));
    Notice::info(lines.concat() + "In a prompt, type @ and a symbol's name to bring its definition along.")
}

fn named_folder(session: &Session, typed: &str) -> Result<Option<PathBuf>> {
    if typed.is_empty() {
        return Ok(None);
    }
    let folder = session.setup().scope.resolve(typed, &session.host.environment).filter(|path| path.is_dir());
    folder.map(Some).ok_or_else(|| Error::Command(format!("There is no folder {}.", one_line(typed.trim()))))
}

/// That of the folder that the user named, or else the session's own.
fn scope_of(session: &Session, folder: Option<PathBuf>) -> Scope {
    folder.map_or_else(|| session.setup().scope.clone(), |folder| Scope::of(&folder, session.search()))
}

fn usable(scope: &Scope) -> Result<Vec<Arc<Project>>> {
    match scope.problem() {
        Some(problem) => Err(Error::Command(problem)),
        None => Ok(scope.usable().into_iter().cloned().collect()),
    }
}

async fn restart(session: &Session, projects: Vec<Arc<Project>>) -> Result<Notice> {
    let setup = session.setup();
    let route = setup.route()?;
    let mut lines = Vec::new();
    for project in &projects {
        let _lease = session.leases.acquire(project)?;
        project.connection.close();
        route.forget_version();
        // Of several projects, each starts again when it is next asked.
        if Arc::ptr_eq(project, &projects[0]) && (projects.len() == 1 || setup.scope.is_above(project)) {
            project.connection.link(route).await?;
        }
        let connection = findings::connection(&setup.health(project));
        lines.push(format!("Restarted {}: {connection}.", display_path(&project.index.root)));
    }
    Ok(Notice::info(lines.join("\n")))
}
