//! Sessions on an engine of the test's own, with no process: the daemon is a socket of the test's.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use codegraph::tools::EXPLORE;
use serde_json::json;
use testing::Scratch;
use testing::daemon::serve_one_client;
use text::answer::Answer;
use tokio::runtime::Handle;
use tokio::sync::OwnedMutexGuard;

use super::watch::Snapshots;
use super::*;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::rivals::ForeignTool;
use crate::settings::Moment;

fn session_on(engine: &Arc<Engine>, scratch: &Scratch) -> Arc<Session> {
    scratch.write("agent/codegraph.json", r#"{ "command": "/bin/sh", "waitForEdits": false }"#);
    let host = Host {
        agent_dir: scratch.path.join("agent"),
        tether: scratch.write("tether", ""),
        package: None,
        environment: Default::default(),
    };
    Session::new(engine.clone(), host)
}

fn session(scratch: &Scratch) -> Arc<Session> {
    session_on(&Engine::new(&Handle::current()), scratch)
}

async fn enter(session: &Arc<Session>, folder: &Path) {
    session.refresh(folder.into(), Vec::new(), Some(Moment::Prompt)).await.unwrap();
}

fn ask(session: &Arc<Session>, query: &str) -> impl Future<Output = Result<Answer>> + use<> {
    session.call(query.into(), EXPLORE.into(), json!({ "query": query }), |_| ())
}

/// Whether it has a tool, guidance and a footer.
fn shows(session: &Session) -> [bool; 3] {
    [!session.tools().is_empty(), session.guidance(&[EXPLORE.into()]).is_some(), session.footer().is_some()]
}

#[tokio::test]
async fn tools_guidance_and_footer_come_and_go_together() {
    let scratch = Scratch::new();
    let session = session(&scratch);
    let root = scratch.project("p");
    assert_eq!(shows(&session), [false; 3]);
    enter(&session, &root).await;
    assert_eq!(shows(&session), [true; 3]);
    fs::remove_dir_all(root.join(".codegraph")).unwrap();
    enter(&session, &root).await;
    assert_eq!(shows(&session), [false; 3]);
}

#[tokio::test]
async fn a_tool_name_that_is_taken_is_left_alone_and_the_user_is_told_once() {
    let scratch = Scratch::new();
    let session = session(&scratch);
    for _ in 0..2 {
        let rival = ForeignTool { name: EXPLORE.into(), source: "rival.ts".into() };
        session.refresh(scratch.project("p"), vec![rival], None).await.unwrap();
    }
    assert!(session.tools().is_empty());
    assert_eq!(session.engine.notices.take().len(), 1);
}

#[tokio::test]
async fn answers_follow_the_session_from_project_to_project() {
    let scratch = Scratch::new();
    let session = session(&scratch);
    for name in ["a", "b"] {
        let root = scratch.project(name);
        serve_one_client(&root);
        enter(&session, &root).await;
        let answer = ask(&session, name).await.unwrap();
        assert_eq!((answer.text.as_str(), Path::new(&answer.details.root)), (name, root.as_path()));
    }
}

#[tokio::test]
async fn sessions_share_one_connection_until_the_last_of_them_quits() {
    let scratch = Scratch::new();
    let root = scratch.project("p");
    let daemon = serve_one_client(&root);
    let engine = Engine::new(&Handle::current());
    let sessions = [session_on(&engine, &scratch), session_on(&engine, &scratch)];
    for session in &sessions {
        enter(session, &root).await;
        ask(session, "first").await.unwrap();
    }
    sessions[0].quit();
    assert_eq!(ask(&sessions[0], "late").await.unwrap_err(), Error::Cancelled);
    ask(&sessions[1], "second").await.unwrap();
    sessions[1].quit();
    daemon.await.unwrap();
}

#[tokio::test]
async fn cancelling_ends_one_call_and_closing_ends_all() {
    let scratch = Scratch::new();
    let root = scratch.project("p");
    serve_one_client(&root);
    let session = session(&scratch);
    enter(&session, &root).await;
    let hung = ask(&session, "hang");
    let other = ask(&session, "other");
    session.cancel("hang");
    assert_eq!(hung.await.unwrap_err(), Error::Cancelled);
    assert!(other.await.is_ok());
    let hung = ask(&session, "hang");
    session.close();
    assert_eq!(hung.await.unwrap_err(), Error::Cancelled);
    assert!(session.calls.lock().is_empty());
}

fn declare(scratch: &Scratch, name: &str) {
    scratch.write("p/csv.ts", format!("export function {name}() {{}}\n"));
}

/// In a project where `row.ts` calls `parse`, after `count` steps that waited in vain for a look at the disk.
async fn after_slow_steps(scratch: &Scratch, count: usize) -> (Arc<Session>, OwnedMutexGuard<Snapshots>) {
    let (session, root) = (session(scratch), scratch.project("p"));
    declare(scratch, "parse");
    scratch.write("p/row.ts", "import * as csv from './csv';\ncsv.parse();\n");
    enter(&session, &root).await;
    let slow_look = session.snapshots.clone().lock_owned().await;
    for _ in 0..count {
        assert!(session.engine.notices.take().is_empty());
        drop(session.before_tool("bash", None, None));
        tokio::time::pause();
        let (note, ()) =
            tokio::join!(biased; session.after_step(), tokio::time::advance(Duration::from_secs(11)));
        tokio::time::resume();
        assert!(note.unwrap().is_none());
    }
    (session, slow_look)
}

async fn tells_of_the_caller(session: &Arc<Session>) -> bool {
    session.after_step().await.unwrap().is_some_and(|note| note.text.contains("row.ts:2"))
}

#[tokio::test]
async fn a_check_that_is_late_does_not_swallow_the_next_steps_changes() {
    let scratch = Scratch::new();
    let (session, slow_look) = after_slow_steps(&scratch, 2).await;
    let looked = session.before_tool("bash", None, None);
    drop(slow_look);
    looked.await.unwrap();
    declare(&scratch, "split");
    assert!(tells_of_the_caller(&session).await);
}

#[tokio::test]
async fn after_three_slow_steps_only_edits_get_a_note_and_the_user_is_told() {
    let scratch = Scratch::new();
    let (session, slow_look) = after_slow_steps(&scratch, 3).await;
    assert!(session.engine.notices.take()[0].text.contains("too long to list"));
    drop(slow_look);
    for (tool, is_told) in [("bash", false), ("edit", true)] {
        declare(&scratch, "parse");
        session.before_tool(tool, Some("csv.ts".into()), None).await.unwrap();
        declare(&scratch, "split");
        assert_eq!(tells_of_the_caller(&session).await, is_told, "{tool}");
    }
}
