//! Our own tools as the model sees them, and their arguments as a model writes them.

use analysis::Query;
use codegraph::tools::PROJECT_PATH;
use mcp::Tool;
use queries::show::Request;
use serde_json::{Map, Value, json};
use workspace::Result;

pub const SHOW: &str = "codegraph_show";
pub const USES: &str = "codegraph_uses";

/// One that needs no server.
pub fn is_own(tool: &str) -> bool {
    [SHOW, USES].contains(&tool)
}

/// Every character of a declaration is sent with each request. The guidance speaks of `projectPath` where it is needed.
pub fn show() -> Tool {
    Tool {
        name: SHOW.into(),
        description: "Show whole definitions by name.".into(),
        input_schema: json!({
            "type": "object",
            "properties": {
                "names": {
                    "type": "array",
                    "items": { "type": "string" },
                    "description": "Each: total, Cart.total, file#total, file:from-to, a file or folder (outline), or exact text.",
                },
                "brief": { "type": "boolean", "description": "Places only." },
                PROJECT_PATH: { "type": "string" },
            },
            "required": ["names"],
        }),
        annotations: json!({ "readOnlyHint": true }),
    }
}

pub fn show_request(arguments: &Map<String, Value>) -> Result<Request> {
    // Some models write the list as JSON inside a string.
    let spread = |text: &str| serde_json::from_str::<Vec<String>>(text).unwrap_or_else(|_| vec![text.into()]);
    let entries = match arguments.get("names") {
        Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).flat_map(spread).collect(),
        Some(Value::String(name)) => spread(name),
        _ => Vec::new(),
    };
    Request::new(entries, arguments.get("brief") == Some(&Value::Bool(true)))
}

pub fn uses() -> Tool {
    Tool {
        name: USES.into(),
        description: "List every use of a symbol or file, in docs too.".into(),
        input_schema: json!({
            "type": "object",
            "properties": {
                "symbol": { "type": "string" },
                "path": { "type": "string", "description": "Where it is defined." },
                PROJECT_PATH: { "type": "string" },
            },
            "required": ["symbol"],
        }),
        annotations: json!({ "readOnlyHint": true }),
    }
}

pub fn uses_query(arguments: &Map<String, Value>) -> Result<Query> {
    let text =
        |name| arguments.get(name).and_then(Value::as_str).map(str::trim).filter(|text| !text.is_empty());
    queries::uses::query_of(text("symbol").unwrap_or_default(), text("path"))
}
