//! Which tools one session declares to its model.

use std::collections::HashMap;
use std::sync::Arc;

use codegraph::prose::notes;
use codegraph::tools::{self, EXPLORE, KNOWN_TOOLS, PREFIX};
use codegraph::variables;
use mcp::Tool;
use serde_json::{Map, Value};

use super::setup::Setup;
use crate::declarations::{self, is_own};

pub struct OfferedTool {
    pub name: String,
    pub description: String,
    pub input_schema: Map<String, Value>,
    pub is_read_only: bool,
}

#[derive(Default)]
pub struct Toolbox {
    /// What codegraph lists, as far as we know.
    pub listed: Arc<[Tool]>,
    /// pi's active tools at the last prompt.
    pub active: Option<Vec<String>>,
    /// What the model has been shown, by name.
    declared: HashMap<String, Tool>,
}

impl Toolbox {
    pub fn offer(&mut self, setup: &Setup) -> Vec<OfferedTool> {
        let wanted = self.wanted(setup);
        let names: Vec<_> = wanted.iter().map(|tool| tool.name.clone()).collect();
        let declare = |tool: &Tool| {
            let known = self.declared.entry(tool.name.clone()).or_insert_with(|| naming_only(tool, &names));
            if !tools::still_fits(known, tool) {
                *known = naming_only(tool, &names);
            }
            offered(known)
        };
        wanted.iter().map(declare).collect()
    }

    /// Those that we offer and that pi has not turned off.
    pub fn in_use(&self, setup: &Setup) -> Vec<String> {
        let is_active = |name: &String| self.active.as_ref().is_none_or(|active| active.contains(name));
        self.wanted(setup).into_iter().map(|tool| tool.name).filter(is_active).collect()
    }

    fn wanted(&self, setup: &Setup) -> Vec<Tool> {
        let upstream = self.listed.iter().filter(|tool| !is_own(&tool.name) && is_wanted(tool, setup));
        let mut wanted: Vec<_> = upstream.cloned().collect();
        // Where another integration has all of codegraph's tools, we stand back altogether.
        let stands_back = wanted.is_empty() && setup.route.is_ok();
        wanted.retain(|_| !setup.scope.usable().is_empty());
        if !stands_back && setup.has_code() {
            let own =
                [setup.settings.show.then(declarations::show), setup.settings.uses.then(declarations::uses)];
            wanted.extend(own.into_iter().flatten().filter(|tool| !is_taken(tool, setup)));
        }
        wanted
    }

    pub fn has_declared(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    pub fn is_read_only(&self, name: &str) -> bool {
        self.listed.iter().any(|tool| tool.name == name && tools::is_read_only(tool))
    }
}

/// What a session offers by default, before anything is known of its folder.
pub fn built_in_tools() -> Vec<OfferedTool> {
    tools::built_in().iter().chain(&[declarations::show(), declarations::uses()]).map(offered).collect()
}

fn offered(tool: &Tool) -> OfferedTool {
    OfferedTool {
        name: tool.name.clone(),
        description: tool.description.clone(),
        input_schema: tool.input_schema.as_object().cloned().unwrap_or_default(),
        is_read_only: tools::is_read_only(tool),
    }
}

fn naming_only(tool: &Tool, offered: &[String]) -> Tool {
    let mut tool = Tool { description: notes::naming_only(&tool.description, offered), ..tool.clone() };
    let properties = tool.input_schema.get_mut("properties").and_then(Value::as_object_mut);
    for property in properties.into_iter().flat_map(Map::values_mut) {
        if let Some(Value::String(help)) = property.get_mut("description") {
            *help = notes::naming_only(help, offered);
        }
    }
    tool
}

fn is_wanted(tool: &Tool, setup: &Setup) -> bool {
    let Ok(route) = &setup.route else { return false };
    // With the `tools` setting the server lists all its tools, and we declare the chosen ones.
    let short = tool.name.trim_start_matches(PREFIX);
    let is_chosen = setup.settings.tools.is_empty()
        || route.launcher.environment.get(variables::TOOL_LIST).is_some()
        || tool.name == EXPLORE
        || !KNOWN_TOOLS.contains(&short)
        || setup.settings.tools.iter().any(|chosen| chosen == short);
    is_chosen && !is_taken(tool, setup)
}

fn is_taken(tool: &Tool, setup: &Setup) -> bool {
    setup.foreign_tools.iter().any(|other| other.name == tool.name)
}
