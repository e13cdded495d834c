//! The methods of MCP that we use.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::peer::Peer;

const PROTOCOL_VERSION: &str = "2024-11-05";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub input_schema: Value,
    #[serde(default)]
    pub annotations: Value,
}

#[derive(Debug, PartialEq)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolPage {
    tools: Vec<Tool>,
    next_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CallReply {
    #[serde(default)]
    content: Vec<Content>,
    is_error: Option<bool>,
}

#[derive(Deserialize)]
struct Content {
    #[serde(rename = "type")]
    kind: String,
    // Bytes, because a JavaScript server can cut a string inside a surrogate pair.
    text: Option<bstr::BString>,
}

impl Peer {
    /// Gives the server's version, if it has one.
    pub async fn initialize(&self, client_name: &str) -> Result<Option<String>> {
        let client = json!({ "name": client_name, "version": env!("CARGO_PKG_VERSION") });
        let params = json!({ "protocolVersion": PROTOCOL_VERSION, "capabilities": {}, "clientInfo": client });
        let reply: Value = self.request("initialize", params).await?;
        self.notify("notifications/initialized", json!({}));
        Ok(reply["serverInfo"]["version"].as_str().map(String::from))
    }

    pub async fn ping(&self) -> Result<()> {
        self.request::<serde::de::IgnoredAny>("ping", json!({})).await.map(drop)
    }

    pub async fn list_tools(&self) -> Result<Vec<Tool>> {
        let (mut tools, mut cursors, mut params) = (Vec::new(), HashSet::new(), json!({}));
        loop {
            let page: ToolPage = self.request("tools/list", params).await?;
            tools.extend(page.tools);
            match page.next_cursor.filter(|cursor| !cursor.is_empty()) {
                None => return Ok(tools),
                Some(cursor) if cursors.insert(cursor.clone()) => params = json!({ "cursor": cursor }),
                Some(_) => return Err(Error::Malformed("its list of tools goes in a circle".into())),
            }
        }
    }

    pub async fn call_tool(&self, name: &str, arguments: &Value) -> Result<ToolResult> {
        let reply: CallReply =
            self.request("tools/call", json!({ "name": name, "arguments": arguments })).await?;
        let parts = reply.content.into_iter().map(|part| match part.text {
            Some(text) => String::from_utf8_lossy(&text).into_owned(),
            None => format!("[{} content left out]", part.kind),
        });
        Ok(ToolResult { text: parts.collect::<Vec<_>>().join("\n"), is_error: reply.is_error == Some(true) })
    }
}
