//! `codegraph serve --mcp` as our own child.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use mcp::{Peer, Tool};

use super::handshake::{CLIENT_NAME, START_DEADLINE, until_answered};
use crate::child::Child;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::index::{Holder, Index, Lock};
use crate::launcher::Launcher;
use crate::version::Version;
use crate::{tools, variables};

/// What the server says on stderr once it has no daemon. It never looks for one again.
const DEGRADED: &str = "serving this session in-process";

pub struct Server {
    pub child: Child,
    /// It runs outside the project, which it must then be told with each call.
    pub is_outside: bool,
    pub version: Option<Version>,
    daemon_at_start: Option<Holder>,
    lone_writer_at_start: Option<Holder>,
    is_degraded: Arc<AtomicBool>,
}

pub async fn start(index: &Index, launcher: &Launcher) -> Result<(Peer, Server, Vec<Tool>)> {
    let daemon_at_start = index.holder(Lock::Daemon);
    let lone_writer_at_start = index.lone_writer();
    // Inside the project a server waits for a daemon that cannot answer or cannot start. Outside, it reads
    // the index itself.
    let is_outside = daemon_at_start == Some(Holder::Stopped) || lone_writer_at_start.is_some();
    let folder = index.root.ancestors().last().filter(|_| is_outside).unwrap_or(&index.root);
    let is_degraded = Arc::new(AtomicBool::new(is_outside));
    let seen = is_degraded.clone();
    let on_stderr = move |stderr: &[u8]| {
        seen.fetch_or(stderr.contains_str(DEGRADED), Ordering::Relaxed);
    };
    let failure = |reason: String| Error::Start { reason, stderr: String::new() };
    let (child, stdin, stdout) = Child::spawn(launcher.server(folder), on_stderr)
        .map_err(|error| failure(format!("the sidecar cannot be run ({error})")))?;
    let peer = Peer::new(stdout, stdin);
    let reason = match Deadline::after(START_DEADLINE).limit(handshake(&peer)).await {
        Ok(Ok((_, tools))) if tools.is_empty() => {
            format!("it offers no tools; check {}", variables::TOOL_LIST)
        }
        Ok(Ok((version, tools))) => {
            let server =
                Server { child, is_outside, version, daemon_at_start, lone_writer_at_start, is_degraded };
            return Ok((peer, server, tools));
        }
        Ok(Err(mcp::Error::Closed)) => "it exited".into(),
        Ok(Err(error)) => text::one_line(&error.to_string()),
        Err(_) => format!("it said nothing for {} s", START_DEADLINE.as_secs()),
    };
    log::info!("start failed: {reason}");
    Err(failure(reason).quoting(launcher.with_runnable_advice(&child.last_words().await)))
}

async fn handshake(peer: &Peer) -> mcp::Result<(Option<Version>, Vec<Tool>)> {
    let version = peer.initialize(CLIENT_NAME).await?.map(Version);
    // It relays our first call right behind its own hello, so see that the daemon is listening.
    if version.as_ref().is_some_and(|version| !version.keeps_a_first_call()) {
        let _ = until_answered(|| peer.ping()).await;
    }
    Ok((version, tools::declarable(peer.list_tools().await?)))
}

impl Server {
    /// Whether it has no daemon, while a new server could have one.
    pub fn is_worth_replacing(&self, index: &Index) -> bool {
        if !self.is_degraded.load(Ordering::Relaxed) {
            false
        } else if self.lone_writer_at_start.is_some() {
            index.lone_writer() != self.lone_writer_at_start
        } else {
            index.holder(Lock::Daemon).is_none_or(|daemon| Some(daemon) != self.daemon_at_start)
        }
    }
}
