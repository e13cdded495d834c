//! The process's clients, one per project. Sessions come and go; they only hold leases.

mod backoff;
mod client;
mod retention;

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use crate::launcher::Identity;
use crate::runtime::RUNTIME;
use crate::transport::Target;
pub use client::{Client, Health};

pub static POOL: LazyLock<Arc<Pool>> = LazyLock::new(|| Pool::new(RUNTIME.handle()));

/// A reload may change how a project is reached, and then the old client is left to expire.
type Key = (PathBuf, Identity, bool);

fn key(target: &Target) -> Key {
    (target.index.folder.clone(), target.launcher.identity.clone(), target.may_attach)
}

#[derive(Default)]
pub struct Pool {
    clients: DashMap<Key, Arc<Client>>,
    deadlines_changed: Notify,
}

impl Pool {
    fn new(runtime: &Handle) -> Arc<Self> {
        let pool = Arc::new(Self::default());
        let keeper = pool.clone();
        runtime.spawn(async move {
            loop {
                match keeper.release_what_is_due() {
                    Some(next) => drop(timeout_at(next, keeper.deadlines_changed.notified()).await),
                    None => keeper.deadlines_changed.notified().await,
                }
            }
        });
        pool
    }

    /// Starts nothing: the client connects when it is first used.
    pub fn lease(self: &Arc<Self>, target: &Target, purpose: Purpose) -> Lease {
        let entry = self.clients.entry(key(target)).or_insert_with(|| Client::new(target.clone()));
        entry.usage(|usage| usage.acquire(purpose, Instant::now()));
        let lease = Lease { pool: self.clone(), client: entry.clone(), purpose };
        drop(entry);
        self.deadlines_changed.notify_one();
        lease
    }

    pub fn health(&self, target: &Target) -> Health {
        self.clients.get(&key(target)).map_or(Health::Idle, |client| client.health())
    }

    /// Closes what was only kept for a session to come back to.
    pub fn end_lingering(&self) {
        self.clients.iter().for_each(|client| client.usage(|usage| usage.stop_lingering()));
        self.release_what_is_due();
    }

    pub fn close_all(&self) {
        self.clients.iter().for_each(|client| client.close());
    }

    /// Returns when to look again.
    fn release_what_is_due(&self) -> Option<Instant> {
        let now = Instant::now();
        let clients: Vec<_> = self.clients.iter().map(|client| client.clone()).collect();
        let standings: Vec<_> = clients.iter().map(|client| client.standing()).collect();
        let deadlines = retention::deadlines(&standings, now);
        for ((client, standing), deadline) in clients.iter().zip(&standings).zip(&deadlines) {
            if deadline.is_some_and(|deadline| deadline <= now) {
                client.close_if_still(standing);
            }
        }
        self.clients.retain(|_, client| !client.standing().is_forgettable());
        deadlines.into_iter().flatten().filter(|deadline| *deadline > now).min()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Keeps a spawned server running between calls.
    Session,
    /// Also keeps the client from being released as idle.
    Call,
}

/// A claim on a client. Dropping it is the release.
pub struct Lease {
    pool: Arc<Pool>,
    client: Arc<Client>,
    purpose: Purpose,
}

impl Deref for Lease {
    type Target = Arc<Client>;

    fn deref(&self) -> &Arc<Client> {
        &self.client
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.client.usage(|usage| usage.release(self.purpose, Instant::now()));
        self.pool.release_what_is_due();
        self.pool.deadlines_changed.notify_one();
    }
}

#[cfg(all(test, unix))]
mod tests;
