//! A connection's phases, and what moves it from one to the next.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use mcp::{Tool, ToolResult};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::backoff::Backoff;
use super::route::{CodegraphRoute, Link, Route};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::notices::Notices;
use crate::transport::{Condition, Opened, Via};
use crate::work::Workers;

/// A server that we stopped may hold codegraph's writer lock until the tether's grace is over.
const PREDECESSOR_WAIT: Duration = Duration::from_millis(1500);
/// Several times a usual answer, and about when a person presses Esc.
const SUSPICIOUS_SILENCE: Duration = Duration::from_secs(3);

pub struct Connection<R: Route = CodegraphRoute> {
    index: Index,
    workers: Workers,
    notices: Arc<Notices>,
    state: Mutex<State<R>>,
}

struct State<R: Route> {
    phase: Phase<R::Link>,
    /// The route that `phase` and `listed` are about.
    route: Option<R>,
    listed: Option<Arc<[Tool]>>,
    /// Set while degraded servers keep being replaced by degraded servers.
    replacements: Option<Backoff>,
    last_server_exit: Option<CancellationToken>,
    opened: Instant,
}

/// Leaving a phase drops its guard, which cancels its work.
enum Phase<L> {
    Closed,
    Starting { outcome: Outcome<L>, after: Option<Failure>, _work: DropGuard },
    Open { link: Arc<L>, moving: Option<DropGuard>, is_used: bool },
    Failed(Failure),
}

type Outcome<L> = watch::Receiver<Option<Result<Arc<L>>>>;

#[derive(Clone)]
struct Failure {
    error: Error,
    backoff: Backoff,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Health {
    Idle,
    Starting,
    Open(Via),
    /// Stays so through further attempts, until one works.
    Failing(Error),
}

/// What closing the connection would let go of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holding {
    Nothing,
    /// Only the memory of a failed start, which a new session must not reset.
    Failure,
    Socket,
    Process,
}

impl<R: Route> Connection<R> {
    pub fn new(index: Index, workers: Workers, notices: Arc<Notices>) -> Arc<Self> {
        let state = State {
            phase: Phase::Closed,
            route: None,
            listed: None,
            replacements: None,
            last_server_exit: None,
            opened: Instant::now(),
        };
        Arc::new(Self { index, workers, notices, state: Mutex::new(state) })
    }

    /// Sends one request, once. After a failure of the link, the next request gets a new one.
    pub async fn request(
        self: &Arc<Self>,
        route: &R,
        tool: &str,
        arguments: &Value,
        deadline: &Deadline,
    ) -> Result<ToolResult> {
        let link = deadline.limit(self.link(route)).await??;
        if let Phase::Open { is_used, .. } = &mut self.state.lock().phase {
            *is_used = true;
        }
        let mut attempt = Attempt { connection: self, link: &link, unanswered_since: Some(Instant::now()) };
        let outcome = deadline.limit(link.call(tool, arguments)).await.flatten();
        attempt.unanswered_since = None;
        match outcome {
            Ok(result) => Ok(result),
            Err(error @ (crate::error::Error::Disconnected { .. } | crate::error::Error::Timeout { .. })) => {
                self.retire(&link);
                Err(error.quoting(link.last_words().await))
            }
            Err(error) => Err(error),
        }
    }

    /// Sends one request on a link that has carried no other.
    pub async fn request_alone(
        &self,
        route: &R,
        tool: &str,
        arguments: &Value,
        deadline: &Deadline,
    ) -> Result<ToolResult> {
        let request = async { route.open(&self.index).await?.link.call(tool, arguments).await };
        deadline.limit(request).await?
    }

    /// The working link, made if need be. A caller that gives up does not end the start.
    pub async fn link(self: &Arc<Self>, route: &R) -> Result<Arc<R::Link>> {
        self.retire_if_worn();
        let mut outcome = {
            let mut state = self.state.lock();
            // The settings have changed, or codegraph was upgraded.
            if state.route.as_ref() != Some(route) {
                state.phase = Phase::Closed;
                state.route = Some(route.clone());
                state.listed = None;
            }
            match &mut state.phase {
                Phase::Open { link, moving, .. } => {
                    if moving.as_ref().is_some_and(|work| work.token().is_cancelled()) {
                        *moving = self.move_to_daemon(route, link);
                    }
                    return Ok(link.clone());
                }
                Phase::Starting { outcome, .. } => outcome.clone(),
                Phase::Failed(failure) if !failure.backoff.is_over(Instant::now()) => {
                    return Err(failure.error.clone());
                }
                Phase::Failed(failure) => {
                    let after = Some(failure.clone());
                    self.start(&mut state, route, after)
                }
                Phase::Closed => self.start(&mut state, route, None),
            }
        };
        let outcome = outcome.wait_for(Option::is_some).await.ok().and_then(|outcome| outcome.clone());
        outcome.unwrap_or(Err(crate::error::Error::Disconnected { stderr: String::new() }))
    }

    fn retire_if_worn(&self) {
        let link = match &self.state.lock().phase {
            Phase::Open { link, .. } => link.clone(),
            _ => return,
        };
        match link.condition() {
            Condition::Sound => return,
            Condition::Spent => {}
            Condition::Degraded => {
                let now = Instant::now();
                let mut state = self.state.lock();
                // Beside the phase and this function, only a request under way holds the link.
                let is_busy = Arc::strong_count(&link) > 2;
                if is_busy || state.replacements.is_some_and(|backoff| !backoff.is_over(now)) {
                    return;
                }
                state.replacements = Some(Backoff::after(state.replacements, now));
            }
        }
        self.retire(&link);
    }

