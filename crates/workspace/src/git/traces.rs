//! Tells the files that a checkout, a stash or a pull has written from those that the model has.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rustc_hash::FxHashSet;
use system::Environment;
use system::files::checkout_around;

use super::process::Git;
use crate::changes::{FileChange, is_same_text};
use crate::ignore::Repository;
use crate::stamp::Stat;

/// How many bytes to read from the end of one of git's reflogs.
const LOG_BYTES: u64 = 64 << 10;
/// How many of the latest moves of `HEAD` to ask git for. No step makes more.
const LATEST_MOVES: &str = "--max-count=100";
/// git rewrites this file whenever a reference moves in a repository that uses reftable.
const TABLES: &str = "reftable/tables.list";

/// The marks that git had left before a step. Taking them starts no process.
pub struct Traces {
    git_dir: PathBuf,
    index: Option<u64>,
    moves: Moves,
    stash: Option<String>,
}

/// How far the reflog of `HEAD` had got.
enum Moves {
    /// Its length in bytes.
    InFile(u64),
    /// With reftable only git can read it, so this is the time, and the fingerprint of the list of tables.
    InTables(SystemTime, Option<u64>),
}

impl Traces {
    pub fn at(root: &Path, environment: &Environment) -> Option<Self> {
        let Repository { git_dir, common_dir, .. } = Repository::at(checkout_around(root)?, environment)?;
        let stashes = log_since(&common_dir.join("logs/refs/stash"), 0);
        let stash = stashes.lines().next_back().and_then(|line| line.split(' ').nth(1));
        let moves = if common_dir.join("reftable").is_dir() {
            Moves::InTables(SystemTime::now(), fingerprint(&git_dir, TABLES))
        } else {
            Moves::InFile(git_dir.join("logs/HEAD").metadata().map_or(0, |it| it.len()))
        };
        Some(Self {
            index: fingerprint(&git_dir, "index"),
            moves,
            stash: stash.filter(|id| id.bytes().all(|it| it.is_ascii_hexdigit())).map(String::from),
            git_dir,
        })
    }

    /// Every command that writes working files writes the index too.
    pub fn has_git_run(&self) -> bool {
        fingerprint(&self.git_dir, "index") != self.index
    }

    fn has_committed(&self, git: &Git) -> bool {
        match self.moves {
            Moves::InFile(length) => log_since(&self.git_dir.join("logs/HEAD"), length).contains("\tcommit"),
            Moves::InTables(_, tables) if tables == fingerprint(&self.git_dir, TABLES) => false,
            Moves::InTables(began, _) => {
                let began = began.duration_since(UNIX_EPOCH).map_or(0, |it| it.as_secs());
                let arguments = [
                    "log",
                    "--walk-reflogs",
                    "--no-show-signature",
                    "--date=unix",
                    "--format=%gd %gs",
                    LATEST_MOVES,
                    "HEAD",
                    "--",
                ];
                let is_new_commit = |line: &str| {
                    let (time, what) = line.strip_prefix("HEAD@{")?.split_once("} ")?;
                    Some(what.starts_with("commit") && time.parse::<u64>().ok()? >= began)
                };
                // When in doubt the files are the model's, which at worst tells it more.
                git.run(&arguments)
                    .ok()
                    .flatten()
                    .is_none_or(|log| log.lines().any(|line| is_new_commit(line) == Some(true)))
            }
        }
    }

    /// The files that are now as `HEAD` or the earlier stash has them.
    pub fn written_by(&self, git: &Git, files: &[FileChange]) -> FxHashSet<String> {
        let stashed = self.stash.iter().flat_map(|id| [id.clone(), format!("{id}^3")]);
        // After a commit, HEAD has the model's own work.
        let commits: Vec<_> =
            (!self.has_committed(git)).then(|| "HEAD".into()).into_iter().chain(stashed).collect();
        let files: Vec<_> = files.iter().filter(|file| !file.path.contains(['\n', '\r'])).collect();
        let mut written = FxHashSet::default();
        for commit in commits {
            let open: Vec<_> = files.iter().filter(|file| !written.contains(&file.path)).collect();
            let names: Vec<_> = open.iter().map(|file| format!("{commit}:./{}", file.path)).collect();
            for (file, stored) in open.into_iter().zip(git.texts(&names).unwrap_or_default()) {
                let is_same = match (&file.after, stored) {
                    (Some(after), Ok(stored)) => is_same_text(after, &stored),
                    (after, stored) => after.is_none() && stored.is_err() && commit == "HEAD",
                };
                written.extend(is_same.then(|| file.path.clone()));
            }
        }
        written
    }
}

fn fingerprint(git_dir: &Path, name: &str) -> Option<u64> {
    Some(Stat::of(&git_dir.join(name), SystemTime::now()).ok()?.fingerprint)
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
