//! One call, and the requests that it takes.

use std::mem;

use mcp::ToolResult;
use serde_json::Value;
use text::answer::Origin;

use crate::connection::CodegraphRoute;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::projects::Project;
use crate::prose::notes;

pub struct Call<'a> {
    pub route: &'a CodegraphRoute,
    pub tool: &'a str,
    pub arguments: &'a Value,
    pub is_read_only: bool,
    pub waits_for_edits: bool,
    pub deadline: &'a Deadline,
    pub origin: Origin<'a>,
    /// Those of our tools that the model has.
    pub offered_tools: &'a [String],
    /// Tools of the same message that may be writing files still.
    pub unfinished_tools: Vec<String>,
    /// Gets a line to show while the call waits.
    pub on_wait: &'a (dyn Fn(String) + Sync),
    pub files: &'a dyn ProjectFiles,
}

/// What an answer needs to know of the files themselves, which the index cannot tell.
pub trait ProjectFiles: Sync {
    /// For each name, the first `path:line` that holds it as text. `None` if the search did not end.
    fn first_places_of(&self, names: &[&str]) -> Option<Vec<Option<String>>>;

    /// Whether a file's lines must not reach the model.
    fn is_withheld(&self, path: &str) -> bool;
}

pub struct Requests<'a> {
    project: &'a Project,
    call: &'a Call<'a>,
    /// A request that loses its server is sent again once a call.
    may_resend: bool,
}

impl<'a> Requests<'a> {
    pub fn new(project: &'a Project, call: &'a Call<'a>) -> Self {
        Self { project, call, may_resend: call.is_read_only }
    }

    pub async fn send(&mut self) -> Result<ToolResult> {
        let Call { route, tool, arguments, deadline, .. } = self.call;
        let connection = &self.project.connection;
        loop {
            match connection.request(route, tool, arguments, deadline).await {
                Err(Error::Disconnected { .. }) if mem::take(&mut self.may_resend) => {}
                // A daemon that somebody else started remembers by connection, and ours serves many contexts.
                Ok(result) if notes::withholds_sent_source(&result.text) => {
                    return connection.request_alone(route, tool, arguments, deadline).await;
                }
                outcome => return outcome,
            }
        }
    }
}
