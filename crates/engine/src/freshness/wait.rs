//! One call's requests, and its waiting between them.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use codegraph::prose::notes::{self, Lag};
use codegraph::{Index, Lock, Stamp};
use mcp::ToolResult;
use parking_lot::Mutex;
use serde_json::{Value, json};
use text::{list_at_most, one_line};
use tokio::time::{Instant, sleep};

use super::recent::{self, Activity, SAME_MOMENT, age};
use super::restless::{Restless, Sighting, Strikes};
use crate::connection::{CodegraphRoute, Connection, Deadline, Reply};
use crate::error::{Error, Result};

/// After this, a warning serves the model better than more waiting.
const MAX_WAIT: Duration = Duration::from_secs(5);
/// Looking at the index is two `stat` calls.
const POLL: Duration = Duration::from_millis(10);
/// Ask again this often even if the index has not been seen to move.
const RECHECK: Duration = Duration::from_secs(1);
/// codegraph begins to sync a changed folder within about 350 ms, or not at all.
const REACTION: Duration = Duration::from_secs(1);
/// A sync that is queued behind another begins within 300 ms of its end.
const QUIET: Duration = Duration::from_millis(400);
/// How long a starting server holds a call back while it reads earlier edits.
const CATCH_UP_GATE: Duration = Duration::from_secs(3);
/// A tree that is always syncing would otherwise never let an answer through.
const MAX_OVERTAKEN: usize = 2;

pub struct Question<'a> {
    pub index: &'a Index,
    pub connection: &'a Arc<Connection>,
    pub restless: &'a Mutex<Restless>,
    pub route: &'a CodegraphRoute,
    pub tool: &'a str,
    pub arguments: &'a Value,
    pub deadline: Deadline,
    /// Whether a request that loses its server may still be sent again. That happens once a call.
    pub may_resend: AtomicBool,
}

impl Question<'_> {
    pub async fn ask(&self) -> Result<Reply> {
        self.request(self.tool, self.arguments).await
    }

    async fn request(&self, tool: &str, arguments: &Value) -> Result<Reply> {
        loop {
            match self.connection.request(self.route, tool, arguments, &self.deadline).await {
                Err(Error::Codegraph(codegraph::Error::Disconnected { .. }))
                    if self.may_resend.swap(false, Ordering::Relaxed) => {}
                outcome => return outcome,
            }
        }
    }

    /// The answer, and what the index was still behind on when the wait was over.
    pub async fn ask_when_fresh(
        &self,
        activity: Option<Activity>,
        show: &(dyn Fn(String) + Sync),
    ) -> Result<(Reply, Lag)> {
        let index = self.index;
        let mut wait = Wait {
            question: self,
            index,
            show,
            deadline: None,
            strikes: Strikes::default(),
            last_named: Vec::new(),
        };
        if let Some(activity) = activity {
            wait.for_recent_changes(activity).await?;
        }
        let mut overtaken = 0;
        loop {
            let (before, asked) = (index.stamp(), SystemTime::now());
            let reply = self.ask().await?;
            let after = index.stamp();
            let mut lag = notes::lag(&reply.result.text);
            if index.is_catching_up() {
                lag.has_unnamed = true;
                wait.deadline.get_or_insert(Instant::now() + MAX_WAIT - CATCH_UP_GATE);
            }
            lag.has_unnamed |= after.is_locked && index.holder(Lock::Sync).is_some();
            if wait.for_sync(&lag, after).await {
                continue;
            }
            // A sync that ended during the call leaves no note, though the call may have read the old index.
            let is_overtaken = before != after && !was_only_catching_up(index, asked, after);
            if is_overtaken && overtaken < MAX_OVERTAKEN && !wait.is_over() && !wait.has_restless_files() {
                overtaken += 1;
                continue;
            }
            // A watcher that has restarted is still behind on the same files, but no longer names them.
            if lag.has_unnamed && lag.files.is_empty() {
                lag.files = wait.last_named;
            }
            return Ok((reply, lag));
        }
    }
}

/// Whether the index moved only because the server started, and held the call back until it was done.
fn was_only_catching_up(index: &Index, asked: SystemTime, after: Stamp) -> bool {
    let caught_up = index.caught_up().zip(after.moved);
    caught_up.is_some_and(|(ready, moved)| moved <= ready + SAME_MOMENT && ready < asked + CATCH_UP_GATE)
}

