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

/// `symbol` may be `name`, `Owner.name`, `a::Owner::name()` or `path#name`.
pub fn query_of(symbol: &str, path: Option<&str>) -> Result<Query> {
    let written = symbol.trim_matches(['`', '"', '\'', ' ']).trim_end_matches("()");
    let has_file = |(file, _): &(&str, &str)| file.contains(['.', '/']) && !file.ends_with('.');
    let (file, written) =
        written.split_once('#').filter(has_file).map_or((None, written), |(file, name)| (Some(file), name));
    let written = written.replace("::", ".");
    let mut parts = written.rsplit('.');
    let name = parts.next().unwrap_or_default();
    let (owner, name) = name
        .split_once('#')
        .filter(|(owner, _)| !owner.is_empty())
        .map_or((parts.next(), name), |(owner, name)| (Some(owner), name));
    let is_in_name = |character: char| character.is_alphanumeric() || "_$#!?-".contains(character);
    if name.is_empty() || !name.chars().all(is_in_name) || symbol.chars().count() > MAX_SYMBOL_CHARACTERS {
        let start: String = symbol.chars().take(60).collect();
        return Err(Error::Tool(format!(
            "\"{}\" is not a symbol's name. Give one name, such as total or Cart.total.",
            text::one_line(&start)
        )));
    }
    Ok(Query { owner: owner.map(String::from), name: name.into(), path: path.or(file).map(String::from) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_member_may_be_written_in_any_languages_way(
            owner in "[A-Z][a-z中]{0,8}", mark in "\\.|::|#", name in "[a-z_$][a-z0-9]{0,8}", call in "|\\(\\)", quote in "|`",
            file in prop::option::of("[a-z]{1,4}/[a-z]{1,4}\\.ts"),
        ) {
            let start = file.as_ref().map_or(String::new(), |file| format!("{file}#"));
            let question = query_of(&format!("{quote}{start}{owner}{mark}{name}{call}{quote}"), None);
            prop_assert_eq!(question, Ok(Query { owner: Some(owner), name: name.clone(), path: file }));
            let sentence = format!("who calls {name}");
            prop_assert!(query_of(&sentence, None).is_err());
        }
    }
}
