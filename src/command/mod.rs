//! `/codegraph`: what each subcommand does and says.

mod clean;
mod cli;
mod doctor;
mod init;
pub mod jobs;
mod status;
mod sync;

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::notices::Notice;
use crate::project::Index;
use crate::session::Session;
use crate::text::{one_line, shown};

const SUBCOMMANDS: [(&str, &str); 7] = [
    ("status", "Show the project, its index and the connection"),
    ("init", "Build the index in the background"),
    ("sync", "Bring the index up to date"),
    ("cancel", "Stop a running init or sync"),
    ("restart", "Connect to codegraph again"),
    ("doctor", "Check everything, with a remedy for each failure"),
    ("clean", "Show leaked codegraph servers and offer to stop them"),
];

/// A name that is already whole is not offered, or Enter would pick it instead of running it.
pub fn completions(typed: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let typed = typed.trim_start();
    SUBCOMMANDS.into_iter().filter(move |(name, _)| name.starts_with(typed) && *name != typed)
}

/// `confirm` puts a question and its details to the user.
pub async fn run<Agreed: Future<Output = bool>>(
    session: &Arc<Session>,
    line: &str,
    active_tools: &[String],
    confirm: impl FnOnce(String, String) -> Agreed,
) -> Notice {
    let (name, folder) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    let reply = async {
        let folder = named_folder(session, folder)?;
        Ok(match name.to_lowercase().as_str() {
            "" | "status" => status::report(session, &indexes(session, folder), active_tools).await,
            "init" => init::begin(session, folder)?,
            "sync" => sync::begin(session, some(indexes(session, folder))?)?,
            "cancel" => jobs::cancel(),
            "restart" => restart(session, some(indexes(session, folder))?).await?,
            "doctor" => doctor::report(session, &indexes(session, folder)).await,
            "clean" => clean::offer(folder, confirm).await,
            _ => {
                let known = SUBCOMMANDS.map(|(name, _)| name).join(", ");
                return Err(Error::Command(format!(
                    "There is no /codegraph {}. Try: {known}.",
                    one_line(name)
                )));
            }
        })
    };
    let reply = session.closed.run_until_cancelled(reply).await.unwrap_or(Err(Error::Cancelled));
    reply.unwrap_or_else(|error| Notice::warning(error.to_string()))
}

fn named_folder(session: &Session, typed: &str) -> Result<Option<PathBuf>> {
    if typed.is_empty() {
        return Ok(None);
    }
    let folder = session.scope().resolve(typed, &session.environment).filter(|path| path.is_dir());
    folder.map(Some).ok_or_else(|| Error::Command(format!("There is no folder {}.", one_line(typed.trim()))))
}

fn indexes(session: &Session, folder: Option<PathBuf>) -> Vec<Index> {
    session.scope_of(folder).projects.into_iter().map(|project| project.index).collect()
}

fn some(indexes: Vec<Index>) -> Result<Vec<Index>> {
    match indexes.is_empty() {
        true => Err(Error::Command("There is no index here. Build one with /codegraph init.".into())),
        false => Ok(indexes),
    }
}

async fn restart(session: &Session, indexes: Vec<Index>) -> Result<Notice> {
    let mut lines = Vec::new();
    for index in &indexes {
        let client = session.engage(index)?;
        client.close();
        // Of several projects, each starts again when it is next asked.
        if indexes.len() == 1 {
            client.link().await?;
        }
        lines.push(format!("Restarted {}: {}.", shown(&index.root), status::connection(&client.health())));
    }
    Ok(Notice::info(lines.join("\n")))
}
