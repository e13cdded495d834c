//! Runs an MCP server so that neither it nor its helpers outlive the host. See `docs/tether.md`.

#![expect(clippy::disallowed_methods, reason = "this program has standard streams of its own")]

#[cfg(any(windows, test))]
mod batch;
mod cli;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod platform;
mod report;
#[cfg_attr(unix, path = "unix/stderr.rs")]
#[cfg_attr(windows, path = "windows/stderr.rs")]
mod stderr;
mod sweep;

use cli::Request;
use report::Failure;

fn main() {
    let code = serve().unwrap_or_else(Failure::report);
    std::process::exit(code);
}

fn serve() -> Result<i32, Failure> {
    match cli::parse(std::env::args_os().skip(1))? {
        Request::Tether(options) => platform::tether(&options),
        Request::Sweep { kill, under } => sweep::run(kill, under.as_deref()),
        Request::Help => report::print(cli::HELP).map(|()| 0),
        Request::Version => report::print(concat!("mcp-tether ", env!("CARGO_PKG_VERSION"))).map(|()| 0),
        #[cfg(windows)]
        Request::Guard { job } => platform::guard::keep_watch(job),
    }
}
