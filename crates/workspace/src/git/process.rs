//! One git command at a time, under the tether.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use analysis::Unread;
use shared_child::SharedChild;
use system::files::checkout_around;
use system::{platform, tethered};
use text::{display_path, one_line};

use crate::disk::MAX_SOURCE_BYTES;
use crate::error::{Error, Result};
use crate::reader::ReadContext;

const SAFE_OPTIONS: &str = "--no-pager -c core.fsmonitor= -c core.hooksPath=/dev/null";
/// A partial clone would otherwise fetch what it lacks, from wherever its configuration says.
const SAFE_VARIABLES: [(&str, &str); 3] =
    [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none"), ("GIT_OPTIONAL_LOCKS", "0")];
/// Enough to find the user's own configuration. A hook's `GIT_DIR` must not pass, since it is not every repository's.
const PASSED_VARIABLES: &str =
    "HOME XDG_CONFIG_HOME SUDO_UID USERPROFILE HOMEDRIVE HOMEPATH SYSTEMROOT PROGRAMDATA";
/// How much text is read from git at once.
const MAX_TEXT_BYTES: u64 = 256 << 20;
/// How much of git's complaint is kept.
const MAX_STDERR_BYTES: u64 = 2048;
/// How often a running git is checked for being no longer wanted.
const WATCH_INTERVAL: Duration = Duration::from_millis(25);

#[derive(Clone)]
pub struct Git<'a> {
    program: PathBuf,
    /// Paths are relative to it.
    pub(super) folder: PathBuf,
    /// The index to read, if it is not the repository's own.
    pub(super) index_file: Option<PathBuf>,
    tether: &'a Path,
    context: &'a ReadContext<'a>,
}

impl<'a> Git<'a> {
    pub fn new(folder: &Path, tether: &'a Path, context: &'a ReadContext<'a>) -> Result<Self> {
        let environment = context.environment;
        let top = checkout_around(folder).filter(|top| !environment.is_too_broad(top)).unwrap_or(folder);
        let program = environment.find_program_outside(Path::new("git"), top).ok_or_else(|| {
            Error::Unfinished("git is not on PATH, so the earlier code cannot be read. Install git.".into())
        })?;
        platform::make_executable(tether).map_err(|error| {
            Error::Unfinished(format!(
                "Cannot run the sidecar {}: {error}. Make it executable, or reinstall pi-codegraph-native.",
                display_path(tether)
            ))
        })?;
        Ok(Self { program, folder: folder.into(), index_file: None, tether, context })
    }

    pub(super) fn below(&self, folder: &str) -> Self {
        Self { folder: self.folder.join(folder), ..self.clone() }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let is_passed =
            |name: &str| name.starts_with("GIT_CONFIG") || PASSED_VARIABLES.split(' ').any(|it| it == name);
        let mut command = tethered(self.tether);
        command.arg(&self.program).args(SAFE_OPTIONS.split(' ')).args(arguments).current_dir(&self.folder);
        command.env_clear().envs(self.context.environment.all().iter().filter(|(name, _)| is_passed(name)));
        command.env("PATH", self.context.environment.search_path()).envs(SAFE_VARIABLES);
        command.envs(self.index_file.iter().map(|file| ("GIT_INDEX_FILE", file)));
        platform::detach(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        command
    }

    fn failure(&self, words: impl ToString) -> Error {
        let (folder, words) = (display_path(&self.folder), one_line(&words.to_string()));
        Error::Unfinished(format!("git could not read the repository at {folder}: {words}"))
    }

    fn must_stop(&self) -> bool {
        (self.context.is_cancelled)() || Instant::now() >= self.context.deadline
    }

    /// Gives what `read` makes of git's output, and git's complaint if it has failed.
    fn converse<T>(
        &self,
        arguments: &[&str],
        input: &[u8],
        read: impl FnOnce(&mut dyn BufRead) -> T,
    ) -> Result<(T, Option<String>)> {
        let child = &SharedChild::spawn(&mut self.command(arguments)).map_err(|it| self.failure(it))?;
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
            (child.take_stdin(), child.take_stdout(), child.take_stderr())
        else {
            return Err(self.failure("it has no pipes"));
        };
        let outcome = thread::scope(|scope| {
            let (_running, ended) = channel::<()>();
            scope.spawn(move || stdin.write_all(input));
            scope.spawn(move || {
                while ended.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if self.must_stop() {
                        let _ = platform::stop(child);
                    }
                }
            });
            let complaint = scope.spawn(move || {
                let mut words = Vec::new();
                let _ = stderr.by_ref().take(MAX_STDERR_BYTES).read_to_end(&mut words);
                let _ = io::copy(&mut stderr, &mut io::sink());
                String::from_utf8_lossy(&words).trim().to_owned()
            });
            let output = read(&mut BufReader::new(stdout));
            let has_failed = !child.wait().is_ok_and(|status| status.success());
            (output, has_failed.then(|| complaint.join().unwrap_or_default()))
        });
        if outcome.1.is_some() && self.must_stop() {
            return Err(Error::Unfinished(
                "git took too long. In a shell, npx pi-codegraph-native check has no limit.".into(),
            ));
        }
        Ok(outcome)
    }