    fn start(self: &Arc<Self>, state: &mut State<R>, route: &R, after: Option<Failure>) -> Outcome<R::Link> {
        let (publish, outcome) = watch::channel(None);
        let cancelled = CancellationToken::new();
        let start =
            Start { connection: self.clone(), route: route.clone(), publish, cancelled: cancelled.clone() };
        let predecessor = state.last_server_exit.take();
        self.workers.detach(cancelled.clone(), start.run(predecessor));
        state.phase = Phase::Starting { outcome: outcome.clone(), after, _work: cancelled.drop_guard() };
        self.notices.changed();
        outcome
    }

    /// New calls go to the daemon once it answers. Calls under way keep the spawned server until they end.
    fn move_to_daemon(self: &Arc<Self>, route: &R, from: &R::Link) -> Option<DropGuard> {
        let Via::Spawned { version } = from.via() else { return None };
        let cancelled = CancellationToken::new();
        let connection = self.clone();
        let route = route.clone();
        // Cancelled also when the search is over, which tells the next call to look again.
        let search = cancelled.clone().drop_guard();
        self.workers.detach(cancelled.clone(), async move {
            let Some(attached) = route.await_daemon(&connection.index, version).await else { return };
            let state = &mut *connection.state.lock();
            if let Phase::Open { link, moving, .. } = &mut state.phase
                && !search.token().is_cancelled()
            {
                *link = Arc::new(attached);
                *moving = None;
                state.replacements = None;
            }
        });
        Some(cancelled.drop_guard())
    }

    /// Stops handing out `spent`. It closes when the calls that are still on it have ended.
    fn retire(&self, spent: &Arc<R::Link>) {
        let mut state = self.state.lock();
        if matches!(&state.phase, Phase::Open { link, .. } if Arc::ptr_eq(link, spent)) {
            state.phase = Phase::Closed;
        }
    }

    /// Closes the link at once, and forgets any failure.
    pub fn close(&self) {
        let left = mem::replace(&mut self.state.lock().phase, Phase::Closed);
        if let Phase::Open { link, .. } = left {
            link.close();
        }
        self.notices.changed();
    }

    /// When the last start ended.
    pub fn opened(&self) -> Instant {
        self.state.lock().opened
    }

    pub fn listed_tools(&self) -> Option<Arc<[Tool]>> {
        self.state.lock().listed.clone()
    }

    pub fn is_open_and_unused(&self) -> bool {
        matches!(self.state.lock().phase, Phase::Open { is_used: false, .. })
    }

    pub fn health(&self, route: &R) -> Health {
        let state = self.state.lock();
        match &state.phase {
            _ if state.route.as_ref() != Some(route) => Health::Idle,
            Phase::Closed => Health::Idle,
            Phase::Failed(failure) | Phase::Starting { after: Some(failure), .. } => {
                Health::Failing(failure.error.clone())
            }
            Phase::Starting { .. } => Health::Starting,
            Phase::Open { link, .. } if link.is_closed() => Health::Idle,
            Phase::Open { link, .. } => Health::Open(link.via()),
        }
    }

    pub fn holding(&self) -> Holding {
        match &self.state.lock().phase {
            Phase::Closed => Holding::Nothing,
            Phase::Failed(_) => Holding::Failure,
            Phase::Open { link, .. } if matches!(link.via(), Via::Attached { .. }) => Holding::Socket,
            Phase::Open { .. } | Phase::Starting { .. } => Holding::Process,
        }
    }
}

/// The work of the starting phase.
struct Start<R: Route> {
    connection: Arc<Connection<R>>,
    route: R,
    publish: watch::Sender<Option<Result<Arc<R::Link>>>>,
    /// Cancelled as soon as the connection leaves that phase.
    cancelled: CancellationToken,
}

impl<R: Route> Start<R> {
    async fn run(self, predecessor: Option<CancellationToken>) {
        if let Some(exit) = predecessor {
            let _ = timeout(PREDECESSOR_WAIT, exit.cancelled()).await;
        }
        let opened = self.route.open(&self.connection.index).await;
        let state = &mut *self.connection.state.lock();
        let after = match &state.phase {
            Phase::Starting { after, .. } if !self.cancelled.is_cancelled() => after,
            _ => return,
        };
        let outcome = match opened {
            Ok(Opened { link, tools }) => {
                let link = Arc::new(link);
                if let Some(tools) = tools {
                    state.listed = Some(tools.into());
                }
                state.opened = Instant::now();
                state.last_server_exit = link.server_exit();
                let moving = self.connection.move_to_daemon(&self.route, &link);
                state.phase = Phase::Open { link: link.clone(), moving, is_used: false };
                Ok(link)
            }
            Err(error) => {
                let backoff = Backoff::after(after.as_ref().map(|failure| failure.backoff), Instant::now());
                state.phase = Phase::Failed(Failure { error: error.clone(), backoff });
                Err(error)
            }
        };
        self.publish.send_replace(Some(outcome));
    }
}

impl<R: Route> Drop for Start<R> {
    fn drop(&mut self) {
        let mut state = self.connection.state.lock();
        // Only a panic ends the work while the connection is still in its phase.
        if !self.cancelled.is_cancelled() {
            state.phase = Phase::Closed;
            self.publish.send_replace(Some(Err(Error::Bug)));
        }
        self.connection.notices.changed();
    }
}

/// Retires the link if the user gives up on it, so that a hung server does not take the next call too.
struct Attempt<'a, R: Route> {
    connection: &'a Connection<R>,
    link: &'a Arc<R::Link>,
    unanswered_since: Option<Instant>,
}

impl<R: Route> Drop for Attempt<'_, R> {
    fn drop(&mut self) {
        if self.unanswered_since.is_some_and(|asked| asked.elapsed() > SUSPICIOUS_SILENCE) {
            self.connection.retire(self.link);
        }
    }
}
