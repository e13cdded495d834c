//! Runs codegraph's own subcommands, behind the tether like everything else.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use system::Environment;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio_util::sync::CancellationToken;

use crate::child::Child;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::launcher::{Launcher, prepare_sidecar};
use crate::prose::progress;
use crate::variables;
use crate::version::Version;

const LOCK_REFUSAL: &str = "could not acquire the file lock";
/// A first run through `npx` has to download codegraph.
const VERSION_DEADLINE: Duration = Duration::from_secs(30);
/// The end of the output says what happened.
const KEPT_LINES: usize = 8;
const LINE_BYTES: u64 = 64 * 1024;

/// Returns the last lines of output. Its stdin is closed, so a prompt cannot make it wait.
async fn run(
    command: Command,
    launcher: Option<&Launcher>,
    cancelled: &CancellationToken,
    mut on_line: impl FnMut(&str),
) -> Result<String> {
    let runnable = |text: &str| launcher.map_or_else(|| text.into(), |it| it.with_runnable_advice(text));
    let (process, _, stdout) = Child::spawn(command, |_| ())
        .map_err(|error| Error::Subcommand(format!("It cannot be run ({error}).")))?;
    let (mut stdout, mut line, mut kept) = (BufReader::new(stdout), Vec::new(), VecDeque::new());
    let finish = async {
        while let Ok(1..) = (&mut stdout).take(LINE_BYTES).read_until(b'\n', &mut line).await {
            let text = String::from_utf8_lossy(&line).trim().to_string();
            on_line(&text);
            if text.contains(char::is_alphanumeric) {
                kept.push_back(text);
            }
            kept.drain(..kept.len().saturating_sub(KEPT_LINES));
            line.clear();
        }
        process.succeeded().await
    };
    let Some(succeeded) = cancelled.run_until_cancelled(finish).await else {
        // The caller may be about to remove what it was writing.
        process.stop_and_wait().await;
        return Err(Error::Cancelled);
    };
    let output = Vec::from(kept).join("\n");
    if !succeeded {
        return Err(Error::Subcommand(runnable(format!("{output}\n{}", process.last_words().await).trim())));
    }
    Ok(runnable(&output))
}

pub async fn version(launcher: &Launcher, folder: &Path) -> Result<Version> {
    let never = CancellationToken::new();
    let output = Deadline::after(VERSION_DEADLINE)
        .limit(run(launcher.command(folder, &["--version"]), Some(launcher), &never, |_| ()))
        .await;
    let silence = |_| Error::Subcommand(format!("It gave no version in {} s.", VERSION_DEADLINE.as_secs()));
    Ok(Version(output.map_err(silence)??.lines().last().unwrap_or_default().into()))
}

pub async fn sidecar_version(tether: &Path, environment: &Environment) -> Result<String> {
    prepare_sidecar(tether)?;
    let mut command = Command::new(tether);
    command.arg("--version").env_clear().envs(environment.all());
    let version = run(command, None, &CancellationToken::new(), |_| ()).await;
    version.map_err(|error| Error::Sidecar { path: text::display_path(tether), reason: error.to_string() })
}

/// Builds `index`, and gives the end of the output.
pub async fn init(
    launcher: &Launcher,
    index: &Index,
    cancelled: &CancellationToken,
    on_step: impl Fn(&str),
) -> Result<String> {
    let mut command = launcher.command(&index.root, &["init", "--verbose"]);
    command.env(variables::INDEX_FOLDER, index.folder.file_name().unwrap_or_default());
    // Where it thinks that it cannot watch files, init goes on to offer git hooks.
    command.env(variables::FORCE_WATCH, "1").env_remove(variables::NO_WATCH);
    let mut phase = String::new();
    let on_line = |line: &str| {
        if let Some(step) = progress::step(line, &mut phase) {
            on_step(&step);
        }
    };
    run(command, Some(launcher), cancelled, on_line).await
}

/// Older versions report success also when they did not get the lock.
pub async fn sync(launcher: &Launcher, index: &Index, cancelled: &CancellationToken) -> Result<()> {
    let mut command = launcher.command(&index.root, &["sync"]);
    if index.is_draft() {
        command.env(variables::INDEX_FOLDER, index.folder.file_name().unwrap_or_default());
    }
    match run(command, Some(launcher), cancelled, |_| ()).await {
        Err(Error::Subcommand(output)) if output.contains(LOCK_REFUSAL) => Err(Error::Locked),
        outcome => outcome.map(drop),
    }
}
