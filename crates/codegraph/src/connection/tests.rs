//! A connection's phases, on a route that the test plays by hand.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mcp::ToolResult;
use parking_lot::Mutex;
use serde_json::Value;
use system::Environment;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::route::{Link, Route};
use super::*;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::transport::{Condition, Opened, Via};
use crate::version::Version;
use crate::work::Workers;

const SPAWNED: Via = Via::Spawned { version: None };

fn attached() -> Via {
    Via::Attached { pid: 7, version: Version("1.6.1".into()) }
}

/// Answers with the tool's name, except that `hang` never answers and `die` breaks the link.
struct FakeLink {
    via: Via,
    condition: Mutex<Condition>,
    is_closed: AtomicBool,
}

impl FakeLink {
    fn new(via: Via) -> Self {
        Self { via, condition: Mutex::new(Condition::Sound), is_closed: false.into() }
    }
}

impl Link for FakeLink {
    fn via(&self) -> Via {
        self.via.clone()
    }

    fn server_exit(&self) -> Option<CancellationToken> {
        None
    }

    fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }

    fn condition(&self) -> Condition {
        *self.condition.lock()
    }

    async fn call(&self, tool: &str, _: &Value) -> crate::error::Result<ToolResult> {
        match tool {
            "hang" => std::future::pending().await,
            "die" => Err(crate::error::Error::Disconnected { stderr: String::new() }),
            _ => Ok(ToolResult { text: tool.into(), is_error: false }),
        }
    }

    async fn last_words(&self) -> String {
        "last words".into()
    }

    fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }
}

/// The test's end of one start. Dropping it makes the start panic.
type Starting = oneshot::Sender<crate::error::Result<Via>>;

#[derive(Clone)]
struct FakeRoute {
    name: &'static str,
    starts: mpsc::UnboundedSender<Starting>,
    daemon_is_up: CancellationToken,
}

impl PartialEq for FakeRoute {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Route for FakeRoute {
    type Link = FakeLink;

    async fn open(&self, _: &Index) -> crate::error::Result<Opened<FakeLink>> {
        let (starting, outcome) = oneshot::channel();
        self.starts.send(starting).unwrap();
        Ok(Opened { link: FakeLink::new(outcome.await.expect("a panic on purpose")?), tools: None })
    }

    async fn await_daemon(&self, _: &Index, _: Option<Version>) -> Option<FakeLink> {
        self.daemon_is_up.cancelled().await;
        Some(FakeLink::new(attached()))
    }
}

struct Rig {
    connection: Arc<Connection<FakeRoute>>,
    route: FakeRoute,
    starts: mpsc::UnboundedReceiver<Starting>,
}

impl Rig {
    fn new() -> Self {
        let (sender, starts) = mpsc::unbounded_channel();
        let index = Index::at(Path::new("/project"), &Environment::default());
        Self {
            connection: Connection::new(index, Workers(Handle::current()), Arc::default()),
            route: FakeRoute { name: "first", starts: sender, daemon_is_up: CancellationToken::new() },
            starts,
        }
    }

    fn request_within(&self, tool: &'static str, limit: Duration) -> JoinHandle<Result<ToolResult>> {
        let (connection, route) = (self.connection.clone(), self.route.clone());
        tokio::spawn(
            async move { connection.request(&route, tool, &Value::Null, &Deadline::after(limit)).await },
        )
    }

    fn request(&self, tool: &'static str) -> JoinHandle<Result<ToolResult>> {
        self.request_within(tool, Duration::from_secs(60))
    }

    async fn next_start(&mut self) -> Starting {
        tokio::time::timeout(Duration::from_secs(30), self.starts.recv())
            .await
            .expect("no start began")
            .unwrap()
    }

    /// A request that must cause a start, which ends as `outcome`.
    async fn start(&mut self, outcome: crate::error::Result<Via>) -> Result<Via> {
        let request = self.request("ask");
        self.next_start().await.send(outcome).unwrap();
        request.await.unwrap()?;
        Ok(self.connection.link(&self.route).await?.via())
    }

    fn health(&self) -> Health {
        self.connection.health(&self.route)
    }

