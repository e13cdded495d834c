//! Keeps one project per index, and closes connections when their time is up.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use dashmap::DashMap;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::project::Project;
use super::retention::{self, Purpose};
use crate::connection::Holding;
use crate::index::Index;
use crate::notices::Notices;
use crate::work::Workers;

/// A process has a handful of projects, and the default would read the system's files to count its cores.
const SHARDS: usize = 4;

pub struct Projects {
    by_index_folder: DashMap<PathBuf, Arc<Project>>,
    deadlines_changed: Notify,
    workers: Workers,
    notices: Arc<Notices>,
}

impl Projects {
    pub fn new(workers: Workers, notices: Arc<Notices>) -> Arc<Self> {
        let projects = Arc::new(Self {
            by_index_folder: DashMap::with_shard_amount(SHARDS),
            deadlines_changed: Notify::new(),
            workers,
            notices,
        });
        let keeper = projects.clone();
        projects.workers.0.spawn(async move {
            loop {
                match keeper.release_what_is_due() {
                    Some(next) => drop(timeout_at(next, keeper.deadlines_changed.notified()).await),
                    None => keeper.deadlines_changed.notified().await,
                }
            }
        });
        projects
    }

    /// Starts nothing and reads nothing.
    pub fn open(&self, index: Index) -> Arc<Project> {
        let entry = self.by_index_folder.entry(index.folder.clone());
        entry.or_insert_with(|| Arc::new(Project::new(index, &self.workers, &self.notices))).clone()
    }

    pub fn acquire_lease(self: &Arc<Self>, project: &Arc<Project>, purpose: Purpose) -> Lease {
        project.usage.lock().acquire(purpose, Instant::now());
        self.deadlines_changed.notify_one();
        Lease { projects: self.clone(), project: project.clone(), purpose }
    }

    /// Closes what was only kept for a session to come back to.
    pub fn end_lingering(&self) {
        for project in self.all() {
            project.usage.lock().stop_lingering();
        }
        self.release_what_is_due();
    }

    pub fn close_all(&self) {
        for project in self.all() {
            project.connection.close();
            project.syncs.stop();
        }
    }

    pub(super) fn all(&self) -> Vec<Arc<Project>> {
        self.by_index_folder.iter().map(|project| project.clone()).collect()
    }

    /// Returns when to look again.
    fn release_what_is_due(&self) -> Option<Instant> {
        let now = Instant::now();
        let projects = self.all();
        let standings: Vec<_> = projects.iter().map(|project| project.standing()).collect();
        let deadlines = retention::deadlines(&standings, now);
        for ((project, standing), deadline) in projects.into_iter().zip(&standings).zip(&deadlines) {
            if deadline.is_some_and(|deadline| deadline <= now) {
                project.close_if_still(standing);
            }
        }
        self.by_index_folder.retain(|_, project| {
            Arc::strong_count(project) > 1 || project.connection.holding() != Holding::Nothing
        });
        deadlines.into_iter().flatten().filter(|deadline| *deadline > now).min()
    }
}

/// A claim on a project's connection. Dropping it is the release.
pub struct Lease {
    projects: Arc<Projects>,
    project: Arc<Project>,
    purpose: Purpose,
}

impl Deref for Lease {
    type Target = Arc<Project>;

    fn deref(&self) -> &Arc<Project> {
        &self.project
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.project.usage.lock().release(self.purpose, Instant::now());
        self.projects.release_what_is_due();
        self.projects.deadlines_changed.notify_one();
    }
}
