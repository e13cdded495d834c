//! One git command at a time, under the tether.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use codegraph::{Child, Environment};
use text::{display_path, one_line};
use tokio::io::{self, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::error::{Error, Result};
use crate::files::checkout_around;

const SAFE_OPTIONS: &str = "--no-pager -c core.fsmonitor= -c core.hooksPath=/dev/null";
/// A partial clone would otherwise fetch what it lacks, from wherever its configuration says.
const SAFE_VARIABLES: [(&str, &str); 3] =
    [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none"), ("GIT_OPTIONAL_LOCKS", "0")];
/// Enough to find the user's own configuration. A hook's `GIT_DIR` and `GIT_INDEX_FILE` must not pass.
const PASSED_VARIABLES: &str =
    "HOME XDG_CONFIG_HOME SUDO_UID USERPROFILE HOMEDRIVE HOMEPATH SYSTEMROOT PROGRAMDATA";
/// Of all the earlier texts of one comparison.
const MAX_TEXT_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub struct Git<'a> {
    program: PathBuf,
    /// Paths are relative to it.
    pub folder: PathBuf,
    tether: &'a Path,
    environment: &'a Environment,
}

impl<'a> Git<'a> {
    pub fn new(folder: &Path, tether: &'a Path, environment: &'a Environment) -> Result<Self> {
        let top = checkout_around(folder).filter(|top| !environment.is_too_broad(top)).unwrap_or(folder);
        let program = environment.find_program_outside(Path::new("git"), top).ok_or_else(|| {
            Error::Unfinished("git is not on PATH, so the earlier code cannot be read. Install git.".into())
        })?;
        codegraph::prepare_sidecar(tether)?;
        Ok(Self { program, folder: folder.into(), tether, environment })
    }

    pub fn below(&self, folder: &str) -> Self {
        Self { folder: self.folder.join(folder), ..self.clone() }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let is_passed =
            |name: &str| name.starts_with("GIT_CONFIG") || PASSED_VARIABLES.split(' ').any(|it| it == name);
        let mut command = codegraph::tethered(self.tether);
        command.arg(&self.program).args(SAFE_OPTIONS.split(' ')).args(arguments).current_dir(&self.folder);
        command.env_clear().envs(self.environment.all().iter().filter(|(name, _)| is_passed(name)));
        command.env("PATH", self.environment.search_path()).envs(SAFE_VARIABLES);
        command
    }

    fn failure(&self, words: impl ToString) -> Error {
        let (folder, words) = (display_path(&self.folder), one_line(&words.to_string()));
        Error::Unfinished(format!("git could not read the repository at {folder}: {words}"))
    }

    /// `None` if git answers no: it fails and says nothing.
    pub async fn run(&self, arguments: &[&str]) -> Result<Option<String>> {
        let (child, _, mut output) =
            Child::spawn(self.command(arguments), |_| ()).map_err(|it| self.failure(it))?;
        let mut bytes = Vec::new();
        output.read_to_end(&mut bytes).await.map_err(|it| self.failure(it))?;
        if child.succeeded().await {
            return Ok(Some(String::from_utf8_lossy(&bytes).into()));
        }
        Some(child.last_words().await)
            .filter(|words| !words.is_empty())
            .map_or(Ok(None), |it| Err(self.failure(it)))
    }

    pub async fn commit_named(&self, name: &str) -> Result<Option<String>> {
        let id = self.run(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]).await?;
        Ok(id.map(|id| id.trim().into()))
    }

    /// For each name, which has no line break, its text. `None` for one that is missing, too large or no text.
    pub async fn texts(&self, names: &[String]) -> Result<Vec<Option<Arc<str>>>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let spawned = Child::spawn(self.command(&["cat-file", "--batch"]), |_| ());
        let (_child, mut input, output) = spawned.map_err(|it| self.failure(it))?;
        let request = names.join("\n") + "\n";
        tokio::spawn(async move { input.write_all(request.as_bytes()).await });
        let (mut output, mut texts, mut room) = (BufReader::new(output), Vec::new(), MAX_TEXT_BYTES);
        // Some versions end at the first object that a partial clone lacks.
        while texts.len() < names.len()
            && let Ok(text) = next_text(&mut output, room.min(analysis::MAX_PARSED_BYTES as u64)).await
        {
            room = room.saturating_sub(text.as_ref().map_or(0, |it| it.len() as u64));
            texts.push(text);
        }
        texts.resize(names.len(), None);
        Ok(texts)
    }
}

async fn next_text(output: &mut (impl AsyncBufReadExt + Unpin), most: u64) -> io::Result<Option<Arc<str>>> {
    let mut heading = String::new();
    if output.read_line(&mut heading).await? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let Some(size) = heading.trim_end().rsplit(' ').next().and_then(|it| it.parse::<u64>().ok()) else {
        return Ok(None);
    };
    if size > most {
        return io::copy(&mut output.take(size + 1), &mut io::sink()).await.map(|_| None);
    }
    let mut bytes = vec![0; size as usize + 1];
    output.read_exact(&mut bytes).await?;
    let text = encoding_rs::UTF_8.decode(&bytes[..size as usize]).0;
    // What a filter has encrypted starts so.
    Ok((!text.starts_with('\0')).then(|| text.into()))
}
