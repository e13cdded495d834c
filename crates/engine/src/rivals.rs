//! Finds a second CodeGraph integration in the same pi. It would double the servers and the tools.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;
use text::{display_path, one_line};

use crate::settings::parse_json;

/// A tool or command that some other part of pi provides.
#[derive(Clone, Debug)]
pub struct ForeignTool {
    pub name: String,
    pub source: String,
}

/// What to tell the user about each one.
pub fn find(foreign: &[ForeignTool], agent_dir: &Path, folder: &Path) -> Vec<String> {
    let mentions = |text: &str| text.to_lowercase().contains("codegraph");
    let is_package =
        |source: &str| source.starts_with("npm:") || source.starts_with("git:") || source.contains("://");
    let mut sources: BTreeSet<String> = BTreeSet::new();
    let settings = read(&agent_dir.join("settings.json"));
    for package in settings["packages"].as_array().into_iter().flatten() {
        let source = package.as_str().or(package["source"].as_str()).unwrap_or_default();
        if is_package(source) && mentions(source) && !source.contains("pi-codegraph-native") {
            sources.insert(source.into());
        }
    }
    let mut servers = Vec::new();
    // An MCP configuration matters only where something reads it.
    if foreign.iter().any(|other| other.name == "mcp") {
        for file in [agent_dir.join("mcp.json"), folder.join(".pi").join("mcp.json")] {
            for (name, server) in read(&file)["mcpServers"].as_object().into_iter().flatten() {
                let is_on = server["enabled"] != false && server["disabled"] != true;
                if is_on && mentions(&format!("{} {}", server["command"], server["args"])) {
                    servers.push(format!("the server \"{name}\" in {}", display_path(&file)));
                }
            }
        }
    }
    // A configured server is what to remove, not the MCP client that shows its tools.
    let is_mcp_client = |other: &&ForeignTool| {
        !servers.is_empty()
            && foreign.iter().any(|client| client.name == "mcp" && client.source == other.source)
    };
    let namesakes = foreign.iter().filter(|other| mentions(&other.name) && !is_mcp_client(other));
    sources.extend(namesakes.map(|other| other.source.clone()));
    let removal =
        |source: String| if is_package(&source) { format!("it with `pi remove {source}`") } else { source };
    let advice = |what: String| {
        one_line(&format!("A second CodeGraph integration is loaded. Remove {what}, then /reload."))
    };
    sources.into_iter().map(removal).chain(servers).map(advice).collect()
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

    #[test]
    fn an_installed_rival_is_named_and_we_are_not() {
        let scratch = Scratch::new();
        let packages =
            r#"["npm:pi-codegraph-native", "../codegraph-checkout", { "source": "npm:pi-codegraph-fix" }]"#;
        scratch.write("settings.json", format!(r#"{{ "packages": {packages} }}"#));
        let advice = find(&[], &scratch.path, &scratch.path);
        assert!(advice.len() == 1 && advice[0].contains("`pi remove npm:pi-codegraph-fix`"), "{advice:?}");
    }
}
