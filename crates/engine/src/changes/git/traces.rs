//! Tells the files that a checkout, a stash or a pull has written from those that the model has.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::process::Git;
use crate::changes::set::{FileChange, is_same_text};
use crate::code::Sighting;
use crate::files::{self, checkout_around};

/// Of the end of a log of git's.
const LOG_BYTES: u64 = 64 << 10;

/// The marks that git had left before a step. Taking them starts no process.
pub struct Traces {
    folder: PathBuf,
    index: Option<u64>,
    /// The length of the log of `HEAD`.
    moves: u64,
    stash: Option<String>,
}

impl Traces {
    pub fn at(root: &Path) -> Option<Self> {
        let top = checkout_around(root)?;
        let pointer = files::read_text(top, ".git").unwrap_or_default();
        let folder = top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
        let shared = folder.join(files::read_text(&folder, "commondir").unwrap_or_default().trim());
        let stashes = log_since(&shared.join("logs/refs/stash"), 0);
        let stash = stashes.lines().next_back().and_then(|line| line.split(' ').nth(1));
        Some(Self {
            index: index_marks(&folder),
            moves: folder.join("logs/HEAD").metadata().map_or(0, |it| it.len()),
            stash: stash.filter(|id| id.bytes().all(|it| it.is_ascii_hexdigit())).map(String::from),
            folder,
        })
    }

    /// Every command that writes working files writes the index too.
    pub fn has_git_run(&self) -> bool {
        index_marks(&self.folder) != self.index
    }

    /// The files that are now as `HEAD` or the earlier stash has them.
    pub async fn written_by(&self, git: &Git<'_>, files: &[FileChange]) -> FxHashSet<String> {
        // After a commit, HEAD has the model's own work.
        let has_committed = log_since(&self.folder.join("logs/HEAD"), self.moves).contains("\tcommit");
        let stashed = self.stash.iter().flat_map(|id| [id.clone(), format!("{id}^3")]);
        let commits: Vec<_> = (!has_committed).then(|| "HEAD".into()).into_iter().chain(stashed).collect();
        let files: Vec<_> = files.iter().filter(|file| !file.path.contains(['\n', '\r'])).collect();
        let mut written = FxHashSet::default();
        for commit in commits {
            let open: Vec<_> = files.iter().filter(|file| !written.contains(&file.path)).collect();
            let names: Vec<_> = open.iter().map(|file| format!("{commit}:./{}", file.path)).collect();
            for (file, stored) in open.into_iter().zip(git.texts(&names).await.unwrap_or_default()) {
                let is_same = match (&file.after, stored) {
                    (Some(after), Some(stored)) => is_same_text(after, &stored),
                    (after, stored) => after.is_none() && stored.is_none() && commit == "HEAD",
                };
                written.extend(is_same.then(|| file.path.clone()));
            }
        }
        written
    }
}

fn index_marks(folder: &Path) -> Option<u64> {
    Some(Sighting::of(&folder.join("index"), SystemTime::now()).ok()?.marks)
}

fn log_since(file: &Path, start: u64) -> String {
    let mut bytes = Vec::new();
    // Opening anything but a plain file could block.
    if let Some(found) = file.symlink_metadata().ok().filter(|it| it.is_file())
        && let Ok(mut log) = File::open(file)
        && log.seek(SeekFrom::Start(start.max(found.len().saturating_sub(LOG_BYTES)))).is_ok()
    {
        let _ = log.take(LOG_BYTES).read_to_end(&mut bytes);
    }
    String::from_utf8_lossy(&bytes).into()
}
