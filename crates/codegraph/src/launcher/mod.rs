//! How to run codegraph: which executable, with which arguments and environment.

mod program;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use system::{Environment, platform, tethered};
use text::{display_path, one_line};

use crate::error::{Error, Result};
use crate::hash::short_hash;
use crate::prose::notes;
use crate::tools::KNOWN_TOOLS;
use crate::variables;
pub use program::Source;

/// What we choose unless the user has.
const DEFAULTS: [(&str, &str); 6] = [
    // Nobody has agreed to any traffic by installing this extension.
    (variables::TELEMETRY, "0"),
    (variables::NO_UPDATE_CHECK, "1"),
    (variables::NO_DOWNLOAD, "1"),
    // codegraph's own default is five minutes.
    (variables::DAEMON_IDLE_MS, "2000"),
    // A model asks about its edits right away. Shorter still, the watcher would give up on a held
    // lock within seconds, since its retries are multiples of this.
    (variables::WATCH_DEBOUNCE_MS, "300"),
    // A sync runs `git status`, whose lock would fail a `git commit` of the same moment.
    ("GIT_OPTIONAL_LOCKS", "0"),
];

/// Programs that take what they run from the `node_modules` and the settings of their working folder.
const PACKAGE_RUNNERS: [&str; 7] = ["npx", "npm", "pnpx", "pnpm", "bunx", "bun", "yarn"];

/// What the settings and the host say about running codegraph.
#[derive(Clone, Copy, Debug, Default)]
pub struct Invocation<'a> {
    pub command: Option<&'a str>,
    pub args: &'a [String],
    pub lists_every_tool: bool,
    /// Our package's folder, whose dependency runs if there is no other codegraph.
    pub package: Option<&'a Path>,
}

#[derive(Clone, Debug)]
pub struct Launcher {
    pub executable: PathBuf,
    pub source: Source,
    pub environment: Environment,
    /// Changes when codegraph is upgraded in place.
    installed: Option<SystemTime>,
    /// The program and the arguments that come before codegraph's subcommand.
    command: Vec<OsString>,
    serve_args: Vec<String>,
    /// The tools to list, when they are not codegraph's default.
    tool_list: Option<String>,
    tether: PathBuf,
}

pub fn prepare_sidecar(tether: &Path) -> Result<()> {
    platform::make_executable(tether)
        .map_err(|error| Error::Sidecar { path: display_path(tether), reason: error.to_string() })
}

impl Launcher {
    pub fn find(invocation: Invocation, environment: &Environment, tether: &Path) -> Result<Self> {
        let (executable, source) = program::find(invocation.command, invocation.package, environment)?;
        let args = invocation.args;
        let (leading, serve) =
            args.split_at(args.iter().position(|arg| arg == "serve").unwrap_or(args.len()));
        let command =
            [executable.clone().into()].into_iter().chain(leading.iter().map(OsString::from)).collect();
        // The list also restricts the shared daemon, so ours names every tool and the session picks from it.
        let every_tool = invocation.lists_every_tool.then(|| KNOWN_TOOLS.join(","));
        prepare_sidecar(tether)?;
        Ok(Self {
            installed: fs::metadata(&executable).and_then(|file| file.modified()).ok(),
            executable,
            source,
            command,
            serve_args: serve.iter().skip(1).filter(|arg| *arg != "--mcp").cloned().collect(),
            tool_list: environment.get(variables::TOOL_LIST).map(String::from).or(every_tool),
            environment: environment.clone(),
            tether: tether.into(),
        })
    }

    /// Two launchers with one fingerprint start servers that offer the same tools.
    pub fn fingerprint(&self) -> String {
        // fnm gives each shell its own folder of links to the same programs.
        let real = |word: &OsString| {
            let path = Path::new(word);
            let target =
                Some(path).filter(|path| path.is_absolute()).and_then(|path| dunce::canonicalize(path).ok());
            (target.unwrap_or_else(|| path.into()), path.file_name().map(OsString::from))
        };
        let command: Vec<_> = self.command.iter().map(real).collect();
        short_hash(format!("{:?}", (command, self.installed, &self.serve_args, &self.tool_list)).as_bytes())
    }

    /// What a person types in a shell to run this codegraph.
    pub fn in_a_shell(&self) -> String {
        if self.source == Source::Path {
            return "codegraph".into();
        }
        let quoted = |word: &OsString| match word.to_string_lossy() {
            word if cfg!(windows) && word.contains(' ') => format!("\"{word}\""),
            word if cfg!(windows) => word.into(),
            word => shlex::try_quote(&word).unwrap_or_default().into(),
        };
        one_line(&self.command.iter().map(quoted).collect::<Vec<_>>().join(" "))
    }

    /// codegraph's own words take it for granted that it is on PATH.
    pub fn with_runnable_advice(&self, text: &str) -> String {
        notes::with_program(text, &self.in_a_shell())
    }

    /// The tools that the user's environment limits codegraph to.
    pub fn chosen_tools(&self) -> Option<&str> {
        self.environment.get(variables::TOOL_LIST)
    }

    fn is_package_runner(&self) -> bool {
        self.executable
            .file_stem()
            .is_some_and(|name| PACKAGE_RUNNERS.iter().any(|runner| name.eq_ignore_ascii_case(runner)))
    }

    /// With the executable's own folder last, where nvm keeps the `node` that it needs.
    fn search_path(&self) -> OsString {
        let path = self.environment.search_path();
        let own = self.executable.parent().filter(|folder| folder.join("node").is_file());
        let folders =
            env::split_paths(&path).filter(|folder| folder.is_absolute()).chain(own.map(PathBuf::from));
        env::join_paths(folders).unwrap_or(path)
    }

    pub(crate) fn lists_default_tools(&self) -> bool {
        self.tool_list.is_none()
    }

    /// codegraph with `args`, behind the tether.
    pub(crate) fn command(&self, folder: &Path, args: &[&str]) -> Command {
        let mut command = tethered(&self.tether);
        command.args(&self.command).args(args).current_dir(folder);
        if let Some(outside) =
            folder.ancestors().last().filter(|top| *top != folder && self.is_package_runner())
        {
            command.current_dir(outside);
            match args.first() {
                Some(&"serve") => command.arg("--path").arg(folder),
                Some(&"--version") => &mut command,
                _ => command.arg(folder),
            };
        }
        command.env_clear().envs(self.environment.all()).env("PATH", self.search_path());
        command.envs(DEFAULTS.into_iter().filter(|(name, _)| self.environment.get(name).is_none()));
        command.env("NO_COLOR", "1").env_remove("FORCE_COLOR");
        if cfg!(windows) {
            // Otherwise a `git.exe` or `node.cmd` in the repository would come before the one on PATH.
            command.env("NoDefaultCurrentDirectoryInExePath", "1");
        }
        // It remembers per connection, and ours serves sessions that have not seen each other's answers.
        command.env(variables::EXPLORE_DEDUP, "0");
        command
    }

    pub(crate) fn server(&self, folder: &Path) -> Command {
        let mut command = self.command(folder, &["serve", "--mcp"]);
        command.args(&self.serve_args);
        if let Some(list) = &self.tool_list {
            command.env(variables::TOOL_LIST, list);
        }
        command
    }
}
