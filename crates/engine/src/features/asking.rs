//! Puts a question to a project's server, and says what the answer leaves unsaid.

use std::path::Path;
use std::time::Instant;

use codegraph::Via;
use codegraph::prose::notes::{self, Lag};
use serde_json::Value;

use crate::answer::{Answer, AnswerContext};
use crate::connection::{CodegraphRoute, Deadline};
use crate::error::{Error, Result};
use crate::freshness::{Activity, Question};
use crate::projects::Project;

pub struct Call<'a> {
    pub route: &'a CodegraphRoute,
    pub tool: &'a str,
    pub arguments: &'a Value,
    pub is_read_only: bool,
    pub waits_for_edits: bool,
    pub activity: Option<Activity>,
    pub began: Instant,
    pub deadline: Deadline,
    pub session_folder: &'a Path,
    pub worktree: Option<&'a Path>,
    /// Gets a line to show while the call waits.
    pub on_wait: &'a (dyn Fn(String) + Sync),
}

pub async fn answer(project: &Project, call: Call<'_>) -> Result<Answer> {
    let question = Question {
        index: &project.index,
        connection: &project.connection,
        restless: &project.restless,
        route: call.route,
        tool: call.tool,
        arguments: call.arguments,
        deadline: call.deadline,
        may_resend: call.is_read_only.into(),
    };
    let (reply, lag) = if call.waits_for_edits && call.is_read_only {
        question.ask_when_fresh(call.activity, call.on_wait).await?
    } else {
        (question.ask().await?, Lag::default())
    };
    if reply.result.is_error {
        return Err(Error::Tool(reply.result.text));
    }
    let context = AnswerContext {
        root: &project.index.root,
        worktree: call.worktree,
        session_folder: call.session_folder,
        lag,
        is_unsynced: notes::is_unsynced(&reply.result.text)
            || reply.via == Via::Spawned { is_unsynced: true },
        took: call.began.elapsed(),
    };
    Ok(Answer::new(reply.result.text, &context))
}
