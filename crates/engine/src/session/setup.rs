//! A snapshot of what a session found on disk: its settings, its projects and its codegraph.

use std::path::PathBuf;
use std::sync::Arc;

use codegraph::{Environment, Launcher, variables};

use crate::cache::Cache;
use crate::connection::{CodegraphRoute, Health};
use crate::error::{Error, Result};
use crate::projects::Project;
use crate::rivals::ForeignTool;
use crate::scope::Scope;
use crate::settings::Settings;

/// What pi tells us once.
pub struct Host {
    pub agent_dir: PathBuf,
    pub tether: PathBuf,
    pub environment: Environment,
}

impl Host {
    pub(crate) fn cache(&self) -> Cache {
        Cache::in_agent_dir(&self.agent_dir)
    }

    pub(super) fn find_route(&self, settings: &Settings) -> Result<CodegraphRoute> {
        let launcher = Launcher::find(settings.invocation(), &self.environment, &self.tether)?;
        let may_attach = settings.attach && !self.environment.is_on(variables::NO_DAEMON);
        Ok(CodegraphRoute::new(launcher, may_attach, self.cache()))
    }
}

pub struct Setup {
    pub settings: Arc<Settings>,
    pub scope: Scope,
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
            route: Err(codegraph::Error::NotInstalled.into()),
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

    /// Whether any project here could answer.
    pub fn is_ready(&self) -> bool {
        self.scope.projects.iter().any(|project| !matches!(self.health(project), Health::Failing(_)))
    }

    /// A word for the footer, and nothing where there is no index.
    pub fn state_word(&self) -> Option<&'static str> {
        let healths: Vec<_> = self.scope.projects.iter().map(|project| self.health(project)).collect();
        if healths.is_empty() {
            None
        } else if healths.iter().any(|health| matches!(health, Health::Failing(_))) {
            Some("failed")
        } else if healths.contains(&Health::Starting) {
            Some("starting")
        } else {
            Some("ready")
        }
    }
}
