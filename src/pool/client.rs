//! One project's connection: one start at a time, the move to the daemon, and recovery.

use std::mem;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::backoff::Backoff;
use super::retention::{Holding, Standing, Usage};
use crate::error::{Error, Result};
use crate::freshness::Restless;
use crate::mcp::{Tool, ToolResult};
use crate::notices;
use crate::runtime::Locked;
use crate::transport::{Link, Target, Via};

/// A server that we stopped may hold codegraph's writer lock until the tether's grace is over.
const PREDECESSOR_WAIT: Duration = Duration::from_millis(1500);
/// Several times a usual answer, and about when a person presses Esc.
const SUSPICIOUS_SILENCE: Duration = Duration::from_secs(3);

pub struct Client {
    pub target: Target,
    pub restless: Mutex<Restless>,
    state: Mutex<State>,
}

struct State {
    phase: Phase,
    usage: Usage,
    listed: Option<Vec<Tool>>,
    /// Set while degraded servers keep being replaced by degraded servers.
    replacements: Option<Backoff>,
    last_server_exited: Option<CancellationToken>,
}

/// Leaving a phase drops its task, which ends it.
enum Phase {
    Closed,
    Failed(Failure),
    Starting { outcome: Outcome, after: Option<Failure>, _task: AbortOnDropHandle<()> },
    Open { link: Arc<Link>, moving: Option<AbortOnDropHandle<()>>, is_used: bool },
}

type Outcome = watch::Receiver<Option<Result<Arc<Link>>>>;

#[derive(Clone)]
struct Failure {
    error: Error,
    backoff: Backoff,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Health {
    Idle,
    Starting,
    Attached {
        pid: u32,
        version: String,
    },
    Spawned {
        is_unsynced: bool,
    },
    /// Stays so through further attempts, until one works.
    Failing(Error),
}

impl Client {
    pub(super) fn new(target: Target) -> Arc<Self> {
        let usage = Usage::new(Instant::now());
        let state =
            State { phase: Phase::Closed, usage, listed: None, replacements: None, last_server_exited: None };
        Arc::new(Self { target, restless: Mutex::default(), state: Mutex::new(state) })
    }

    pub async fn call(
        self: &Arc<Self>,
        tool: &str,
        arguments: &Value,
        limit: Duration,
        mut may_repeat: bool,
    ) -> Result<ToolResult> {
        loop {
            let link = self.link().await?;
            if let Phase::Open { is_used, .. } = &mut self.state.locked().phase {
                *is_used = true;
            }
            let mut attempt = Attempt { client: self, link: &link, unanswered_since: Some(Instant::now()) };
            let outcome = link.call(tool, arguments, limit).await;
            attempt.unanswered_since = None;
            match outcome {
                Err(Error::Disconnected { .. }) if mem::take(&mut may_repeat) => self.retire(&link),
                Err(error @ (Error::Disconnected { .. } | Error::Timeout { .. })) => {
                    self.retire(&link);
                    return Err(error);
                }
                outcome => return outcome,
            }
        }
    }

    /// The working link, made if need be. A caller that gives up does not end the start.
    pub async fn link(self: &Arc<Self>) -> Result<Arc<Link>> {
        let mut outcome = {
            let mut state = self.state.locked();
            self.drop_if_spent(&mut state);
            match &mut state.phase {
                Phase::Open { link, moving, .. } => {
                    if moving.as_ref().is_some_and(AbortOnDropHandle::is_finished) {
                        *moving = self.move_to_daemon(link);
                    }
                    return Ok(link.clone());
                }
                Phase::Starting { outcome, .. } => outcome.clone(),
                Phase::Failed(failure) if !failure.backoff.is_over(Instant::now()) => {
                    return Err(failure.error.clone());
                }
                Phase::Failed(failure) => {
                    let after = Some(failure.clone());
                    self.start(&mut state, after)
                }
                Phase::Closed => self.start(&mut state, None),
            }
        };
        let outcome = outcome.wait_for(Option::is_some).await.ok().and_then(|outcome| outcome.clone());
        outcome.unwrap_or(Err(Error::Disconnected { stderr: String::new() }))
    }

    fn drop_if_spent(&self, state: &mut State) {
        let Phase::Open { link, .. } = &state.phase else { return };
        let (index, now) = (&self.target.index, Instant::now());
        if !link.serves(index) {
            state.phase = Phase::Closed;
        } else if state.usage.calls <= 1
            && state.replacements.is_none_or(|backoff| backoff.is_over(now))
            && link.server().is_some_and(|server| server.is_worth_replacing(index))
        {
            state.replacements = Some(Backoff::after(state.replacements, now));
            state.phase = Phase::Closed;
        }
    }

