//! What a connection needs of the world, and the real thing. Tests put a route of their own in its place.

use mcp::ToolResult;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::cache::{Cache, Catalog};
use crate::cli;
use crate::index::{Index, Lock};
use crate::launcher::Launcher;
use crate::transport::{Condition, Opened, Target, Via};
use crate::version::Version;

/// A way to a project's server. Equal routes may share a link.
pub trait Route: Clone + PartialEq + Send + Sync + 'static {
    type Link: Link;

    fn open(&self, index: &Index) -> impl Future<Output = crate::error::Result<Opened<Self::Link>>> + Send;
    /// A link to the daemon that a spawned server is starting, if one appears and may be used.
    fn await_daemon(
        &self,
        index: &Index,
        version: Option<Version>,
    ) -> impl Future<Output = Option<Self::Link>> + Send;
}

/// The methods of [`crate::transport::Link`]. Only `condition` touches the disk.
pub trait Link: Send + Sync + 'static {
    fn via(&self) -> Via;
    fn server_exit(&self) -> Option<CancellationToken>;
    fn is_closed(&self) -> bool;
    fn condition(&self) -> Condition;
    fn call(
        &self,
        tool: &str,
        arguments: &Value,
    ) -> impl Future<Output = crate::error::Result<ToolResult>> + Send;
    fn last_words(&self) -> impl Future<Output = String> + Send;
    fn close(&self);
}

#[derive(Clone, Debug)]
pub struct CodegraphRoute {
    pub launcher: Launcher,
    pub fingerprint: String,
    may_attach: bool,
    cache: Cache,
}

impl CodegraphRoute {
    pub fn new(launcher: Launcher, may_attach: bool, cache: Cache) -> Self {
        Self { fingerprint: launcher.fingerprint(), launcher, may_attach, cache }
    }

    fn target<'a>(&'a self, index: &'a Index, version: Option<Version>) -> Target<'a> {
        Target { index, launcher: &self.launcher, may_attach: self.may_attach, version }
    }

    /// `None` also if the user wants no attaching.
    pub async fn why_not_attachable(&self, index: &Index, version: Option<Version>) -> Option<String> {
        if self.may_attach { self.target(index, version).why_not_attachable().await } else { None }
    }

    /// An upgrade behind a wrapper such as `npx` leaves the fingerprint as it was.
    pub fn forget_version(&self) {
        let catalog = Catalog { version: None, ..self.cache.catalog(&self.fingerprint) };
        let _ = self.cache.store_catalog(&self.fingerprint, &catalog);
    }
}

impl PartialEq for CodegraphRoute {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.may_attach == other.may_attach
    }
}

impl Route for CodegraphRoute {
    type Link = crate::transport::Link;

    async fn open(&self, index: &Index) -> crate::error::Result<Opened> {
        let stored = self.cache.catalog(&self.fingerprint);
        let mut catalog = stored.clone();
        if catalog.version.is_none() && self.may_attach && index.holder(Lock::Daemon).is_some() {
            let version = cli::version(&self.launcher, &index.root).await;
            catalog.version = version.ok().filter(Version::is_supported).map(|version| version.0);
        }
        let target = self.target(index, catalog.version.clone().map(Version));
        let opened = if catalog.tools.is_empty() {
            target.open_and_list_tools().await?
        } else {
            target.open().await?
        };
        // The daemon's list depends on who started it, so only a server of ours feeds the catalog.
        if let (Via::Spawned { version }, Some(tools)) = (opened.link.via(), &opened.tools) {
            catalog = Catalog { version: version.map(|version| version.0), tools: tools.clone() };
        }
        // Failing costs only the cache.
        let _ = if catalog == stored {
            self.cache.mark_catalog_used(&self.fingerprint)
        } else {
            self.cache.store_catalog(&self.fingerprint, &catalog)
        };
        self.cache.remove_old_files();
        Ok(opened)
    }

    async fn await_daemon(&self, index: &Index, version: Option<Version>) -> Option<Self::Link> {
        if !self.may_attach {
            return None;
        }
        self.target(index, version).await_daemon().await
    }
}

impl Link for crate::transport::Link {
    fn via(&self) -> Via {
        self.via()
    }

    fn server_exit(&self) -> Option<CancellationToken> {
        self.server_exit()
    }

    fn is_closed(&self) -> bool {
        self.is_closed()
    }

    fn condition(&self) -> Condition {
        self.condition()
    }

    async fn call(&self, tool: &str, arguments: &Value) -> crate::error::Result<ToolResult> {
        self.call(tool, arguments).await
    }

    async fn last_words(&self) -> String {
        self.last_words().await
    }

    fn close(&self) {
        self.close();
    }
}
