//! `/codegraph init`. The index is built in a folder of another name and moved into place when it is
//! whole, so that however the build ends, nothing half-made passes for an index.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cli;
use super::jobs::Job;
use crate::error::{Error, Result};
use crate::launcher::Launcher;
use crate::notices::Notice;
use crate::project::{DATABASE, Index};
use crate::runtime::blocking;
use crate::session::Session;
use crate::text::shown;

/// codegraph does not index folders that begin with `.codegraph-`.
const DRAFT_PREFIX: &str = ".codegraph-draft-";
/// Locked for as long as the pi that builds the draft lives.
const DRAFT_LOCK: &str = "draft.lock";
const SQLITE_COMPANIONS: [&str; 2] = ["codegraph.db-wal", "codegraph.db-shm"];

pub fn begin(session: &Arc<Session>, named: Option<PathBuf>) -> Result<Notice> {
    let scope = session.scope();
    let root = match (named, scope.single()) {
        (Some(folder), _) => folder,
        (None, Some(project)) if scope.folder.starts_with(&project.index.root) => {
            project.worktree.clone().unwrap_or(project.index.root.clone())
        }
        (None, _) => scope.folder.clone(),
    };
    let index = Index::at(&root, &session.environment);
    let database = index.folder.join(DATABASE);
    if index.exists() {
        return Ok(Notice::info(format!(
            "{} already has an index. /codegraph sync updates it.",
            shown(&root)
        )));
    } else if session.environment.is_too_broad(&root) {
        return Err(Error::Command(format!(
            "Refusing to index {}: it holds far more than one project. Use /codegraph init <project folder>.",
            shown(&root)
        )));
    } else if index.folder.is_symlink() || fs::metadata(&database).is_ok_and(|file| file.len() > 0) {
        return Err(Error::Command(format!(
            "{} is in the way, and is no index. Move it aside.",
            shown(&index.folder)
        )));
    }
    let (launcher, job, session) = (session.launcher()?, Job::claim()?, session.clone());
    tokio::spawn(async move {
        let outcome = build(index, &launcher, &job).await;
        job.finish("init", session, outcome).await;
    });
    Ok(Notice::info(format!("Indexing {} in the background. /codegraph cancel stops it.", shown(&root))))
}

async fn build(index: Index, launcher: &Launcher, job: &Job) -> Result<String> {
    let root = index.root.clone();
    // Before 1.0, codegraph cannot be told where to build.
    let version = job.cancelled.run_until_cancelled(cli::version(launcher, &root)).await;
    if version.ok_or(Error::Cancelled)??.starts_with("0.") {
        return Err(Error::Command(
            "It needs codegraph 1.0 or later. Upgrade, or run `codegraph init` in a shell.".into(),
        ));
    }
    let cannot_write =
        |error: io::Error| Error::Command(format!("Cannot write in {}: {error}.", shown(&root)));
    let parent = root.clone();
    let draft = blocking(move || Draft::create(&parent)).await.map_err(cannot_write)?;
    let mut command = launcher.command(&root, &["init", "--verbose"]);
    command.env("CODEGRAPH_DIR", draft.folder.path().file_name().unwrap_or_default());
    // Where it thinks that it cannot watch files, init goes on to offer git hooks.
    command.env("CODEGRAPH_FORCE_WATCH", "1").env_remove("CODEGRAPH_NO_WATCH");
    let mut phase = String::new();
    let output = cli::run(command, &job.cancelled, |line| {
        if let Some(step) = step(line, &mut phase) {
            job.show(&step);
        }
    })
    .await?;
    if !(Index { root: root.clone(), folder: draft.folder.path().into() }).exists() {
        return Err(Error::Command(output));
    }
    blocking(move || draft.publish(&index.folder)).await.map_err(cannot_write)?;
    Ok(format!("Indexed {}. The tools are there from your next prompt.", shown(&root)))
}

/// Reads `[0.2s] Phase: parsing` and `[2.3s]   8/86 (9%) — cli.js`.
fn step(line: &str, phase: &mut String) -> Option<String> {
    let report = line.split_once("s] ")?.1;
    if let Some(name) = report.strip_prefix("Phase: ") {
        *phase = name.chars().filter(char::is_ascii_alphabetic).collect();
        return Some(phase.clone());
    }
    let percent: u8 = report.split_once('(')?.1.split_once("%)")?.0.parse().ok()?;
    Some(format!("{phase} {percent}%"))
}

/// Dropping it removes the folder.
struct Draft {
    _lock: File,
    folder: tempfile::TempDir,
}

impl Draft {
    fn create(root: &Path) -> io::Result<Self> {
        for entry in fs::read_dir(root)?.flatten() {
            let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
            let lock = entry.path().join(DRAFT_LOCK);
            if is_draft && lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
                fs::remove_dir_all(entry.path())?;
            }
        }
        let folder = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(root)?;
        let lock = File::create(folder.path().join(DRAFT_LOCK))?;
        // A file system with no locks only keeps abandoned drafts longer.
        let _ = lock.try_lock();
        fs::write(folder.path().join(".gitignore"), "*\n")?;
        Ok(Self { _lock: lock, folder })
    }

    fn publish(self, folder: &Path) -> io::Result<()> {
        if fs::metadata(folder.join(DATABASE)).is_ok_and(|file| file.len() > 0) {
            return Err(io::Error::other("another index appeared meanwhile"));
        }
        fs::create_dir_all(folder)?;
        let place = |name: &str| fs::rename(self.folder.path().join(name), folder.join(name));
        if !folder.join(".gitignore").exists() {
            place(".gitignore")?;
        }
        for name in SQLITE_COMPANIONS {
            // One left by an earlier database would corrupt this one.
            let _ = fs::remove_file(folder.join(name));
            if self.folder.path().join(name).exists() {
                place(name)?;
            }
        }
        // Last, because this is what makes the folder an index.
        place(DATABASE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn progress_is_read_whatever_the_file_is_called(percent in 0..=100u8, file in "\\PC{0,20}|Phase: x \\(7%\\)") {
            let mut phase = String::new();
            prop_assert_eq!(step("[0.2s] Phase: parsing", &mut phase), Some("parsing".into()));
            let line = format!("[2.3s]   8/86 ({percent}%) — {file}");
            prop_assert_eq!(step(&line, &mut phase), Some(format!("parsing {percent}%")));
        }
    }
}