    fn start(self: &Arc<Self>, state: &mut State, after: Option<Failure>) -> Outcome {
        let (publish, outcome) = watch::channel(None);
        let (client, predecessor) = (self.clone(), state.last_server_exited.take());
        let backoff = after.as_ref().map(|failure| failure.backoff);
        let task = tokio::spawn(async move {
            notices::changed();
            if let Some(exited) = predecessor {
                let _ = timeout(PREDECESSOR_WAIT, exited.cancelled()).await;
            }
            let opened = client.target.open().await;
            let mut state = client.state.locked();
            // Closed meanwhile: an abort takes effect only at the next await.
            if !matches!(&state.phase, Phase::Starting { outcome, .. } if outcome.same_channel(&publish.subscribe()))
            {
                return;
            }
            publish.send_replace(Some(match opened {
                Ok((link, listed)) => {
                    let link = Arc::new(link);
                    state.listed = listed.or(state.listed.take());
                    state.last_server_exited = link.server().map(|server| server.process.exited.clone());
                    let moving = client.move_to_daemon(&link);
                    state.phase = Phase::Open { link: link.clone(), moving, is_used: false };
                    Ok(link)
                }
                Err(error) => {
                    let backoff = Backoff::after(backoff, Instant::now());
                    state.phase = Phase::Failed(Failure { error: error.clone(), backoff });
                    Err(error)
                }
            }));
            notices::changed();
        });
        state.phase =
            Phase::Starting { outcome: outcome.clone(), after, _task: AbortOnDropHandle::new(task) };
        outcome
    }

    /// New calls go to the daemon once it answers. Calls under way keep the spawned server until they end.
    fn move_to_daemon(self: &Arc<Self>, from: &Arc<Link>) -> Option<AbortOnDropHandle<()>> {
        from.server().filter(|_| self.target.may_attach)?;
        let (client, from) = (self.clone(), Arc::downgrade(from));
        Some(AbortOnDropHandle::new(tokio::spawn(async move {
            let Some(attached) = client.target.await_daemon().await else { return };
            let state = &mut *client.state.locked();
            if let Phase::Open { link, moving, .. } = &mut state.phase
                && Arc::as_ptr(link) == from.as_ptr()
            {
                (*link, *moving, state.replacements) = (Arc::new(attached), None, None);
            }
        })))
    }

    /// Stops handing out `spent`. It closes when the calls that are still on it have ended.
    fn retire(&self, spent: &Arc<Link>) {
        let mut state = self.state.locked();
        if matches!(&state.phase, Phase::Open { link, .. } if Arc::ptr_eq(link, spent)) {
            state.phase = Phase::Closed;
        }
    }

    /// Closes the link at once, and forgets any failure.
    pub fn close(&self) {
        self.state.locked().close();
    }

    pub(super) fn close_if_still(&self, standing: &Standing) {
        let mut state = self.state.locked();
        if state.standing() == *standing {
            state.close();
        }
    }

    pub(super) fn standing(&self) -> Standing {
        self.state.locked().standing()
    }

    pub(super) fn usage(&self, change: impl FnOnce(&mut Usage)) {
        change(&mut self.state.locked().usage);
    }

    pub fn listed_tools(&self) -> Option<Vec<Tool>> {
        self.state.locked().listed.clone()
    }

    pub fn is_open_and_unused(&self) -> bool {
        matches!(self.state.locked().phase, Phase::Open { is_used: false, .. })
    }

    pub fn health(&self) -> Health {
        match &self.state.locked().phase {
            Phase::Closed => Health::Idle,
            Phase::Failed(failure) | Phase::Starting { after: Some(failure), .. } => {
                Health::Failing(failure.error.clone())
            }
            Phase::Starting { .. } => Health::Starting,
            Phase::Open { link, .. } if link.is_closed() => Health::Idle,
            Phase::Open { link, .. } => match &link.via {
                Via::Attached { pid, version } => Health::Attached { pid: *pid, version: version.clone() },
                Via::Spawned(server) => Health::Spawned { is_unsynced: server.is_unsynced() },
            },
        }
    }
}

/// Retires the link if the user gives up on it, so that a hung server does not take the next call too.
struct Attempt<'a> {
    client: &'a Client,
    link: &'a Arc<Link>,
    unanswered_since: Option<Instant>,
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        if self.unanswered_since.is_some_and(|asked| asked.elapsed() > SUSPICIOUS_SILENCE) {
            self.client.retire(self.link);
        }
    }
}

impl State {
    fn close(&mut self) {
        if let Phase::Open { link, .. } = mem::replace(&mut self.phase, Phase::Closed) {
            link.close();
        }
        notices::changed();
    }

    fn standing(&self) -> Standing {
        let holding = match &self.phase {
            Phase::Closed => Holding::Nothing,
            Phase::Failed(_) => Holding::Failure,
            Phase::Open { link, .. } if link.server().is_none() => Holding::Socket,
            Phase::Open { .. } | Phase::Starting { .. } => Holding::Process,
        };
        Standing { usage: self.usage, holding }
    }
}
