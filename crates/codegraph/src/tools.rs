//! codegraph's tools, and how their declarations are made fit for a model.

use mcp::Tool;
use serde_json::{Value, json};

pub const PREFIX: &str = "codegraph_";
pub const EXPLORE: &str = "codegraph_explore";
/// codegraph's tools by their short names. All of them only read.
pub const KNOWN_TOOLS: [&str; 8] =
    ["explore", "search", "node", "callers", "callees", "impact", "files", "status"];
pub const PROJECT_PATH: &str = "projectPath";
/// codegraph's own description promises more than holds, and has a figure that differs by project.
const EXPLORE_HELP: &str = "Ask the code index. Gives excerpts of the relevant source, and the calls between them. It matches words, not meaning.";
/// We resolve this argument ourselves, and take more forms than codegraph does. The guidance says when it is needed.
const PROJECT_PATH_HELP: &str = "Another project's folder.";
const QUERY_HELP: &str = "A question, or names.";
/// The longest tool name that model providers take.
const MAX_NAME_LENGTH: usize = 64;

/// What to declare before any server has been seen.
pub fn built_in() -> Vec<Tool> {
    vec![Tool {
        name: EXPLORE.into(),
        description: EXPLORE_HELP.into(),
        input_schema: json!({
            "type": "object",
            "properties": {
                "query": { "type": "string", "description": QUERY_HELP },
                "maxFiles": { "type": "number" },
                PROJECT_PATH: { "type": "string", "description": PROJECT_PATH_HELP },
            },
            "required": ["query"],
        }),
        annotations: Value::Null,
    }]
}

/// As [`built_in`], for a codegraph that is limited to `list`. Each has only its main argument.
pub fn built_in_among(list: &str) -> Vec<Tool> {
    const OTHERS: [(&str, &str, Option<&str>); 7] = [
        ("search", "Find symbols by name, with their places.", Some("query")),
        ("node", "Show one symbol's place, signature and neighbours.", Some("symbol")),
        ("callers", "List the functions that call a symbol.", Some("symbol")),
        ("callees", "List the functions that a symbol calls.", Some("symbol")),
        ("impact", "List what depends on a symbol.", Some("symbol")),
        ("files", "List the indexed files.", None),
        ("status", "Show the size and the state of the index.", None),
    ];
    let declare = |(name, description, argument): (&str, &str, Option<&str>)| {
        let mut properties = json!({ PROJECT_PATH: { "type": "string", "description": PROJECT_PATH_HELP } });
        if let Some(argument) = argument {
            properties[argument] = json!({ "type": "string" });
        }
        let input_schema =
            json!({ "type": "object", "properties": properties, "required": argument.as_slice() });
        Tool {
            name: format!("{PREFIX}{name}"),
            description: description.into(),
            input_schema,
            annotations: Value::Null,
        }
    };
    let is_chosen = |tool: &Tool| {
        list.split(',').any(|name| name.trim().trim_start_matches(PREFIX) == &tool.name[PREFIX.len()..])
    };
    built_in().into_iter().chain(OTHERS.map(declare)).filter(is_chosen).collect()
}

/// The tools that a provider would accept, without what is true of one project only.
pub fn declarable(tools: Vec<Tool>) -> Vec<Tool> {
    let is_valid = |tool: &Tool| {
        (1..=MAX_NAME_LENGTH).contains(&tool.name.len())
            && tool.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
            && tool.input_schema["type"] == "object"
    };
    tools.into_iter().filter(is_valid).map(for_any_project).collect()
}

fn for_any_project(mut tool: Tool) -> Tool {
    if tool.name == EXPLORE {
        tool.description = EXPLORE_HELP.into();
        for (name, own) in built_in()[0].input_schema["properties"].as_object().into_iter().flatten() {
            let listed = tool.input_schema.pointer_mut(&format!("/properties/{name}"));
            listed.into_iter().filter(|it| it["type"] == own["type"]).for_each(|it| *it = own.clone());
        }
    }
    if let Some(Value::Array(required)) = tool.input_schema.get_mut("required") {
        required.retain(|name| name != PROJECT_PATH);
    }
    if let Some(Value::Object(property)) = tool.input_schema.pointer_mut("/properties/projectPath") {
        property.insert("description".into(), PROJECT_PATH_HELP.into());
    }
    tool
}

/// Whether every call that `declared` allows is one that `offered` takes. Rewriting a declaration
/// costs the user the provider's prompt cache, so one that still fits stays.
pub fn still_fits(declared: &Tool, offered: &Tool) -> bool {
    let (old, new) = (&declared.input_schema, &offered.input_schema);
    let required = |schema: &Value| schema["required"].as_array().cloned().unwrap_or_default();
    let mut properties = old["properties"].as_object().into_iter().flatten();
    required(new).iter().all(|name| required(old).contains(name))
        && properties.all(|(name, property)| {
            let now = &new["properties"][name];
            name == PROJECT_PATH || (property["type"] == now["type"] && property["enum"] == now["enum"])
        })
}

/// Whether a call may be repeated.
pub fn is_read_only(tool: &Tool) -> bool {
    let is_known = tool.name.strip_prefix(PREFIX).is_some_and(|short| KNOWN_TOOLS.contains(&short));
    tool.annotations["readOnlyHint"].as_bool().unwrap_or(is_known)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explore_with(change: impl FnOnce(&mut Tool)) -> Tool {
        let mut tool = built_in().remove(0);
        change(&mut tool);
        tool
    }

    #[test]
    fn nothing_of_one_project_is_declared() {
        let particular = explore_with(|tool| {
            tool.description += " Budget: make at most 2 calls for this project (1,204 files indexed).";
            tool.input_schema["required"] = json!(["query", "projectPath"]);
        });
        let unusable = explore_with(|tool| tool.name = "has space".into());
        assert_eq!(declarable(vec![particular, unusable]), built_in());
    }

    #[test]
    fn a_declaration_fits_until_its_calls_would_be_refused() {
        let fits = |change: fn(&mut Tool)| still_fits(&built_in()[0], &explore_with(change));
        assert!(fits(|tool| tool.description = "Other words".into()));
        assert!(fits(|tool| tool.input_schema["properties"]["depth"] = json!({ "type": "number" })));
        assert!(!fits(|tool| tool.input_schema["required"] = json!(["query", "depth"])));
        assert!(!fits(|tool| tool.input_schema["properties"]["query"]["type"] = "array".into()));
    }
}
