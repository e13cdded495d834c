//! The tool as the model sees it, and its arguments as a model writes them.

use analysis::Query;
use codegraph::tools::{PROJECT_PATH, PROJECT_PATH_HELP};
use mcp::Tool;
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};

pub const USES: &str = "codegraph_uses";
const MAX_SYMBOL_CHARACTERS: usize = 200;

pub fn declaration() -> Tool {
    Tool {
        name: USES.into(),
        description: "List a symbol's definition, each line that uses it, and its likely tests. Read from the files as they are now."
            .into(),
        input_schema: json!({
            "type": "object",
            "properties": {
                "symbol": { "type": "string", "description": "An exact name, such as total or Cart.total." },
                "path": { "type": "string", "description": "The file or folder that defines it, if it has namesakes." },
                PROJECT_PATH: { "type": "string", "description": PROJECT_PATH_HELP },
            },
            "required": ["symbol"],
        }),
        annotations: json!({ "readOnlyHint": true }),
    }
}

pub fn query_from(arguments: &Map<String, Value>) -> Result<Query> {
    let text =
        |name| arguments.get(name).and_then(Value::as_str).map(str::trim).filter(|text| !text.is_empty());
    query_of(text("symbol").unwrap_or_default(), text("path"))
}

pub fn query_of(symbol: &str, path: Option<&str>) -> Result<Query> {
    let query = Query::parse(symbol).filter(|_| symbol.chars().count() <= MAX_SYMBOL_CHARACTERS).ok_or_else(
        || {
            let start = text::one_line(&format!("{symbol:.60}"));
            Error::Tool(format!(
                "\"{start}\" is not a symbol's name. Give one name, such as total or Cart.total."
            ))
        },
    )?;
    Ok(Query { path: path.map(String::from).or(query.path), ..query })
}
