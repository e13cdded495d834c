use std::path::Path;
use std::process::{self, Command};

/// How long a program may take to stop before it is killed. codegraph needs a few milliseconds.
const GRACE_MS: &str = "1000";

/// The start of a command line whose program cannot outlive this process.
pub fn tethered(tether: &Path) -> Command {
    let mut command = Command::new(tether);
    command.args(["--parent", &process::id().to_string(), "--grace-ms", GRACE_MS, "--"]);
    command
}
