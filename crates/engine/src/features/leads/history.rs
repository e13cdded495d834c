//! The latest commits' subjects and files, kept in the cache.
//!
//! A repository's configuration can make `git log` run programs. So git is given an empty repository of our
//! own, which borrows only the real one's objects.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use codegraph::{Child, Environment};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use crate::{cache, files};

const LOG: &str = "-c log.mailmap=false log -z --no-merges --no-renames --name-only -n1000 --format=%x01%s";
/// A commit with more is a sweep, and says little of any one file.
const MOST_FILES: usize = 30;
const SUBJECT_CHARACTERS: usize = 200;
const MAX_LOG_BYTES: u64 = 4 << 20;
const LOG_LIMIT: Duration = Duration::from_secs(10);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Commit {
    pub subject: String,
    pub files: Vec<String>,
}

/// The newest first. The file's first line is the commit that they lead up to.
pub fn load(file: &Path) -> Vec<Commit> {
    let text = fs::read_to_string(file).unwrap_or_default();
    text.split_once('\n').and_then(|(_, commits)| serde_json::from_str(commits).ok()).unwrap_or_default()
}

/// Does nothing, and starts nothing, if `file` is current or there is no repository that we can read.
pub async fn update(file: &Path, root: &Path, tether: &Path, environment: &Environment) -> io::Result<()> {
    let Some(repository) = Repository::around(root).filter(|it| !it.is_recorded_in(file)) else {
        return Ok(());
    };
    let Some(git) = environment.find_program(Path::new("git")) else { return Ok(()) };
    let mut draft = cache::draft_of(file)?;
    let empty = tempfile::tempdir()?;
    repository.prepare(empty.path())?;
    let mut command = codegraph::tethered(tether);
    command.arg(git).args(LOG.split(' ')).current_dir(empty.path()).env_clear();
    command
        .env("PATH", environment.search_path())
        .envs(environment.get("SYSTEMROOT").map(|it| ("SYSTEMROOT", it)));
    command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_DIR", empty.path());
    command.env("GIT_OBJECT_DIRECTORY", repository.shared.join("objects"));
    let (child, _, output) = Child::spawn(command, |_| ())?;
    // Whatever it has written when it fails or is cut off is still of use.
    let mut log = Vec::new();
    let _ = timeout(LOG_LIMIT, output.take(MAX_LOG_BYTES).read_to_end(&mut log)).await;
    child.stop_and_wait().await;
    let commits = parse(&String::from_utf8_lossy(&log), &repository.prefix);
    draft.write_all(format!("{}\n{}", repository.head, serde_json::to_string(&commits)?).as_bytes())?;
    draft.persist(file)?;
    Ok(())
}

/// Whether [`update`] has work to do.
pub fn has_moved(file: &Path, root: &Path) -> bool {
    Repository::around(root).is_some_and(|repository| !repository.is_recorded_in(file))
}

fn parse(log: &str, prefix: &str) -> Vec<Commit> {
    let commit = |entry: &str| {
        let (subject, paths) = entry.split_once("\0\n")?;
        let paths: Vec<_> = paths.split_terminator('\0').collect();
        let files: Vec<_> =
            paths.iter().filter_map(|path| path.strip_prefix(prefix)).map(String::from).collect();
        (paths.len() <= MOST_FILES && !files.is_empty())
            .then(|| Commit { subject: subject.chars().take(SUBJECT_CHARACTERS).collect(), files })
    };
    log.split('\x01').filter_map(commit).collect()
}

struct Repository {
    /// The `.git` folder with the objects and the branches.
    shared: PathBuf,
    head: String,
    /// From the checkout's top to the project's root.
    prefix: String,
}

impl Repository {
    /// `None` also for one whose files lead to some other place.
    fn around(root: &Path) -> Option<Self> {
        let top = files::checkout_around(root)?;
        let main = files::main_checkout(top);
        let shared = files::inside(main.as_deref().unwrap_or(top), ".git").ok()?;
        let own = match main {
            Some(_) => {
                dunce::canonicalize(top.join(files::read_text(top, ".git")?.strip_prefix("gitdir:")?.trim()))
                    .ok()?
            }
            None => shared.clone(),
        };
        files::inside(&shared, "objects").ok().filter(|objects| !objects.join("info/alternates").exists())?;
        let head = files::read_text(&own, "HEAD")?;
        let head = match head.trim().strip_prefix("ref: ") {
            None => head,
            Some(branch) => files::read_text(&shared, branch).or_else(|| {
                let packed = files::read_text(&shared, "packed-refs")?;
                packed.lines().find_map(|line| line.strip_suffix(branch)?.strip_suffix(' ')).map(String::from)
            })?,
        };
        let head = head.trim().to_string();
        let prefix = files::relative(top, root).map(|it| if it.is_empty() { it } else { it + "/" })?;
        let is_id = matches!(head.len(), 40 | 64) && head.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then_some(Self { shared, head, prefix })
    }

    fn is_recorded_in(&self, file: &Path) -> bool {
        let mut recorded = vec![0; self.head.len()];
        fs::File::open(file).and_then(|mut file| io::Read::read_exact(&mut file, &mut recorded)).is_ok()
            && recorded == self.head.as_bytes()
    }

    fn prepare(&self, empty: &Path) -> io::Result<()> {
        fs::create_dir(empty.join("refs"))?;
        fs::write(empty.join("HEAD"), &self.head)?;
        if self.head.len() == 64 {
            fs::write(
                empty.join("config"),
                "[core]\nrepositoryformatversion=1\n[extensions]\nobjectformat=sha256\n",
            )?;
        }
        files::read_text(&self.shared, "shallow")
            .map_or(Ok(()), |commits| fs::write(empty.join("shallow"), commits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_log_gives_the_commits_in_the_project_back(
            commits in prop::collection::vec(("\\PC{0,20}", prop::collection::vec("[a-z 中\n]{1,6}", 0..4)), 0..5),
        ) {
            let entry = |(subject, files): &(String, Vec<String>)| {
                format!("\x01{subject}\0\nREADME\0{}", files.iter().map(|file| format!("app/{file}\0")).collect::<String>())
            };
            let log: String = commits.iter().map(entry).collect();
            let inside = commits.into_iter().filter(|(_, files)| !files.is_empty());
            prop_assert_eq!(parse(&log, "app/"), inside.map(|(subject, files)| Commit { subject, files }).collect::<Vec<_>>());
        }
    }
}
