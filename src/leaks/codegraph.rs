//! How codegraph's processes look from outside: their command lines and environment.

use std::ffi::OsString;

/// Set for the shared daemon, whose command line is that of any other server. Its helpers inherit it.
const DAEMON_VARIABLE: &str = "CODEGRAPH_DAEMON_INTERNAL";
/// codegraph's outermost launcher records its own parent here.
const HOST_VARIABLE: &str = "CODEGRAPH_HOST_PPID";

const RUNTIMES: [&str; 3] = ["node", "nodejs", "bun"];
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "zsh", "cmd"];
const PACKAGE_RUNNERS: [&str; 7] = ["npm", "npx", "npx-cli", "pnpm", "pnpx", "yarn", "bunx"];

/// What codegraph leaves in a process's environment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// The process is the shared daemon, or one of its helpers.
    pub daemon: bool,
    pub host: Option<u32>,
}

impl Marks {
    /// `None` for an empty environment, which is how an unreadable one looks.
    pub fn read(environment: &[OsString]) -> Option<Self> {
        let value = |name: &str| {
            environment.iter().find_map(|entry| entry.to_str()?.strip_prefix(name)?.strip_prefix('='))
        };
        let is_on = |value: &str| !["", "0", "false"].iter().any(|off| value.eq_ignore_ascii_case(off));
        (!environment.is_empty()).then(|| Self {
            daemon: value(DAEMON_VARIABLE).is_some_and(is_on),
            host: value(HOST_VARIABLE).and_then(|pid| pid.parse().ok()).filter(|&pid| pid != 0),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// codegraph itself or its npm shim, run with `serve --mcp`.
    Server,
    /// A shell or package runner that does nothing but run a server.
    Launcher,
    /// `mcp-tether`, running a server.
    Tether,
    /// Anything else. That includes a gateway with a server's command among its arguments: it is a host.
    Other,
}

pub fn role(command: &[String]) -> Role {
    // Split again, because a shell gets its script as one argument, and npm rewrites its title to one.
    let words = || command.iter().flat_map(|argument| argument.split_whitespace());
    let has = |wanted: &str| words().any(|word| word.trim_matches(['"', '\'']) == wanted);
    if !has("serve") || !has("--mcp") {
        return Role::Other;
    }
    let mut operands = command.iter().map(String::as_str).filter(|argument| !argument.starts_with('-'));
    let first = operands.next().unwrap_or_default();
    let program = if RUNTIMES.contains(&&*stem(first)) { operands.next().unwrap_or_default() } else { first };
    let name = stem(program);
    let is_shim = name == "npm-shim" && program.rsplit(['/', '\\']).nth(1).is_some_and(is_codegraph_folder);
    // A pipeline or a list may hold the server's client too.
    let is_one_command = || !words().any(|word| word.contains(['|', ';', '&', '<', '`', '(']));

    if (name == "codegraph" || is_shim) && operands.next() == Some("serve") {
        Role::Server
    } else if name == "mcp-tether" {
        Role::Tether
    } else if (SHELLS.contains(&&*name) && is_one_command())
        || PACKAGE_RUNNERS.contains(&&*name)
        || program.starts_with("npm exec ")
    {
        if serves_codegraph(command) { Role::Launcher } else { Role::Other }
    } else {
        Role::Other
    }
}

/// The value of a server's `--path`.
pub fn path_option(command: &[String]) -> Option<&str> {
    let mut arguments = command.iter().skip_while(|argument| *argument != "serve");
    while let Some(argument) = arguments.next() {
        if argument == "--path" || argument == "-p" {
            return arguments.next().map(String::as_str);
        }
        if let Some(path) = argument.strip_prefix("--path=").or_else(|| argument.strip_prefix("-p")) {
            return Some(path);
        }
    }
    None
}

/// Whether codegraph comes right before `serve`, as opposed to some other server.
fn serves_codegraph(command: &[String]) -> bool {
    let words = command.iter().flat_map(|argument| argument.split_whitespace());
    let before_serve = words.take_while(|word| word.trim_matches(['"', '\'']) != "serve");
    before_serve.last().is_some_and(|word| word.contains("codegraph"))
}

/// npm installs a package under its name or under an alias.
fn is_codegraph_folder(folder: &str) -> bool {
    folder.starts_with("codegraph")
}

/// A program's name without its folder or a launcher's extension, in lower case.
fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((stem, "js" | "cjs" | "exe" | "cmd")) => stem.to_owned(),
        _ => name,
    }
}
