//! What a connection needs of the world, and the real thing. Tests put a route of their own in its place.

use codegraph::{Condition, Index, Launcher, Opened, Target, Via};
use mcp::ToolResult;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::cache::Cache;

/// A way to a project's server. Equal routes may share a link.
pub trait Route: Clone + PartialEq + Send + Sync + 'static {
    type Link: Link;

    fn open(&self, index: &Index) -> impl Future<Output = codegraph::Result<Opened<Self::Link>>> + Send;
    /// A link to the daemon that a spawned server is starting, if one appears and may be used.
    fn await_daemon(&self, index: &Index) -> impl Future<Output = Option<Self::Link>> + Send;
}

/// The methods of [`codegraph::Link`]. Only `condition` touches the disk.
pub trait Link: Send + Sync + 'static {
    fn via(&self) -> Via;
    fn server_exit(&self) -> Option<CancellationToken>;
    fn is_closed(&self) -> bool;
    fn condition(&self) -> Condition;
    fn call(
        &self,
        tool: &str,
        arguments: &Value,
    ) -> impl Future<Output = codegraph::Result<ToolResult>> + Send;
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

    fn target<'a>(&'a self, index: &'a Index) -> Target<'a> {
        Target { index, launcher: &self.launcher, may_attach: self.may_attach }
    }
}

impl PartialEq for CodegraphRoute {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.may_attach == other.may_attach
    }
}

impl Route for CodegraphRoute {
    type Link = codegraph::Link;

    async fn open(&self, index: &Index) -> codegraph::Result<Opened> {
        let catalog = self.cache.catalog(&self.fingerprint);
        let opened = match catalog {
            Some(_) => self.target(index).open().await?,
            None => self.target(index).open_and_list_tools().await?,
        };
        // The daemon's list depends on who started it, so only a server of ours feeds the catalog.
        let is_ours = matches!(opened.link.via(), Via::Spawned { .. });
        // Failing costs only the cache.
        let _ = match &opened.tools {
            Some(tools) if is_ours && opened.tools != catalog => {
                self.cache.store_catalog(&self.fingerprint, tools)
            }
            _ => self.cache.mark_catalog_used(&self.fingerprint),
        };
        self.cache.remove_old_files();
        Ok(opened)
    }

    async fn await_daemon(&self, index: &Index) -> Option<Self::Link> {
        if !self.may_attach {
            return None;
        }
        self.target(index).await_daemon().await
    }
}

impl Link for codegraph::Link {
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

    async fn call(&self, tool: &str, arguments: &Value) -> codegraph::Result<ToolResult> {
        self.call(tool, arguments).await
    }

    async fn last_words(&self) -> String {
        self.last_words().await
    }

    fn close(&self) {
        self.close();
    }
}
