//! `codegraph serve --mcp` as our own child.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use mcp::{Peer, Tool};
use tokio::time::timeout;

use super::handshake::{CLIENT_NAME, START_DEADLINE, until_answered};
use crate::child::Child;
use crate::error::{Error, Result};
use crate::index::{Holder, Index, Lock};
use crate::launcher::Launcher;
use crate::version::Version;
use crate::{tools, variables};

/// What the server says on stderr once it has no daemon. It never looks for one again.
const DEGRADED: &str = "serving this session in-process";
/// What it says when it also cannot keep the index in sync.
const UNSYNCED: &str = "without auto-sync";

pub struct Server {
    pub child: Child,
    /// It runs outside the project, which it must then be told with each call.
    pub is_outside: bool,
    daemon_at_start: Option<Holder>,
    warnings: Arc<StderrWarnings>,
}

struct StderrWarnings {
    is_degraded: AtomicBool,
    is_unsynced: AtomicBool,
}

pub async fn start(
    index: &Index,
    launcher: &Launcher,
    daemon: Option<Holder>,
) -> Result<(Peer, Server, Vec<Tool>)> {
    // Inside the project a server waits for minutes on a suspended daemon. Outside, it reads the index itself.
    let is_outside = daemon == Some(Holder::Stopped);
    let folder = index.root.ancestors().last().filter(|_| is_outside).unwrap_or(&index.root);
    let warnings =
        Arc::new(StderrWarnings { is_degraded: is_outside.into(), is_unsynced: is_outside.into() });
    let seen = warnings.clone();
    let on_stderr = move |stderr: &[u8]| {
        seen.is_degraded.fetch_or(stderr.contains_str(DEGRADED), Ordering::Relaxed);
        seen.is_unsynced.fetch_or(stderr.contains_str(UNSYNCED), Ordering::Relaxed);
    };
    let failure = |reason: String| Error::Start { reason, stderr: String::new() };
    let (child, stdin, stdout) = Child::spawn(launcher.server(folder), on_stderr)
        .map_err(|error| failure(format!("the sidecar cannot be run ({error})")))?;
    let peer = Peer::new(stdout, stdin);
    let reason = match timeout(START_DEADLINE, handshake(&peer)).await {
        Ok(Ok(tools)) if tools.is_empty() => format!("it offers no tools; check {}", variables::TOOL_LIST),
        Ok(Ok(tools)) => {
            return Ok((peer, Server { child, is_outside, daemon_at_start: daemon, warnings }, tools));
        }
        Ok(Err(mcp::Error::Closed)) => "it exited".into(),
        Ok(Err(error)) => text::one_line(&error.to_string()),
        Err(_) => format!("it said nothing for {} s", START_DEADLINE.as_secs()),
    };
    log::info!("start failed: {reason}");
    Err(failure(reason).quoting(child.last_words().await))
}

async fn handshake(peer: &Peer) -> mcp::Result<Vec<Tool>> {
    let version = peer.initialize(CLIENT_NAME).await?.map(Version);
    // It relays our first call right behind its own hello, so see that the daemon is listening.
    if version.is_some_and(|version| !version.keeps_a_first_call()) {
        let _ = until_answered(|| peer.ping()).await;
    }
    peer.list_tools().await.map(tools::declarable)
}

impl Server {
    pub fn is_unsynced(&self) -> bool {
        self.warnings.is_unsynced.load(Ordering::Relaxed)
    }

    /// Whether it has no daemon, while a new server could have one.
    pub fn is_worth_replacing(&self, index: &Index) -> bool {
        self.warnings.is_degraded.load(Ordering::Relaxed)
            && index.holder(Lock::Daemon).is_none_or(|daemon| Some(daemon) != self.daemon_at_start)
    }
}
