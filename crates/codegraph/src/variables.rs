//! Every environment variable of codegraph's that we read or set.

/// Renames the index folder.
pub const INDEX_FOLDER: &str = "CODEGRAPH_DIR";
/// The tools that a server lists, separated by commas. It also binds every client of a daemon.
pub const TOOL_LIST: &str = "CODEGRAPH_MCP_TOOLS";
/// Makes a server read the index itself instead of starting the shared daemon.
pub const NO_DAEMON: &str = "CODEGRAPH_NO_DAEMON";
/// How long the daemon outlives its last client. Whoever starts the daemon fixes it.
pub const DAEMON_IDLE_MS: &str = "CODEGRAPH_DAEMON_IDLE_TIMEOUT_MS";
/// How long files must be quiet before the watcher syncs them.
pub const WATCH_DEBOUNCE_MS: &str = "CODEGRAPH_WATCH_DEBOUNCE_MS";
/// Turns the watcher off.
pub const NO_WATCH: &str = "CODEGRAPH_NO_WATCH";
/// Turns the watcher on where codegraph would go without, unless [`NO_WATCH`] is set.
pub const FORCE_WATCH: &str = "CODEGRAPH_FORCE_WATCH";
/// Leaves out source that the same connection was sent before. In 1.6.0 it is on unless turned off.
pub const EXPLORE_DEDUP: &str = "CODEGRAPH_EXPLORE_DEDUP";
/// Turns the usage statistics on or off, whatever codegraph's own settings say.
pub const TELEMETRY: &str = "CODEGRAPH_TELEMETRY";
/// Turns off the daily question to GitHub about a newer version.
pub const NO_UPDATE_CHECK: &str = "CODEGRAPH_NO_UPDATE_CHECK";
/// Keeps codegraph's npm launcher from downloading a platform's build that npm left out.
pub const NO_DOWNLOAD: &str = "CODEGRAPH_NO_DOWNLOAD";
/// Set for the shared daemon, whose command line is that of any other server. Its helpers inherit it.
pub const IS_DAEMON: &str = "CODEGRAPH_DAEMON_INTERNAL";
/// Where codegraph's outermost launcher records its own parent.
pub const HOST_PID: &str = "CODEGRAPH_HOST_PPID";

/// Whether the user has turned on one of codegraph's switches.
pub fn is_set(environment: &system::Environment, name: &str) -> bool {
    environment.get(name).is_some_and(is_on)
}

/// How codegraph reads a switch.
pub fn is_on(value: &str) -> bool {
    !["", "0", "false"].iter().any(|off| value.eq_ignore_ascii_case(off))
}