    /// `None` if git answers no: it fails and says nothing.
    pub(super) fn run(&self, arguments: &[&str]) -> Result<Option<String>> {
        self.run_on(arguments, "")
    }

    fn run_on(&self, arguments: &[&str], input: &str) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        match self.converse(arguments, input.as_bytes(), |output| output.read_to_end(&mut bytes))? {
            (Err(error), _) => Err(self.failure(error)),
            (_, None) => Ok(Some(String::from_utf8_lossy(&bytes).into())),
            (_, Some(complaint)) if complaint.is_empty() => Ok(None),
            (_, Some(complaint)) => Err(self.failure(complaint)),
        }
    }

    pub(super) fn commit_named(&self, name: &str) -> Result<Option<String>> {
        let id = self.run(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")])?;
        Ok(id.map(|id| id.trim().into()))
    }

    /// Those of the paths that have the attribute `filter`.
    pub(super) fn with_filter(&self, paths: &[&str]) -> Result<Vec<String>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let answer = self
            .run_on(&["check-attr", "-z", "--stdin", "filter"], &(paths.join("\0") + "\0"))?
            .unwrap_or_default();
        let fields: Vec<_> = answer.split('\0').collect();
        let filtered =
            fields.chunks_exact(3).filter(|it| !matches!(it[2], "unspecified" | "unset" | "set" | ""));
        Ok(filtered.map(|it| it[0].into()).collect())
    }

    /// The text of each object. No name has a line break.
    pub(super) fn texts(&self, names: &[String]) -> Result<Vec<Text>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let read = |output: &mut dyn BufRead| {
            let (mut texts, mut room) = (Vec::new(), MAX_TEXT_BYTES);
            // Some versions end at the first object that a partial clone lacks.
            while let Ok(text) = next_text(output, room.min(MAX_SOURCE_BYTES)) {
                room = room.saturating_sub(text.as_ref().map_or(0, |it| it.len() as u64));
                texts.push(text);
            }
            texts.resize(names.len(), Err(Unread::Failed));
            texts
        };
        Ok(self.converse(&["cat-file", "--batch"], (names.join("\n") + "\n").as_bytes(), read)?.0)
    }
}

pub(super) type Text = std::result::Result<Arc<str>, Unread>;

fn next_text(output: &mut dyn BufRead, most: u64) -> io::Result<Text> {
    let mut heading = String::new();
    if output.read_line(&mut heading)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let Some(size) = heading.trim_end().rsplit(' ').next().and_then(|it| it.parse::<u64>().ok()) else {
        return Ok(Err(Unread::Failed));
    };
    if size > most {
        return io::copy(&mut output.take(size + 1), &mut io::sink()).map(|_| Err(Unread::TooLarge));
    }
    let mut bytes = vec![0; size as usize + 1];
    output.read_exact(&mut bytes)?;
    let text = encoding_rs::UTF_8.decode(&bytes[..size as usize]).0;
    // What a filter has encrypted starts so.
    Ok(if text.starts_with('\0') { Err(Unread::Failed) } else { Ok(text.into()) })
}
