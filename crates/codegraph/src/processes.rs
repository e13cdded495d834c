//! How codegraph's processes look from outside: their command lines and environment.

use std::ffi::OsString;

use crate::variables::{HOST_PID, IS_DAEMON, is_on};

const RUNTIMES: &[&str] = &["node", "nodejs", "bun"];
const SHELLS: &[&str] = &["sh", "bash", "dash", "ash", "zsh", "cmd"];
/// Package runners, and the words for "run this".
const RUNNERS: &[&str] = &["npm", "npx", "npx-cli", "pnpm", "pnpx", "yarn", "bunx", "exec", "dlx"];
const CMD_SWITCHES: &[&str] = &["/c", "/d", "/s"];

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
        (!environment.is_empty()).then(|| Self {
            daemon: value(IS_DAEMON).is_some_and(is_on),
            host: value(HOST_PID).and_then(|pid| pid.parse().ok()).filter(|&pid| pid != 0),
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
    if !words(command).any(|word| word == "--mcp") {
        return Role::Other;
    }
    let mut operands = command.iter().map(String::as_str).filter(|argument| !argument.starts_with('-'));
    let program = operands.find(|operand| !RUNTIMES.contains(&&*stem(operand))).unwrap_or_default();
    if is_codegraph(program) && operands.next() == Some("serve") {
        Role::Server
    } else if stem(program) == "mcp-tether" {
        Role::Tether
    } else if only_launches(command) {
        Role::Launcher
    } else {
        Role::Other
    }
}

pub fn is_shell(command: &[String]) -> bool {
    command.first().is_some_and(|program| SHELLS.contains(&&*stem(program)))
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

/// Whether `command` is launchers and their options, then `codegraph serve`, and no other command.
fn only_launches(command: &[String]) -> bool {
    let is_option = |word: &str| word.starts_with('-') || CMD_SWITCHES.contains(&&*word.to_ascii_lowercase());
    let is_launcher =
        |word: &str| [RUNTIMES, SHELLS, RUNNERS].iter().any(|known| known.contains(&&*stem(word)));
    let mut rest = words(command).skip_while(|word| is_option(word) || is_launcher(word));
    // A pipeline or a list may hold the server's client too.
    let is_one_command = !words(command).any(|word| word.contains(['|', ';', '&', '<', '`', '(']));
    is_one_command && rest.next().is_some_and(is_codegraph) && rest.next() == Some("serve")
}

/// Split again, because a shell gets its script as one argument, and npm rewrites its title to one.
fn words(command: &[String]) -> impl Iterator<Item = &str> {
    command.iter().flat_map(|argument| argument.split_whitespace()).map(|word| word.trim_matches(['"', '\'']))
}

/// Whether `program` is codegraph's command, its package (with any version) or its npm shim.
fn is_codegraph(program: &str) -> bool {
    let name = stem(program);
    // npm installs a package under its name or under an alias.
    let in_package =
        || program.rsplit(['/', '\\']).nth(1).is_some_and(|folder| folder.starts_with("codegraph"));
    name == "codegraph" || name.starts_with("codegraph@") || (name == "npm-shim" && in_package())
}

/// A program's name without its folder or a launcher's extension, in lower case.
fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((stem, "js" | "cjs" | "exe" | "cmd")) => stem.to_owned(),
        _ => name,
    }
}
