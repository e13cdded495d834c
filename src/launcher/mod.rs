//! How to run codegraph: which executable, with which arguments and environment.

mod cmd_shim;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::SystemTime;

use crate::catalog::KNOWN_TOOLS;
use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::text::{one_line, shown};

/// How long a server may take to stop before it is killed. codegraph needs a few milliseconds.
const GRACE_MS: &str = "1000";
/// What we choose unless the user has.
const DEFAULTS: [(&str, &str); 2] = [
    // Whoever starts the daemon fixes how long it outlives its last client; the default is five minutes.
    ("CODEGRAPH_DAEMON_IDLE_TIMEOUT_MS", "2000"),
    // A model asks about its edits right away. Shorter still, the watcher would give up on a held
    // lock within seconds, since its retries are multiples of this.
    ("CODEGRAPH_WATCH_DEBOUNCE_MS", "300"),
];

#[derive(Clone, Debug)]
pub struct Launcher {
    pub identity: Identity,
    pub environment: Environment,
    tether: PathBuf,
}

/// Two launchers with one identity start servers that offer the same tools.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub executable: PathBuf,
    /// Changes when codegraph is upgraded in place.
    installed: Option<SystemTime>,
    /// The program and the arguments that come before codegraph's subcommand.
    command: Vec<OsString>,
    serve_args: Vec<String>,
    /// `CODEGRAPH_MCP_TOOLS`, when it is not codegraph's default.
    pub tool_list: Option<String>,
}

impl Launcher {
    pub fn find(settings: &Settings, environment: &Environment, tether: &Path) -> Result<Self> {
        let name = environment.expand_home(settings.command.as_deref().unwrap_or("codegraph"));
        let executable = on_path(&name, environment).ok_or_else(|| match &settings.command {
            Some(command) => Error::NoSuchCommand(one_line(command)),
            None => Error::NotInstalled,
        })?;
        let serve_at = settings.args.iter().position(|arg| arg == "serve").unwrap_or(settings.args.len());
        let (leading, serve) = settings.args.split_at(serve_at);
        let mut command = cmd_shim::unwrap(&executable, environment)?;
        command.extend(leading.iter().map(OsString::from));
        // The list also restricts the shared daemon, so ours names every tool and the catalog picks from it.
        let every_tool = (!settings.tools.is_empty()).then(|| KNOWN_TOOLS.join(","));
        let identity = Identity {
            installed: fs::metadata(&executable).and_then(|file| file.modified()).ok(),
            executable,
            command,
            serve_args: serve.iter().skip(1).filter(|arg| *arg != "--mcp").cloned().collect(),
            tool_list: environment.get("CODEGRAPH_MCP_TOOLS").map(String::from).or(every_tool),
        };
        prepare_sidecar(tether)?;
        Ok(Self { identity, environment: environment.clone(), tether: tether.into() })
    }

    /// codegraph with `args`, behind the tether.
    pub fn command(&self, folder: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(&self.tether);
        command.args(["--parent", &process::id().to_string(), "--grace-ms", GRACE_MS, "--"]);
        command.args(&self.identity.command).args(args).current_dir(folder);
        command.env_clear().envs(self.environment.all()).env("PATH", self.environment.search_path());
        command.envs(DEFAULTS.into_iter().filter(|(name, _)| self.environment.get(name).is_none()));
        command.env("NO_COLOR", "1").env_remove("FORCE_COLOR");
        // It remembers per connection, and ours serves sessions that have not seen each other's answers.
        command.env_remove("CODEGRAPH_EXPLORE_DEDUP");
        command
    }

    pub fn server(&self, folder: &Path) -> Command {
        let mut command = self.command(folder, &["serve", "--mcp"]);
        command.args(&self.identity.serve_args);
        command.envs(self.identity.tool_list.iter().map(|list| ("CODEGRAPH_MCP_TOOLS", list)));
        command
    }
}

/// `1.6.1-beta` as `[1, 6, 1]`.
pub fn version_numbers(version: &str) -> Vec<u32> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}

fn on_path(name: &Path, environment: &Environment) -> Option<PathBuf> {
    which::which_in(name, Some(environment.search_path()), "/").ok()
}

/// Some package managers strip the run bit.
pub fn prepare_sidecar(tether: &Path) -> Result<()> {
    make_executable(tether).map_err(|error| Error::Sidecar { path: shown(tether), reason: error.to_string() })
}

#[cfg(unix)]
fn make_executable(file: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    match fs::metadata(file)?.permissions().mode() {
        mode if mode & 0o111 == 0 => fs::set_permissions(file, fs::Permissions::from_mode(mode | 0o111)),
        _ => Ok(()),
    }
}

#[cfg(windows)]
fn make_executable(file: &Path) -> std::io::Result<()> {
    fs::metadata(file).map(drop)
}
