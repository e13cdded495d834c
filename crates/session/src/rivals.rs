//! Finds a second CodeGraph integration in the same pi. It would double the servers and the tools.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;
use system::files;
use text::{display_path, one_line};

use crate::settings::parse_json;

/// A tool or command that some other part of pi provides.
#[derive(Clone, Debug)]
pub struct ForeignTool {
    pub name: String,
    pub source: String,
}

/// What to tell the user about each one.
pub fn find(foreign: &[ForeignTool], agent_dir: &Path, trusted_folder: Option<&Path>) -> Vec<String> {
    let is_package =
        |source: &str| source.starts_with("npm:") || source.starts_with("git:") || source.contains("://");
    // An MCP configuration matters only where something reads it.
    let has_mcp_client = foreign.iter().any(|other| other.name == "mcp");
    let servers = if has_mcp_client { configured_servers(agent_dir, trusted_folder) } else { Vec::new() };
    // A configured server is what to remove, not the MCP client that shows its tools.
    let is_mcp_client = |other: &&ForeignTool| {
        !servers.is_empty()
            && foreign.iter().any(|client| client.name == "mcp" && client.source == other.source)
    };
    let namesakes = foreign.iter().filter(|other| mentions(&other.name) && !is_mcp_client(other));
    let sources: BTreeSet<String> = namesakes.map(|other| other.source.clone()).collect();
    let removal =
        |source: String| if is_package(&source) { format!("it with `pi remove {source}`") } else { source };
    let advice = |what: String| {
        one_line(&format!("A second CodeGraph integration is loaded. Remove {what}, then /reload."))
    };
    sources.into_iter().map(removal).chain(servers).map(advice).collect()
}

fn mentions(text: &str) -> bool {
    text.to_lowercase().contains("codegraph")
}

fn configured_servers(agent_dir: &Path, trusted_folder: Option<&Path>) -> Vec<String> {
    // A link in the project is followed only as far as the project goes.
    let in_project = trusted_folder.and_then(|folder| files::inside(folder, ".pi/mcp.json").ok());
    let files = [Some(agent_dir.join("mcp.json")), in_project];
    // By name: the file that defines it as codegraph, and whether it is on. A project's entry overrides the user's.
    let mut servers: BTreeMap<String, (Option<String>, bool)> = BTreeMap::new();
    for file in files.into_iter().flatten() {
        for (name, server) in read(&file)["mcpServers"].as_object().into_iter().flatten() {
            let (defined_in, is_on) = servers.entry(name.clone()).or_insert((None, true));
            if !server["command"].is_null() || !server["url"].is_null() {
                *defined_in = mentions(&format!("{} {}", server["command"], server["args"]))
                    .then(|| display_path(&file));
                *is_on = true;
            }
            *is_on = server["enabled"].as_bool().unwrap_or(*is_on) && server["disabled"] != true;
        }
    }
    let describe = |(name, (file, is_on)): (String, (Option<String>, bool))| {
        Some(format!("the server \"{name}\" in {}", file.filter(|_| is_on)?))
    };
    servers.into_iter().filter_map(describe).collect()
}

fn read(file: &Path) -> Value {
    // Opening anything but a plain file could block.
    if !file.is_file() {
        return Value::Null;
    }
    parse_json(&fs::read(file).unwrap_or_default()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use testing::Scratch;

    #[cfg(unix)]
    #[test]
    fn a_projects_mcp_json_is_read_through_a_link_only_inside_the_project() {
        let scratch = Scratch::new();
        let client = [ForeignTool { name: "mcp".into(), source: "builtin".into() }];
        for (project, target, told) in [("a", "a/shared.json", 1), ("b", "outside.json", 0)] {
            let target = scratch.write(target, r#"{ "mcpServers": { "cg": { "command": "codegraph" } } }"#);
            let root = scratch.path.join(project);
            fs::create_dir_all(root.join(".pi")).unwrap();
            std::os::unix::fs::symlink(target, root.join(".pi/mcp.json")).unwrap();
            assert_eq!(find(&client, &scratch.path.join("agent"), Some(&root)).len(), told, "{project}");
        }
    }

    #[test]
    fn a_loaded_package_is_named_with_the_command_that_removes_it() {
        let scratch = Scratch::new();
        let rival = ForeignTool { name: "codegraph_search".into(), source: "npm:pi-codegraph-fix".into() };
        let advice = find(&[rival], &scratch.path, None);
        assert!(advice.len() == 1 && advice[0].contains("`pi remove npm:pi-codegraph-fix`"), "{advice:?}");
    }
}
