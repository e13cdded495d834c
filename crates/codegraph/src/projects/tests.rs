//! The registry's timers, on a paused clock.

use std::sync::Arc;
use std::time::Duration;

use system::Environment;
use testing::Scratch;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::*;
use crate::cache::Cache;
use crate::connection::{CodegraphRoute, Connection, Holding};
use crate::index::Index;
use crate::launcher::{Invocation, Launcher};
use crate::work::Workers;

/// A session's lease on an attached project, and a task that ends when we hang up.
async fn attached(scratch: &Scratch) -> (Arc<Projects>, Lease, JoinHandle<()>) {
    let root = scratch.project("p");
    let daemon = testing::daemon::serve_one_client(&root);
    let invocation = Invocation { command: Some("/bin/sh"), ..Invocation::default() };
    let launcher = Launcher::find(invocation, &Environment::default(), &scratch.write("tether", "")).unwrap();
    let route = CodegraphRoute::new(launcher, true, Cache::in_agent_dir(&scratch.path));
    let projects = Projects::new(Workers(Handle::current()), Arc::default());
    let session =
        projects.acquire_lease(&projects.open(Index::at(&root, &Environment::default())), Purpose::Session);
    projects.acquire_lease(&session, Purpose::Call).connection.link(&route).await.unwrap();
    tokio::time::pause();
    (projects, session, daemon)
}

async fn is_open_after(connection: &Connection, seconds: u64) -> bool {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
    connection.holding() == Holding::Socket
}

#[tokio::test]
async fn a_session_that_never_says_goodbye_is_released_after_ten_idle_minutes() {
    let scratch = Scratch::new();
    let (projects, session, daemon) = attached(&scratch).await;
    assert!(is_open_after(&session.connection, 590).await);
    drop(projects.acquire_lease(&session, Purpose::Call));
    assert!(is_open_after(&session.connection, 599).await);
    assert!(!is_open_after(&session.connection, 2).await);
    daemon.await.unwrap();
}

#[tokio::test]
async fn an_attached_connection_outlasts_its_session_by_a_minute() {
    let scratch = Scratch::new();
    let (projects, session, daemon) = attached(&scratch).await;
    let connection = session.connection.clone();
    drop(session);
    assert!(is_open_after(&connection, 59).await);
    assert!(!is_open_after(&connection, 2).await);
    assert!(projects.all().is_empty());
    daemon.await.unwrap();
}

#[tokio::test]
async fn quitting_closes_a_connection_unless_another_session_has_it() {
    let scratch = Scratch::new();
    let (projects, first, _daemon) = attached(&scratch).await;
    let connection = first.connection.clone();
    let second = projects.acquire_lease(&first, Purpose::Session);
    for (session, stays) in [(first, true), (second, false)] {
        drop(session);
        projects.end_lingering();
        assert_eq!(connection.holding() == Holding::Socket, stays);
    }
}
