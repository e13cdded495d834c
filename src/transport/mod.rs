//! The two ways to a server: attached to codegraph's shared daemon, or spawned behind the tether.

#[cfg_attr(windows, path = "attached_windows.rs")]
mod attached;
mod spawned;

use std::time::{Duration, SystemTime};

use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};

use crate::catalog::{self, Catalog, PROJECT_PATH};
use crate::error::{Error, Result};
use crate::launcher::Launcher;
use crate::mcp::{Peer, Tool, ToolResult};
use crate::project::{Holder, Index, Lock};
use crate::runtime::blocking;
pub use spawned::Server;

/// A first run through `npx` has to download codegraph.
const START_DEADLINE: Duration = Duration::from_secs(30);
/// How long to wait for a daemon that is starting, leaving or not yet reaped. A server spawned
/// meanwhile could get no daemon, and would take six seconds to give up on one.
const HANDOVER_WAIT: Duration = Duration::from_secs(2);
/// codegraph's own server gives up on the daemon that it started after six seconds.
const DAEMON_WAIT: Duration = Duration::from_secs(10);
/// Looking for the socket is two `stat` calls.
const DAEMON_POLL: Duration = Duration::from_millis(25);
/// Well over a round trip to an idle daemon.
const RESEND_AFTER: Duration = Duration::from_millis(50);

/// Everything needed to reach one project's server.
#[derive(Clone)]
pub struct Target {
    pub index: Index,
    pub launcher: Launcher,
    pub catalog: Catalog,
    pub may_attach: bool,
}

pub struct Link {
    peer: Peer,
    pub via: Via,
    index_birth: Option<SystemTime>,
}

pub enum Via {
    #[cfg_attr(windows, expect(dead_code))]
    Attached {
        pid: u32,
        version: String,
    },
    Spawned(Server),
}

/// Why we are not attached.
#[derive(Debug, PartialEq)]
enum Doubt {
    /// Nothing answers yet.
    NoDaemon,
    /// Something answers, but not as the daemon that we know.
    Unfamiliar,
}

impl Target {
    /// A link, and the tools that the server listed if it was asked.
    pub async fn open(&self) -> Result<(Link, Option<Vec<Tool>>)> {
        let catalog = self.catalog.clone();
        let is_catalogued = blocking(move || catalog.load().is_some()).await;
        // The daemon lists the tools that its starter chose, so only a server of ours can list ours.
        let may_attach = self.may_attach && (is_catalogued || self.launcher.identity.tool_list.is_none());
        let give_up = Instant::now() + HANDOVER_WAIT;
        let daemon = loop {
            let daemon = self.index.holder(Lock::Daemon);
            let is_changing_hands = match daemon {
                Some(Holder::Stopped) => false,
                _ if !may_attach => daemon == Some(Holder::Dying),
                _ => match attached::connect(self).await {
                    Ok(link) if is_catalogued => return Ok((link, None)),
                    Ok(link) => {
                        let listed = timeout(START_DEADLINE, link.peer.list_tools()).await;
                        let tools = listed.ok().and_then(Result::ok).map(catalog::declarable);
                        return Ok((link, tools.filter(|tools| !tools.is_empty())));
                    }
                    Err(doubt) => doubt == Doubt::NoDaemon && daemon.is_some(),
                },
            };
            if !is_changing_hands || Instant::now() >= give_up {
                break daemon;
            }
            sleep(DAEMON_POLL).await;
        };
        let (link, tools) = spawned::start(self, daemon).await?;
        let (catalog, stored) = (self.catalog.clone(), tools.clone());
        blocking(move || catalog.store(&stored)).await;
        Ok((link, Some(tools)))
    }

    /// Attaches to the daemon that a spawned server is starting, if one appears.
    pub async fn await_daemon(&self) -> Option<Link> {
        let give_up = Instant::now() + DAEMON_WAIT;
        loop {
            match attached::connect(self).await {
                Err(Doubt::NoDaemon) if Instant::now() < give_up => sleep(DAEMON_POLL).await,
                outcome => return outcome.ok(),
            }
        }
    }
}

impl Link {
    fn new(peer: Peer, via: Via, index: &Index) -> Self {
        Self { peer, via, index_birth: index.birth() }
    }

    pub fn server(&self) -> Option<&Server> {
        match &self.via {
            Via::Spawned(server) => Some(server),
            Via::Attached { .. } => None,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.peer.is_closed() || self.server().is_some_and(|server| server.process.exited.is_cancelled())
    }

    /// False also when the server has a database open that was since replaced.
    pub fn serves(&self, index: &Index) -> bool {
        !self.is_closed() && self.index_birth == index.birth()
    }

    pub async fn call(&self, tool: &str, arguments: &Value, limit: Duration) -> Result<ToolResult> {
        let mut arguments = arguments.clone();
        if let Some(root) = self.server().and_then(|server| server.serves_from_outside.as_ref()) {
            arguments[PROJECT_PATH] = root.to_string_lossy().into();
        }
        let outcome = timeout(limit, self.peer.call_tool(tool, &arguments)).await;
        match (outcome.unwrap_or(Err(Error::Timeout { limit, stderr: String::new() })), self.server()) {
            (Err(error @ (Error::Timeout { .. } | Error::Disconnected { .. })), Some(server)) => {
                Err(error.quoting(server.process.last_words().await))
            }
            (outcome, _) => outcome,
        }
    }

    /// Ends it now, even with calls under way.
    pub fn close(&self) {
        self.peer.close();
        if let Some(server) = self.server() {
            server.process.stop();
        }
    }
}

/// Repeats a harmless request until one is answered: the daemon of codegraph 1.1.0 loses whatever
/// arrives together with a client's hello.
async fn until_heard<Reply: Future>(mut request: impl FnMut() -> Reply) -> Reply::Output {
    let mut patience = RESEND_AFTER;
    loop {
        match timeout(patience, request()).await {
            Ok(reply) => return reply,
            Err(_) => patience *= 2,
        }
    }
}
