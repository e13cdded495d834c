//! `/codegraph init`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use codegraph::database::{Database, ReadError, ReadResult};
use codegraph::notices::Notice;
use codegraph::projects::State;
use codegraph::prose::progress;
use codegraph::scope::Scope;
use codegraph::{Draft, Index, Launcher, Lock, SyncLock, cli};
use system::files;
use text::display_path;
use tokio::time::{Instant, sleep};

use super::background;
use crate::error::{Error, Result};
use crate::jobs::Job;
use crate::session::Session;

/// A daemon of ours leaves two seconds after its last client.
const DAEMON_EXIT_WAIT: Duration = Duration::from_secs(3);
const DAEMON_POLL: Duration = Duration::from_millis(50);
const READ_LIMIT: Duration = Duration::from_secs(2);
const CHECK_LIMIT: Duration = Duration::from_secs(20);

pub async fn begin<Agreed: Future<Output = bool>>(
    session: &Arc<Session>,
    named: Option<PathBuf>,
    confirm: impl FnOnce(String, String) -> Agreed,
) -> Result<Notice> {
    let setup = session.setup();
    let root = named.unwrap_or_else(|| root_for(&setup.scope));
    let name = display_path(&root);
    let project = session.search().project_at(&root);
    let index = Index::at(&root, &session.host.environment);
    let defect = match project.as_ref().map(|project| project.state()) {
        None => None,
        Some(State::Damaged) => Some("damaged"),
        Some(State::Empty | State::Syncing { is_under_way: false, .. }) => Some("empty"),
        Some(state @ State::Unwritable(_)) => {
            return Err(Error::Command(state.problem(&root, &root).unwrap_or_default()));
        }
        Some(_) if project.as_ref().is_some_and(|project| project.check_for_damage()) => Some("damaged"),
        Some(_) => {
            return Ok(Notice::info(format!("{name} already has an index. /codegraph sync updates it.")));
        }
    };
    if session.host.environment.is_too_broad(&root) {
        return Err(Error::Command(format!(
            "Refusing to index {name}: it holds far more than one project. Use /codegraph init <project folder>."
        )));
    } else if index.folder.is_symlink() || (defect.is_none() && has_files(&index) != Err(ReadError::Absent)) {
        let folder = display_path(&index.folder);
        return Err(Error::Command(format!("{folder} is in the way, and is no index. Move it aside.")));
    }
    let launcher = setup.route()?.launcher.clone();
    if let (Some(defect), Some(project)) = (defect, project) {
        let detail = format!("The index of {name} is {defect}. A new one takes its place once it is whole.");
        if !confirm("Build the index again?".into(), detail).await {
            return Ok(Notice::info("The index was left as it is."));
        }
        project.connection.close();
    }
    background::start(session, "init", &format!("Indexing {name}"), |job| build(index, launcher, job)).await
}

fn root_for(scope: &Scope) -> PathBuf {
    match (&scope.worktree, &scope.above, scope.below.as_slice()) {
        (Some(worktree), ..) => worktree.clone(),
        (_, Some(above), _) if scope.state_of(above) == State::NotCovering => {
            let mut inside = scope.folder.ancestors().take_while(|inner| *inner != above.index.root);
            inside.find(|inner| inner.join(".git").exists()).unwrap_or(&scope.folder).into()
        }
        (_, Some(above), _) => above.index.root.clone(),
        (_, None, [only]) if !only.state().is_usable() => only.index.root.clone(),
        _ => {
            scope.folder.ancestors().find(|folder| files::is_worktree(folder)).unwrap_or(&scope.folder).into()
        }
    }
}

fn has_files(index: &Index) -> ReadResult<bool> {
    Database::read(index, READ_LIMIT, Database::has_files)
}

/// A worktree differs from its main checkout in few files, so syncing a copy is quicker than a new build.
async fn copy_of_main_checkout(root: &Path, launcher: &Launcher, job: &Job) -> Option<Draft> {
    let main = Index::at(&files::main_checkout(root)?, &launcher.environment);
    let stamp = main.stamp();
    let draft = Draft::create(root).ok()?;
    Database::copy(&main, &draft.index.folder).ok()?;
    // Halfway through a sync, files are listed whose edges are still to come.
    if main.sync_lock() != SyncLock::Free || main.stamp() != stamp {
        return None;
    }
    let check = |copy: &Database| copy.check_every_page().and(copy.build());
    Database::read(&draft.index, CHECK_LIMIT, check).ok().filter(|build| !build.is_unfinished)?;
    job.show("syncing a copy");
    cli::sync(launcher, &draft.index, &job.cancelled).await.ok()?;
    (has_files(&draft.index) == Ok(true)).then_some(draft)
}

async fn build(index: Index, launcher: Launcher, job: Arc<Job>) -> Result<String> {
    let root = &index.root;
    let replaced = index.has_database_file().then(|| index.identity());
    let version = job.cancelled.run_until_cancelled(cli::version(&launcher, root)).await;
    if !version.ok_or(Error::Cancelled)??.can_build_a_draft() {
        return Err(Error::Command(format!(
            "It needs codegraph 1.0 or later. Upgrade, or run `{} init` in a shell.",
            launcher.in_a_shell()
        )));
    }
    let cannot_write =
        |error: io::Error| Error::Command(format!("Cannot write in {}: {error}.", display_path(root)));
    let (draft, output, how) = match copy_of_main_checkout(root, &launcher, &job).await {
        Some(draft) => (draft, String::new(), ", from a copy of the main checkout's index"),
        None => {
            let draft = Draft::create(root).map_err(cannot_write)?;
            let output = cli::init(&launcher, &draft.index, &job.cancelled, |step| job.show(step)).await?;
            (draft, output, "")
        }
    };
    let is_empty = match has_files(&draft.index) {
        Err(ReadError::Absent | ReadError::Foreign | ReadError::Damaged) => {
            return Err(Error::Command(output));
        }
        has_files => has_files == Ok(false),
    };
    // A daemon that has the old database open could still write to the log beside it.
    let give_up = Instant::now() + DAEMON_EXIT_WAIT;
    while index.holder(Lock::Daemon).is_some() && Instant::now() < give_up {
        sleep(DAEMON_POLL).await;
    }
    if index.has_database_file() && replaced != Some(index.identity()) {
        return Err(cannot_write(io::Error::other("another index appeared meanwhile")));
    }
    draft.publish(&index).map_err(cannot_write)?;
    if is_empty {
        return Err(Error::Command(format!(
            "The index of {} is empty. codegraph says:\n{}",
            display_path(root),
            progress::advice(&output)
        )));
    }
    Ok(format!("Indexed {}{how}. The tools are there from your next prompt.", display_path(root)))
}