    async fn wear(&self, condition: Condition) {
        *self.connection.link(&self.route).await.unwrap().condition.lock() = condition;
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.connection.close();
    }
}

async fn skip(seconds: u64) {
    tokio::time::pause();
    // In one leap, it would pass for a suspension.
    for _ in 0..seconds * 10 {
        tokio::time::advance(Duration::from_millis(100)).await;
    }
    tokio::time::resume();
}

#[tokio::test]
async fn requests_share_one_start_which_outlives_a_caller_that_gives_up() {
    let mut rig = Rig::new();
    let impatient = rig.request("ask");
    let starting = rig.next_start().await;
    let others = [rig.request("a"), rig.request("b")];
    impatient.abort();
    assert_eq!((rig.health(), rig.connection.holding()), (Health::Starting, Holding::Process));
    starting.send(Ok(attached())).unwrap();
    for (request, text) in others.into_iter().zip(["a", "b"]) {
        assert_eq!(request.await.unwrap().unwrap().text, text);
    }
    assert_eq!((rig.health(), rig.connection.holding()), (Health::Open(attached()), Holding::Socket));
    assert!(rig.starts.is_empty());
}

#[tokio::test]
async fn a_failed_start_is_not_tried_again_until_its_pause_is_over() {
    let mut rig = Rig::new();
    let failure = rig.start(Err(crate::error::Error::NotInstalled)).await.unwrap_err();
    tokio::time::pause();
    assert_eq!(rig.request("ask").await.unwrap().unwrap_err(), failure);
    tokio::time::resume();
    skip(2).await;
    let request = rig.request("ask");
    let starting = rig.next_start().await;
    assert_eq!(rig.health(), Health::Failing(failure));
    starting.send(Ok(attached())).unwrap();
    assert!(request.await.unwrap().is_ok());
}

#[tokio::test]
async fn a_panic_in_the_start_costs_one_call() {
    let mut rig = Rig::new();
    let request = rig.request("ask");
    drop(rig.next_start().await);
    assert_eq!(request.await.unwrap().unwrap_err(), Error::Bug);
    assert_eq!(rig.start(Ok(attached())).await, Ok(attached()));
}

#[tokio::test]
async fn closing_ends_a_start() {
    let mut rig = Rig::new();
    let request = rig.request("ask");
    let mut starting = rig.next_start().await;
    rig.connection.close();
    starting.closed().await;
    assert!(request.await.unwrap().is_err());
    assert_eq!(rig.connection.holding(), Holding::Nothing);
}

#[tokio::test]
async fn a_spawned_server_gives_way_to_the_daemon_when_its_last_call_has_ended() {
    let mut rig = Rig::new();
    rig.start(Ok(SPAWNED)).await.unwrap();
    let in_use = rig.connection.link(&rig.route).await.unwrap();
    rig.route.daemon_is_up.cancel();
    while rig.health() != Health::Open(attached()) {
        tokio::task::yield_now().await;
    }
    assert_eq!(rig.connection.link(&rig.route).await.unwrap().via(), attached());
    assert!(!in_use.is_closed());
}

#[tokio::test]
async fn the_deadline_covers_the_start_and_the_request_together() {
    let mut rig = Rig::new();
    let request = rig.request_within("hang", Duration::from_secs(60));
    let starting = rig.next_start().await;
    skip(40).await;
    starting.send(Ok(attached())).unwrap();
    while rig.connection.is_open_and_unused() || rig.health() == Health::Starting {
        tokio::task::yield_now().await;
    }
    skip(21).await;
    let error = tokio::time::timeout(Duration::from_secs(10), request).await.unwrap().unwrap().unwrap_err();
    assert!(error.to_string().contains("within 60 s"), "{error}");
    assert_eq!(rig.health(), Health::Idle);
}

#[tokio::test]
async fn a_link_that_breaks_or_is_spent_is_replaced() {
    let mut rig = Rig::new();
    rig.start(Ok(attached())).await.unwrap();
    assert!(rig.request("die").await.unwrap().unwrap_err().to_string().ends_with("last words"));
    rig.start(Ok(attached())).await.unwrap();
    rig.wear(Condition::Spent).await;
    assert_eq!(rig.start(Ok(SPAWNED)).await, Ok(SPAWNED));
}

#[tokio::test]
async fn a_degraded_server_is_not_replaced_twice_in_a_row() {
    let mut rig = Rig::new();
    rig.start(Ok(SPAWNED)).await.unwrap();
    // The start's thread lets go of the link a moment after the caller has it.
    while Arc::strong_count(&rig.connection.link(&rig.route).await.unwrap()) > 2 {}
    rig.wear(Condition::Degraded).await;
    tokio::time::pause();
    rig.start(Ok(SPAWNED)).await.unwrap();
    rig.wear(Condition::Degraded).await;
    tokio::select! {
        reply = rig.request("ask") => assert!(reply.unwrap().is_ok()),
        _ = rig.starts.recv() => panic!("it was replaced again"),
    }
}

#[tokio::test]
async fn another_route_gets_another_link() {
    let mut rig = Rig::new();
    rig.start(Ok(attached())).await.unwrap();
    rig.route.name = "upgraded";
    assert_eq!(rig.health(), Health::Idle);
    assert_eq!(rig.start(Ok(SPAWNED)).await, Ok(SPAWNED));
}
