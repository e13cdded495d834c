//! The leases that one session keeps on the projects that it has asked.

use std::mem;
use std::sync::Arc;

use codegraph::projects::{Lease, Project, Projects, Purpose};
use parking_lot::Mutex;
use system::Environment;

use crate::error::{Error, Result};

pub struct Leases {
    projects: Arc<Projects>,
    /// `None` once the session has ended.
    held: Mutex<Option<Vec<Lease>>>,
}

impl Leases {
    pub fn new(projects: Arc<Projects>) -> Self {
        Self { projects, held: Mutex::new(Some(Vec::new())) }
    }

    /// A lease for one call. The session keeps one of its own until it ends.
    pub fn acquire(&self, project: &Arc<Project>) -> Result<Lease> {
        let mut held = self.held.lock();
        let held = held.as_mut().ok_or(Error::Cancelled)?;
        if !held.iter().any(|lease| Arc::ptr_eq(lease, project)) {
            held.push(self.projects.acquire_lease(project, Purpose::Session));
        }
        Ok(self.projects.acquire_lease(project, Purpose::Call))
    }

    pub fn projects(&self) -> Vec<Arc<Project>> {
        self.held.lock().iter().flatten().map(|lease| Arc::clone(lease)).collect()
    }

    /// Lets go of the projects whose index can no longer answer.
    pub fn release_unusable(&self, environment: &Environment) {
        for project in self.projects().into_iter().filter(|project| !project.inspect(environment).is_usable())
        {
            project.connection.close();
            if let Some(held) = self.held.lock().as_mut() {
                held.retain(|lease| !Arc::ptr_eq(lease, &project));
            }
        }
    }

    pub fn release_all(&self) {
        let held = mem::take(&mut *self.held.lock());
        drop(held);
    }
}
