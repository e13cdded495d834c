//! One pi session: where it is, whether it is ready, and the leases that it holds.

mod asking;
mod starting;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::catalog::{self, Catalog, EXPLORE, KNOWN_TOOLS};
use crate::command::jobs;
use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::freshness::Activity;
use crate::launcher::Launcher;
use crate::mcp::Tool;
use crate::pool::{Health, Lease, POOL};
use crate::project::{Index, Scope};
use crate::rivals::{self, Provided};
use crate::runtime::{Locked, blocking};
use crate::settings::{Moment, Settings};
use crate::text::shown;
use crate::transport::Target;
use crate::{guidance, notices};

/// The search below a folder with no index, while pi is starting…
const STARTUP_SEARCH: Duration = Duration::from_millis(5);
/// …and at any other time.
const SEARCH: Duration = Duration::from_millis(100);

pub struct Session {
    pub agent_dir: PathBuf,
    pub tether: PathBuf,
    pub environment: Environment,
    pub settings: Settings,
    pub closed: CancellationToken,
    state: Mutex<State>,
}

struct State {
    scope: Scope,
    launcher: Result<Launcher>,
    /// What codegraph offers, as far as we know.
    offered: Vec<Tool>,
    /// What the model has been shown, by name.
    declared: HashMap<String, Tool>,
    provided: Vec<Provided>,
    leases: HashMap<PathBuf, Lease>,
    calls: HashMap<String, CancellationToken>,
    activity: Option<Activity>,
    characters_saved: usize,
}

impl Session {
    pub fn new(agent_dir: PathBuf, tether: PathBuf, environment: Environment) -> Arc<Self> {
        let (settings, mistakes) = Settings::load(&agent_dir);
        mistakes.into_iter().for_each(notices::warn_once);
        let state = Mutex::new(State {
            scope: Scope::default(),
            launcher: Err(Error::NotInstalled),
            offered: Vec::new(),
            declared: HashMap::new(),
            provided: Vec::new(),
            leases: HashMap::new(),
            calls: HashMap::new(),
            activity: None,
            characters_saved: 0,
        });
        Arc::new(Self { agent_dir, tether, environment, settings, closed: CancellationToken::new(), state })
    }

    /// Decides readiness anew, from files alone. Without a moment it starts nothing.
    pub async fn refresh(self: &Arc<Self>, folder: PathBuf, provided: Vec<Provided>, moment: Option<Moment>) {
        self.state.locked().provided = provided;
        let budget = if moment == Some(Moment::Session) { STARTUP_SEARCH } else { SEARCH };
        let session = self.clone();
        blocking(move || {
            session.locate(&folder, budget);
            session.rivals().into_iter().for_each(notices::warn_once);
        })
        .await;
        if moment == Some(Moment::Prompt) {
            self.note_activity(None);
        }
        moment.into_iter().for_each(|moment| self.start_if_due(moment));
    }

    /// After something of ours has changed the index.
    pub fn relocate(&self) {
        self.locate(&self.scope().folder, SEARCH);
    }

    fn locate(&self, folder: &Path, budget: Duration) {
        let scope = Scope::of(folder, &self.environment, budget).remembering(&self.scope());
        let launcher = Launcher::find(&self.settings, &self.environment, &self.tether);
        let known = self.launcher().map(|launcher| launcher.identity);
        let offered = match &launcher {
            Ok(found) if known.as_ref() == Ok(&found.identity) => None,
            Ok(found) => {
                Some(Catalog::of(&found.identity, &self.agent_dir).load().unwrap_or_else(catalog::built_in))
            }
            Err(error) => {
                notices::warn_once(error.to_string());
                Some(Vec::new())
            }
        };
        scope.single().and_then(|project| project.worktree.as_deref()).into_iter().for_each(explain_worktree);
        let mut state = self.state.locked();
        state.leases.retain(|_, lease| {
            let exists = lease.target.index.exists();
            if !exists {
                lease.close();
            }
            exists
        });
        (state.scope, state.launcher) = (scope, launcher);
        if let Some(offered) = offered {
            state.offered = offered;
        }
    }

