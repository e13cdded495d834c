//! `/codegraph init`.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use codegraph::{Draft, Index, Launcher, cli};
use text::display_path;

use super::background;
use crate::error::{Error, Result};
use crate::jobs::Job;
use crate::notices::Notice;
use crate::session::Session;

pub fn begin(session: &Arc<Session>, named: Option<PathBuf>) -> Result<Notice> {
    let setup = session.setup();
    let scope = &setup.scope;
    let root = match (named, scope.single()) {
        (Some(folder), _) => folder,
        (None, Some(project)) if scope.folder.starts_with(&project.index.root) => {
            scope.worktree.clone().unwrap_or(project.index.root.clone())
        }
        (None, _) => scope.folder.clone(),
    };
    let index = Index::at(&root, &session.host.environment);
    let name = display_path(&root);
    if index.exists() {
        return Ok(Notice::info(format!("{name} already has an index. /codegraph sync updates it.")));
    } else if session.host.environment.is_too_broad(&root) {
        return Err(Error::Command(format!(
            "Refusing to index {name}: it holds far more than one project. Use /codegraph init <project folder>."
        )));
    } else if index.is_obstructed() {
        let folder = display_path(&index.folder);
        return Err(Error::Command(format!("{folder} is in the way, and is no index. Move it aside.")));
    }
    let launcher = setup.route()?.launcher.clone();
    background::start(session, "init", |job| build(index, launcher, job))?;
    Ok(Notice::info(format!("Indexing {name} in the background. /codegraph cancel stops it.")))
}

async fn build(index: Index, launcher: Launcher, job: Arc<Job>) -> Result<String> {
    let root = &index.root;
    let version = job.cancelled.run_until_cancelled(cli::version(&launcher, root)).await;
    if !version.ok_or(Error::Cancelled)??.can_build_a_draft() {
        return Err(Error::Command(
            "It needs codegraph 1.0 or later. Upgrade, or run `codegraph init` in a shell.".into(),
        ));
    }
    let cannot_write =
        |error: io::Error| Error::Command(format!("Cannot write in {}: {error}.", display_path(root)));
    let draft = Draft::create(root).map_err(cannot_write)?;
    let output = cli::init(&launcher, &draft.index, &job.cancelled, |step| job.show(step)).await?;
    if !draft.index.exists() {
        return Err(Error::Command(output));
    }
    draft.publish(&index).map_err(cannot_write)?;
    Ok(format!("Indexed {}. The tools are there from your next prompt.", display_path(root)))
}
