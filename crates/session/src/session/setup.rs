//! A snapshot of what a session found on disk: its settings, its projects and its codegraph.

use std::path::PathBuf;
use std::sync::Arc;

use codegraph::cache::Cache;
use codegraph::connection::{CodegraphRoute, Health};
use codegraph::projects::{Project, State};
use codegraph::scope::Scope;
use codegraph::{Invocation, Launcher, variables};
use system::Environment;

use crate::error::{Error, Result};
use crate::rivals::ForeignTool;
use crate::settings::Settings;

pub(super) const NOT_READ: &str = "The project's folder is slow to read, so CodeGraph is off until that ends. \
                                   Check its disk or its mount.";

/// What pi tells us once.
pub struct Host {
    pub agent_dir: PathBuf,
    pub tether: PathBuf,
    /// Our package's folder.
    pub package: Option<PathBuf>,
    pub environment: Environment,
}

/// What pi tells us again before each look at the disk.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// Nobody sees a notice or answers a question, and pi ends when the command does.
    pub is_unattended: bool,
    /// pi ignores the project's own configuration.
    pub is_untrusted: bool,
    /// Every tool that pi could give the model.
    pub known_tools: Vec<String>,
}

impl Host {
    pub(crate) fn cache(&self) -> Cache {
        Cache::in_agent_dir(&self.agent_dir)
    }

    pub(super) fn find_route(&self, settings: &Settings) -> Result<CodegraphRoute> {
        let invocation = Invocation { package: self.package.as_deref(), ..settings.invocation() };
        let launcher = Launcher::find(invocation, &self.environment, &self.tether)?;
        let may_attach = settings.attach && !variables::is_set(&self.environment, variables::NO_DAEMON);
        Ok(CodegraphRoute::new(launcher, may_attach, self.cache()))
    }
}

pub struct Setup {
    pub settings: Arc<Settings>,
    pub scope: Scope,
    /// The checkout whose files our own tools read, where no index of it serves the folder.
    pub checkout: Option<PathBuf>,
    pub route: Result<CodegraphRoute>,
    pub foreign_tools: Vec<ForeignTool>,
    /// What to tell the user about each second CodeGraph integration.
    pub rivals: Vec<String>,
}

/// A session that has not looked yet.
impl Default for Setup {
    fn default() -> Self {
        Self {
            settings: Arc::default(),
            scope: Scope::default(),
            checkout: None,
            route: Err(Error::Command(NOT_READ.into())),
            foreign_tools: Vec::new(),
            rivals: Vec::new(),
        }
    }
}

impl Setup {
    pub fn route(&self) -> Result<&CodegraphRoute> {
        self.route.as_ref().map_err(Error::clone)
    }

    pub fn health(&self, project: &Project) -> Health {
        match self.route() {
            Ok(route) => project.connection.health(route),
            Err(error) => Health::Failing(error),
        }
    }

    /// Whether there are files for our own tools to read.
    pub fn has_code(&self) -> bool {
        self.checkout.is_some() || !self.scope.usable().is_empty()
    }

    /// Why codegraph cannot answer here, if it cannot.
    pub fn obstacle(&self, scope: &Scope) -> Option<String> {
        let usable = scope.usable();
        let failures: Vec<_> = usable.iter().filter_map(|project| self.failure(project)).collect();
        if let Err(error) = &self.route {
            Some(error.to_string())
        } else if !usable.is_empty() && failures.len() == usable.len() {
            Some(format!("{}\nOnce that is mended, type /codegraph restart.", failures[0]))
        } else {
            scope.problem()
        }
    }

    fn failure(&self, project: &Project) -> Option<Error> {
        if let Health::Failing(error) = self.health(project) { Some(error) } else { None }
    }

    /// A few words for the footer, and nothing where there is no index.
    pub fn in_brief(&self) -> Option<String> {
        let usable = self.scope.usable();
        let state = self.scope.state_of(usable.first().copied().or(self.scope.projects().next())?);
        let syncing = usable.iter().map(|project| project.state()).find(|state| *state != State::Ready);
        Some(if usable.iter().any(|project| self.failure(project).is_some()) {
            "failed".into()
        } else if usable.iter().any(|project| self.health(project) == Health::Starting) {
            "starting".into()
        } else {
            syncing.unwrap_or(state).in_brief()
        })
    }
}