/// One call's waiting.
struct Wait<'a> {
    question: &'a Question<'a>,
    index: &'a Index,
    show: &'a (dyn Fn(String) + Sync),
    deadline: Option<Instant>,
    strikes: Strikes,
    last_named: Vec<String>,
}

impl Wait<'_> {
    /// Waits before asking, for two reasons. codegraph's notes leave out new and moved folders. And
    /// once a question has met a changed file, codegraph withholds that file's source for two seconds.
    async fn for_recent_changes(&mut self, activity: Activity) -> Result<()> {
        let changes = recent::changes(&self.index.root, &activity);
        let Some(newest) = changes.newest.filter(|newest| !self.has_settled_since(*newest)) else {
            return Ok(());
        };
        let probe = json!({ "query": "pi-codegraph-native", "limit": 1 });
        let is_unnamed = loop {
            let stamp = self.index.stamp();
            let result = self.question.request("codegraph_search", &probe).await.map(|reply| reply.result);
            let lag = match result {
                // The user or the daemon's starter turned the tool off.
                Ok(ToolResult { is_error: true, .. })
                | Err(Error::Codegraph(codegraph::Error::Refused(_))) => break true,
                result => notes::lag(&result?.text),
            };
            if !self.for_sync(&lag, stamp).await {
                break false;
            }
        };
        let mut folders = changes.folders;
        folders.retain(|folder| !self.question.restless.lock().is_churning(folder, Instant::now()));
        if (is_unnamed || !folders.is_empty()) && !self.has_restless_files() {
            self.for_unnamed_sync(newest, &folders).await;
        }
        Ok(())
    }

    async fn for_unnamed_sync(&mut self, changed: SystemTime, folders: &[String]) {
        let before = self.sightings(folders);
        self.begin(folders);
        let is_ignored =
            |stamp: Stamp| !stamp.is_locked && stamp.moved < Some(changed) && age(changed) > REACTION;
        while !self.has_settled_since(changed) && !is_ignored(self.index.stamp()) && !self.is_over() {
            sleep(POLL).await;
        }
        let still_changing =
            self.sightings(folders).into_iter().filter(|sighting| !before.contains(sighting));
        self.question.restless.lock().mark_churning(still_changing, Instant::now());
    }

    /// Waits for the next sync to end. False if there is nothing worth waiting for, or no time left.
    async fn for_sync(&mut self, lag: &Lag, since: Stamp) -> bool {
        let mut sightings = self.sightings(&lag.files);
        sightings.extend(lag.has_unnamed.then_some(Sighting::UNNAMED));
        {
            let mut restless = self.question.restless.lock();
            if !restless.is_worth_waiting(&sightings, &mut self.strikes, Instant::now()) {
                return false;
            }
            if self.is_over() {
                restless.give_up(sightings, Instant::now());
                return false;
            }
        }
        if !lag.files.is_empty() {
            self.last_named.clone_from(&lag.files);
        }
        self.begin(&lag.files);
        let recheck = Instant::now() + RECHECK;
        let has_synced = |stamp: Stamp| stamp != since && !stamp.is_locked;
        while !has_synced(self.index.stamp()) && Instant::now() < recheck && !self.is_over() {
            sleep(POLL).await;
        }
        true
    }

    fn begin(&mut self, names: &[String]) {
        self.deadline.get_or_insert(Instant::now() + MAX_WAIT);
        let what = if names.is_empty() { "recent edits".into() } else { one_line(&list_at_most(names, 3)) };
        (self.show)(format!("Waiting for the index to take in {what}…"));
    }

    fn is_over(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline.min(self.question.deadline.halfway()))
    }

    fn has_settled_since(&self, changed: SystemTime) -> bool {
        let stamp = self.index.stamp();
        !stamp.is_locked && stamp.moved.is_some_and(|moved| moved >= changed && age(moved) > QUIET)
    }

    fn has_restless_files(&self) -> bool {
        self.question.restless.lock().has_churning(Instant::now())
    }

    fn sightings(&self, names: &[String]) -> Vec<Sighting> {
        let modified = |name| fs::metadata(self.index.root.join(name)).and_then(|file| file.modified()).ok();
        names.iter().map(|name| Sighting { name: name.clone(), modified: modified(name) }).collect()
    }
}
