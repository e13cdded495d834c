//! One open stream to a server.

use mcp::{Peer, ToolResult};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::daemon::Daemon;
use super::spawned::Server;
use crate::access::Identity;
use crate::error::Result;
use crate::index::Index;
use crate::tools::PROJECT_PATH;
use crate::version::Version;

/// Dropping it closes the stream, and stops a server that we spawned.
pub struct Link {
    peer: Peer,
    far_end: FarEnd,
    index: Index,
    index_identity: Option<Identity>,
}

pub enum FarEnd {
    Daemon(Daemon),
    Spawned(Server),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Via {
    Attached { pid: u32, version: Version },
    Spawned { version: Option<Version> },
}

impl Via {
    pub fn version(&self) -> Option<&Version> {
        match self {
            Self::Attached { version, .. } => Some(version),
            Self::Spawned { version } => version.as_ref(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    Sound,
    /// It answers, but a new server would do better.
    Degraded,
    /// It is closed, or has a database open that was since replaced.
    Spent,
}

impl Link {
    pub(super) fn new(peer: Peer, far_end: FarEnd, index: &Index) -> Self {
        Self { peer, far_end, index: index.clone(), index_identity: index.identity() }
    }

    fn server(&self) -> Option<&Server> {
        match &self.far_end {
            FarEnd::Spawned(server) => Some(server),
            FarEnd::Daemon(_) => None,
        }
    }

    pub fn via(&self) -> Via {
        match &self.far_end {
            FarEnd::Daemon(Daemon { pid, version }) => Via::Attached { pid: *pid, version: version.clone() },
            FarEnd::Spawned(server) => Via::Spawned { version: server.version.clone() },
        }
    }

    /// Fires when the server that we spawned has gone.
    pub fn server_exit(&self) -> Option<CancellationToken> {
        self.server().map(|server| server.child.exited.clone())
    }

    pub fn is_closed(&self) -> bool {
        self.peer.is_closed() || self.server().is_some_and(|server| server.child.exited.is_cancelled())
    }

    pub fn condition(&self) -> Condition {
        if self.is_closed() || self.index_identity != self.index.identity() {
            Condition::Spent
        } else if self.server().is_some_and(|server| server.is_worth_replacing(&self.index)) {
            Condition::Degraded
        } else {
            Condition::Sound
        }
    }

    pub async fn call(&self, tool: &str, arguments: &Value) -> Result<ToolResult> {
        let mut arguments = arguments.clone();
        if self.server().is_some_and(|server| server.is_outside) {
            arguments[PROJECT_PATH] = self.index.root.to_string_lossy().into();
        }
        Ok(self.peer.call_tool(tool, &arguments).await?)
    }

    /// The end of what a spawned server wrote to stderr.
    pub async fn last_words(&self) -> String {
        match self.server() {
            Some(server) => server.child.last_words().await,
            None => String::new(),
        }
    }

    /// Ends it now, even with calls under way.
    pub fn close(&self) {
        self.peer.close();
        if let Some(server) = self.server() {
            server.child.stop();
        }
    }
}
