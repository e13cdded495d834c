//! Runs codegraph's own subcommands, behind the tether like everything else.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};
use crate::launcher::Launcher;
use crate::process::Process;
use crate::project::Index;

/// `status` compares every file with the index.
const QUERY_DEADLINE: Duration = Duration::from_secs(30);
/// The end of the output says what happened.
const KEPT_LINES: usize = 8;
const LINE_BYTES: u64 = 64 * 1024;

/// Returns the last lines of output. Its stdin is closed, so a prompt cannot make it wait.
pub async fn run(
    command: Command,
    cancelled: &CancellationToken,
    mut on_line: impl FnMut(&str),
) -> Result<String> {
    let (process, _, stdout) = Process::spawn(command, |_| ())
        .map_err(|error| Error::Command(format!("It cannot be run ({error}).")))?;
    let (mut stdout, mut line, mut kept) = (BufReader::new(stdout), Vec::new(), VecDeque::new());
    let finish = async {
        while let Ok(1..) = (&mut stdout).take(LINE_BYTES).read_until(b'\n', &mut line).await {
            let text = String::from_utf8_lossy(&line).trim().to_string();
            on_line(&text);
            kept.extend(text.contains(char::is_alphanumeric).then_some(text));
            kept.drain(..kept.len().saturating_sub(KEPT_LINES));
            line.clear();
        }
        process.succeeded().await
    };
    let Some(succeeded) = cancelled.run_until_cancelled(finish).await else {
        // The caller may be about to remove what it was writing.
        process.stop();
        process.exited.cancelled().await;
        return Err(Error::Cancelled);
    };
    let output = Vec::from(kept).join("\n");
    match succeeded {
        true => Ok(output),
        false => Err(Error::Command(format!("{output}\n{}", process.last_words().await).trim().into())),
    }
}

async fn query(launcher: &Launcher, folder: &Path, args: &[&str]) -> Result<String> {
    let output =
        timeout(QUERY_DEADLINE, run(launcher.command(folder, args), &CancellationToken::new(), |_| ())).await;
    let silence =
        || format!("`codegraph {}` gave no answer in {} s.", args.join(" "), QUERY_DEADLINE.as_secs());
    Ok(output.map_err(|_| Error::Command(silence()))??.lines().last().unwrap_or_default().into())
}

pub async fn version(launcher: &Launcher, folder: &Path) -> Result<String> {
    query(launcher, folder, &["--version"]).await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub file_count: usize,
    pub node_count: usize,
    pub db_size_bytes: u64,
    pending_changes: Pending,
    #[serde(default)]
    index: Build,
}

#[derive(Deserialize)]
struct Pending {
    added: usize,
    modified: usize,
    removed: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Build {
    reindex_recommended: bool,
    state: Option<String>,
}

impl Status {
    pub async fn of(index: &Index, launcher: &Launcher) -> Result<Self> {
        let output = query(launcher, &index.root, &["status", "--json"]).await?;
        serde_json::from_str(&output)
            .map_err(|_| Error::Command(format!("`codegraph status` said: {output}")))
    }

    pub fn files_behind(&self) -> usize {
        self.pending_changes.added + self.pending_changes.modified + self.pending_changes.removed
    }

    /// Why the index should be built again, if it should.
    pub fn defect(&self) -> Option<&'static str> {
        match self.index.state.as_deref() {
            Some("indexing" | "partial" | "failed") => Some("its last build did not finish"),
            _ => self.index.reindex_recommended.then_some("an older codegraph built it"),
        }
    }
}
