//! Chooses between attaching and spawning.

use std::time::Duration;

use log::info;
use mcp::Tool;
use tokio::time::{Instant, sleep, timeout};

use super::handshake::{Refusal, START_DEADLINE};
use super::link::{FarEnd, Link};
use super::{daemon, spawned};
use crate::error::Result;
use crate::index::{Holder, Index, Lock};
use crate::launcher::Launcher;
use crate::tools;
use crate::version::Version;

/// How long to wait for a daemon that is starting, leaving or not yet reaped. A server spawned
/// meanwhile could get no daemon, and would take six seconds to give up on one.
const HANDOVER_WAIT: Duration = Duration::from_secs(2);
/// codegraph's own server gives up on the daemon that it started after six seconds.
const DAEMON_WAIT: Duration = Duration::from_secs(10);
/// Looking for the socket is two `stat` calls.
const DAEMON_POLL: Duration = Duration::from_millis(25);

/// Everything needed to reach one project's server.
pub struct Target<'a> {
    pub index: &'a Index,
    pub launcher: &'a Launcher,
    pub may_attach: bool,
    /// The launcher's, if it is known. Like codegraph itself, we refuse a daemon of another version.
    pub version: Option<Version>,
}

pub struct Opened<L = Link> {
    pub link: L,
    /// The server's tools, if it was asked for them.
    pub tools: Option<Vec<Tool>>,
}

impl Target<'_> {
    /// For a caller that knows this codegraph's tools. The daemon is not asked for them.
    pub async fn open(&self) -> Result<Opened> {
        match self.attach_if(self.may_attach).await {
            Some((peer, daemon)) => Ok(Opened { link: self.attached(peer, daemon), tools: None }),
            None => self.spawn().await,
        }
    }

    pub async fn open_and_list_tools(&self) -> Result<Opened> {
        // The daemon lists the tools that its starter chose, so only a server of ours can list a choice of ours.
        let may_attach = self.may_attach && self.launcher.lists_default_tools();
        let Some((peer, daemon)) = self.attach_if(may_attach).await else { return self.spawn().await };
        let tools = match timeout(START_DEADLINE, peer.list_tools()).await {
            Ok(Ok(listed)) => Some(tools::declarable(listed)).filter(|tools| !tools.is_empty()),
            _ => None,
        };
        Ok(Opened { link: self.attached(peer, daemon), tools })
    }

    /// Attaches to the daemon that a spawned server is starting, if one appears.
    pub async fn await_daemon(&self) -> Option<Link> {
        let give_up = Instant::now() + DAEMON_WAIT;
        loop {
            match self.attach().await {
                Ok((peer, daemon)) => return Some(self.attached(peer, daemon)),
                Err(Refusal::NoDaemon(_)) if Instant::now() < give_up => sleep(DAEMON_POLL).await,
                Err(refusal) => return self.refused(&refusal),
            }
        }
    }

    /// Tries once, and hangs up again.
    pub async fn why_not_attachable(&self) -> Option<String> {
        self.attach().await.err().map(|refusal| refusal.to_string())
    }

    /// Also without attaching, it waits for a daemon that is on its way out.
    async fn attach_if(&self, may_attach: bool) -> Option<(mcp::Peer, daemon::Daemon)> {
        let give_up = Instant::now() + HANDOVER_WAIT;
        loop {
            let holder = self.index.holder(Lock::Daemon);
            let refusal = match holder {
                Some(Holder::Stopped) => Refusal::Unfamiliar("the daemon is suspended".into()),
                Some(Holder::Dying) if !may_attach => Refusal::NoDaemon("the daemon is leaving"),
                _ if !may_attach => {
                    Refusal::Unfamiliar("the settings or the environment ask for a server of ours".into())
                }
                _ => match self.attach().await {
                    Ok(attached) => return Some(attached),
                    Err(refusal) => refusal,
                },
            };
            let is_changing_hands = holder.is_some() && matches!(refusal, Refusal::NoDaemon(_));
            if !is_changing_hands || Instant::now() >= give_up {
                return self.refused(&refusal);
            }
            sleep(DAEMON_POLL).await;
        }
    }

    async fn attach(&self) -> std::result::Result<(mcp::Peer, daemon::Daemon), Refusal> {
        let is_other = |theirs: &Version| self.version.as_ref().is_some_and(|ours| ours != theirs);
        // After an upgrade the old daemon is about to leave, and connecting would keep it.
        if self.index.daemon_version().is_some_and(|recorded| is_other(&recorded))
            && self.index.holder(Lock::Daemon).is_some()
        {
            return Err(Refusal::NoDaemon("the daemon is of another version"));
        }
        let (peer, daemon) = daemon::attach(self.index, &self.launcher.environment).await?;
        if is_other(&daemon.version) {
            return Err(Refusal::Unfamiliar(format!("the daemon is of another version, {}", daemon.version)));
        }
        Ok((peer, daemon))
    }

    fn attached(&self, peer: mcp::Peer, daemon: daemon::Daemon) -> Link {
        info!(
            "{}: attached to the daemon (pid {}, {})",
            self.index.root.display(),
            daemon.pid,
            daemon.version
        );
        Link::new(peer, FarEnd::Daemon(daemon), self.index)
    }

    fn refused<T>(&self, refusal: &Refusal) -> Option<T> {
        info!("{}: not attached: {refusal}", self.index.root.display());
        None
    }

    async fn spawn(&self) -> Result<Opened> {
        let began = Instant::now();
        info!("{}: starting {}", self.index.root.display(), self.launcher.executable.display());
        let (peer, server, tools) = spawned::start(self.index, self.launcher).await?;
        info!("{}: started in {} ms", self.index.root.display(), began.elapsed().as_millis());
        Ok(Opened { link: Link::new(peer, FarEnd::Spawned(server), self.index), tools: Some(tools) })
    }
}
