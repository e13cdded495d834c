//! The pool's timers, on a paused clock, against a socket that greets like the daemon.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixListener;
use tokio::task::JoinHandle;

use super::*;
use crate::catalog::{Catalog, built_in};
use crate::environment::Environment;
use crate::launcher::Launcher;
use crate::project::Index;
use crate::settings::Settings;
use crate::testing::Scratch;

/// A session's lease on an attached client, and a task that ends when the client hangs up.
async fn attached(scratch: &Scratch) -> (Arc<Pool>, Lease, JoinHandle<()>) {
    let index = Index::at(&scratch.project("p"), &Environment::default());
    let socket = index.folder.join("daemon.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    let daemon = tokio::spawn(async move {
        let (input, mut output) = listener.accept().await.unwrap().0.into_split();
        let hello = json!({ "codegraph": "1", "pid": 1, "socketPath": socket, "protocol": 1 });
        output.write_all(format!("{hello}\n").as_bytes()).await.unwrap();
        let mut lines = BufReader::new(input).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            let reply = json!({ "id": serde_json::from_str::<Value>(&line).unwrap()["id"], "result": {} });
            let _ = output.write_all(format!("{reply}\n").as_bytes()).await;
        }
    });
    let settings = Settings { command: Some("/bin/sh".into()), ..Settings::default() };
    let launcher = Launcher::find(&settings, &Environment::default(), &scratch.write("tether", "")).unwrap();
    let catalog = Catalog::of(&launcher.identity, &scratch.path);
    catalog.store(&built_in()).unwrap();
    let (pool, target) =
        (Pool::new(&Handle::current()), Target { index, launcher, catalog, may_attach: true });
    let session = pool.lease(&target, Purpose::Session);
    pool.lease(&target, Purpose::Call).link().await.unwrap();
    tokio::time::pause();
    (pool, session, daemon)
}

async fn is_open_after(client: &Client, seconds: u64) -> bool {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
    client.health() != Health::Idle
}

#[tokio::test]
async fn a_session_that_never_says_goodbye_is_released_after_ten_idle_minutes() {
    let scratch = Scratch::new();
    let (pool, session, daemon) = attached(&scratch).await;
    assert!(is_open_after(&session, 590).await);
    drop(pool.lease(&session.target, Purpose::Call));
    assert!(is_open_after(&session, 599).await);
    assert!(!is_open_after(&session, 2).await);
    daemon.await.unwrap();
}

#[tokio::test]
async fn an_attached_client_outlasts_its_session_by_a_minute() {
    let scratch = Scratch::new();
    let (pool, session, daemon) = attached(&scratch).await;
    let client = Arc::clone(&session);
    drop(session);
    assert!(is_open_after(&client, 59).await);
    assert!(!is_open_after(&client, 2).await);
    assert!(pool.clients.is_empty());
    daemon.await.unwrap();
}

#[tokio::test]
async fn quitting_closes_a_client_unless_another_session_has_it() {
    let scratch = Scratch::new();
    let (pool, first, _daemon) = attached(&scratch).await;
    let (client, second) = (Arc::clone(&first), pool.lease(&first.target, Purpose::Session));
    for (session, stays) in [(first, true), (second, false)] {
        drop(session);
        pool.end_lingering();
        assert_eq!(client.health() != Health::Idle, stays);
    }
}