    pub fn scope(&self) -> Scope {
        self.state.locked().scope.clone()
    }

    /// The scope of a folder that the user named, or else the session's own.
    pub fn scope_of(&self, folder: Option<PathBuf>) -> Scope {
        folder.map_or_else(|| self.scope(), |folder| Scope::of(&folder, &self.environment, SEARCH))
    }

    pub fn launcher(&self) -> Result<Launcher> {
        self.state.locked().launcher.clone()
    }

    pub fn rivals(&self) -> Vec<String> {
        let provided = self.state.locked().provided.clone();
        rivals::find(&provided, &self.agent_dir, &self.scope().folder)
    }

    pub fn target(&self, index: &Index) -> Result<Target> {
        let launcher = self.launcher()?;
        let catalog = Catalog::of(&launcher.identity, &self.agent_dir);
        let may_attach = self.settings.attach && !self.environment.is_on("CODEGRAPH_NO_DAEMON");
        Ok(Target { index: index.clone(), launcher, catalog, may_attach })
    }

    pub fn health(&self, index: &Index) -> Health {
        self.target(index).map_or_else(Health::Failing, |target| POOL.health(&target))
    }

    /// The tools that the model should have now.
    pub fn tools(&self) -> Vec<Tool> {
        let State { scope, offered, declared, provided, .. } = &mut *self.state.locked();
        let is_taken = |tool: &Tool| provided.iter().any(|other| other.name == tool.name);
        let wanted =
            offered.iter().filter(|tool| !scope.projects.is_empty() && self.wants(tool) && !is_taken(tool));
        let declare = |tool: &Tool| {
            let known = declared.entry(tool.name.clone()).or_insert_with(|| tool.clone());
            if !catalog::still_fits(known, tool) {
                *known = tool.clone();
            }
            known.clone()
        };
        wanted.map(declare).collect()
    }

    /// With the `tools` setting the server lists all its tools, and we declare the chosen ones.
    fn wants(&self, tool: &Tool) -> bool {
        let short = tool.name.trim_start_matches("codegraph_");
        self.settings.tools.is_empty()
            || self.environment.get("CODEGRAPH_MCP_TOOLS").is_some()
            || tool.name == EXPLORE
            || !KNOWN_TOOLS.contains(&short)
            || self.settings.tools.iter().any(|chosen| chosen == short)
    }

    pub fn guidance(&self, active: &[String]) -> Option<String> {
        let scope = self.scope();
        scope.projects.iter().find(|project| !matches!(self.health(&project.index), Health::Failing(_)))?;
        let ours: Vec<_> =
            self.tools().into_iter().map(|tool| tool.name).filter(|name| active.contains(name)).collect();
        guidance::write(&scope, &ours)
    }

    /// A word or two for pi's footer, and nothing where there is no index.
    pub fn footer(&self) -> Option<String> {
        let scope = self.scope();
        let healths: Vec<_> = scope.projects.iter().map(|project| self.health(&project.index)).collect();
        let word = match jobs::progress() {
            Some(progress) => progress,
            None if healths.is_empty() => return None,
            None if healths.iter().any(|health| matches!(health, Health::Failing(_))) => "failed".into(),
            None if healths.contains(&Health::Starting) => "starting".into(),
            None => "ready".into(),
        };
        Some(format!("codegraph: {word}"))
    }

    pub fn close(&self, is_quitting: bool) {
        self.closed.cancel();
        self.state.locked().leases.clear();
        if is_quitting {
            POOL.end_lingering();
        }
    }
}

fn explain_worktree(worktree: &Path) {
    notices::warn_once(format!(
        "{} is a git worktree with no CodeGraph index, so answers show the other checkout's code. Run \
         /codegraph init there to index it.",
        shown(worktree)
    ));
}
