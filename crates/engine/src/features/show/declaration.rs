//! The tool as the model sees it, and its arguments as a model writes them.

use codegraph::tools::{PROJECT_PATH, PROJECT_PATH_HELP};
use mcp::Tool;
use serde_json::{Map, Value, json};
use text::one_line;

use crate::error::{Error, Result};

pub const SHOW: &str = "codegraph_show";
const MAX_ENTRIES: usize = 50;
const MAX_ENTRY_CHARACTERS: usize = 500;

pub struct Request {
    pub entries: Vec<String>,
    pub is_brief: bool,
}

pub fn declaration() -> Tool {
    Tool {
        name: SHOW.into(),
        description: "Show whole definitions by name, from the files as they are now.".into(),
        input_schema: json!({
            "type": "object",
            "properties": {
                "names": {
                    "type": "array",
                    "items": { "type": "string" },
                    "description": "Each: total, Cart.total, file#total, a file (its outline), file:line, file:from-to, or exact text to find.",
                },
                "brief": { "type": "boolean", "description": "Only where each is, and its calls of the others." },
                PROJECT_PATH: { "type": "string", "description": PROJECT_PATH_HELP },
            },
            "required": ["names"],
        }),
        annotations: json!({ "readOnlyHint": true }),
    }
}

impl Request {
    pub fn from_arguments(arguments: &Map<String, Value>) -> Result<Self> {
        // Some models write the list as JSON inside a string.
        let spread =
            |text: &str| serde_json::from_str::<Vec<String>>(text).unwrap_or_else(|_| vec![text.into()]);
        let entries = match arguments.get("names") {
            Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).flat_map(spread).collect(),
            Some(Value::String(name)) => spread(name),
            _ => Vec::new(),
        };
        Self::new(entries, arguments.get("brief") == Some(&Value::Bool(true)))
    }

    pub fn new(given: Vec<String>, is_brief: bool) -> Result<Self> {
        let mut seen = rustc_hash::FxHashSet::default();
        let entries =
            given.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty() && seen.insert(*entry));
        let entries: Vec<String> = entries.map(String::from).collect();
        let too_long = entries.iter().find(|entry| entry.chars().count() > MAX_ENTRY_CHARACTERS);
        Err(Error::Tool(match (entries.len(), too_long) {
            (0, _) => "Name something to show, such as total, Cart.total or src/cart.ts:12.".into(),
            (all, _) if all > MAX_ENTRIES => {
                format!("{all} names are too many. Give at most {MAX_ENTRIES} at once.")
            }
            (_, Some(entry)) => {
                format!(
                    "\"{:.60}…\" is too long. Give at most {MAX_ENTRY_CHARACTERS} characters of it.",
                    one_line(entry)
                )
            }
            _ => return Ok(Self { entries, is_brief }),
        }))
    }
}
