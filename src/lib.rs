//! The addon's exports. They only convert types; their comments become `index.d.ts`.

mod answer;
mod bridge;
mod catalog;
mod command;
mod environment;
mod error;
mod freshness;
mod guidance;
mod launcher;
mod leaks;
mod mcp;
mod notices;
mod pool;
mod process;
mod project;
mod rivals;
mod runtime;
mod session;
mod settings;
#[cfg(test)]
mod testing;
mod text;
mod transport;

use std::collections::HashMap;
use std::sync::Arc;

use napi::bindgen_prelude::{FnArgs, Object, Promise, Utf16String};
use napi::threadsafe_function::ThreadsafeFunction;
use napi::threadsafe_function::ThreadsafeFunctionCallMode::NonBlocking;
use napi::{Env, Result, Status};
use napi_derive::napi;
use serde_json::Value;

use crate::bridge::{Callback, promise};
use crate::runtime::RUNTIME;
use crate::settings::Moment;

#[napi(object)]
pub struct Host {
    /// pi's agent folder, which holds the settings and the catalog of tools.
    pub agent_dir: String,
    /// The path of `mcp-tether`.
    pub tether: String,
    pub env: HashMap<String, String>,
}

/// A tool or command that is not ours.
#[napi(object)]
pub struct Provided {
    pub name: String,
    pub source: String,
}

#[napi(object)]
pub struct Tool {
    pub name: String,
    pub description: String,
    #[napi(ts_type = "Record<string, unknown>")]
    pub input_schema: Value,
    pub is_read_only: bool,
}

#[napi(object)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
}

#[napi(object)]
pub struct Answer {
    pub text: String,
    /// To be stored with the result.
    #[napi(ts_type = "{ format: 1, root: string, summary: string, warning?: string }")]
    pub details: Value,
}

/// An answer that is about to be sent to the model.
#[napi(object)]
pub struct Sent {
    pub root: String,
    pub text: Utf16String,
}

/// Prose or, with a `file`, consecutive lines of source.
#[napi(object)]
pub struct Block {
    pub text: String,
    pub file: Option<String>,
    pub first_line: Option<u32>,
}

#[napi(object)]
pub struct Completion {
    pub value: String,
    pub label: String,
    pub description: String,
}

type Confirm = ThreadsafeFunction<
    FnArgs<(String, String)>,
    Promise<bool>,
    FnArgs<(String, String)>,
    Status,
    false,
    true,
>;

/// One pi session. Callbacks must not throw.
#[napi]
pub struct Session(Arc<session::Session>);

#[napi]
impl Session {
    /// `onChange` is called when `tools`, `footer` or `takeNotices` may have something new.
    #[napi(constructor, catch_unwind)]
    pub fn new(host: Host, #[napi(ts_arg_type = "() => void")] on_change: Callback<()>) -> Self {
        bridge::silence_panics();
        let session =
            session::Session::new(host.agent_dir.into(), host.tether.into(), host.env.into_iter().collect());
        let mut changes = notices::changes();
        RUNTIME.spawn(session.closed.clone().run_until_cancelled_owned(async move {
            while changes.changed().await.is_ok() && on_change.call((), NonBlocking) == Status::Ok {}
        }));
        Self(session)
    }

    /// Finds the project of `cwd` and the executable. No server starts unless the settings say so.
    #[napi(catch_unwind, ts_return_type = "Promise<void>")]
    pub fn refresh<'env>(
        &self,
        env: &'env Env,
        cwd: String,
        provided: Vec<Provided>,
        #[napi(ts_arg_type = "'session' | 'prompt' | 'command'")] occasion: String,
    ) -> Result<Object<'env>> {
        let provided =
            provided.into_iter().map(|Provided { name, source }| rivals::Provided { name, source }).collect();
        let moment = match occasion.as_str() {
            "session" => Some(Moment::Session),
            "prompt" => Some(Moment::Prompt),
            _ => None,
        };
        let session = self.0.clone();
        promise(env, async move {
            session.refresh(cwd.into(), provided, moment).await;
            Ok(())
        })
    }

    /// The tools that the model should have now.
    #[napi(catch_unwind)]
    pub fn tools(&self) -> Vec<Tool> {
        let convert = |tool: mcp::Tool| Tool {
            is_read_only: catalog::is_read_only(&tool),
            name: tool.name,
            description: tool.description,
            input_schema: tool.input_schema,
        };
        self.0.tools().into_iter().map(convert).collect()
    }

    /// Text for the system prompt, exactly when we are ready.
    #[napi(catch_unwind)]
    pub fn guidance(&self, active_tools: Vec<String>) -> Option<String> {
        self.0.guidance(&active_tools)
    }

    #[napi(catch_unwind)]
    pub fn footer(&self) -> Option<String> {
        self.0.footer()
    }

    /// The model has begun a call to `tool`. If that is one of ours, the server starts.
    #[napi(catch_unwind)]
    pub fn anticipate(&self, tool: String) {
        self.0.anticipate(&tool);
    }

    /// A tool has run, and may have written `path` or other files.
    #[napi(catch_unwind)]
    pub fn tool_finished(&self, tool: String, path: Option<String>) {
        self.0.tool_finished(&tool, path.as_deref());
    }

    /// Rejects with a message for the model. `onWait` gets a line to show while the index catches up.
    #[napi(catch_unwind, ts_return_type = "Promise<Answer>")]
    pub fn call<'env>(
        &self,
        env: &'env Env,
        id: String,
        tool: String,
        #[napi(ts_arg_type = "unknown")] args: Value,
        #[napi(ts_arg_type = "(line: string) => void")] on_wait: Callback<String>,
    ) -> Result<Object<'env>> {
        let call = self.0.call(id, tool, args, move |line| _ = on_wait.call(line, NonBlocking));
        promise(env, async move {
            let answer = call.await?;
            Ok(Answer { text: answer.text, details: serde_json::json!(answer.details) })
        })
    }

    /// Ends the call of that `id` at once.
    #[napi(catch_unwind)]
    pub fn cancel(&self, id: String) {
        self.0.cancel(&id);
    }

    /// For each answer of one request, in order: its text with pointers for repeated source, or null.
    #[napi(catch_unwind, ts_return_type = "Promise<Array<string | null>>")]
    pub fn omit_repeats<'env>(&self, env: &'env Env, answers: Vec<Sent>) -> Result<Object<'env>> {
        let session = self.0.clone();
        promise(env, async move {
            let sent = |Sent { root, text }| answer::repeats::Sent { root, text: bridge::from_js(&text) };
            let shorter = session.omit_repeats(&answers.into_iter().map(sent).collect::<Vec<_>>());
            Ok(shorter.into_iter().map(|text| text.as_deref().map(bridge::to_js)).collect::<Vec<_>>())
        })
    }

    /// Runs `/codegraph <line>`.
    #[napi(catch_unwind, ts_return_type = "Promise<Notice>")]
    pub fn command<'env>(
        &self,
        env: &'env Env,
        line: String,
        active_tools: Vec<String>,
        #[napi(ts_arg_type = "(question: string, detail: string) => Promise<boolean>")] confirm: Confirm,
    ) -> Result<Object<'env>> {
        let session = self.0.clone();
        let confirm = move |question, detail| async move {
            let Ok(answer) = confirm.call_async((question, detail).into()).await else { return false };
            answer.await.unwrap_or(false)
        };
        promise(
            env,
            async move { Ok(Notice::from(command::run(&session, &line, &active_tools, confirm).await)) },
        )
    }

    /// Cancels the session's calls and gives up its clients. It does not wait for anything to stop.
    #[napi(catch_unwind)]
    pub fn close(&self, is_quitting: bool) {
        self.0.close(is_quitting);
    }
}

/// For a session that pi drops without a word.
impl Drop for Session {
    fn drop(&mut self) {
        self.0.close(false);
    }
}

impl From<notices::Notice> for Notice {
    fn from(notices::Notice { text, is_warning }: notices::Notice) -> Self {
        Self { text, is_warning }
    }
}

/// What the user has not been told yet.
#[napi(catch_unwind)]
pub fn take_notices() -> Vec<Notice> {
    notices::take().into_iter().map(Notice::from).collect()
}

/// The subcommands of `/codegraph` that begin with `prefix`.
#[napi(catch_unwind)]
pub fn completions(prefix: String) -> Vec<Completion> {
    let complete = |(name, description): (&str, &str)| Completion {
        value: name.into(),
        label: name.into(),
        description: description.into(),
    };
    command::completions(&prefix).map(complete).collect()
}

/// An answer in blocks for display, with no control characters.
#[napi(catch_unwind)]
pub fn layout(text: String) -> Vec<Block> {
    let convert = |block: answer::layout::Block| {
        let (file, first_line) = block.from.unzip();
        Block { text: block.text, file, first_line }
    };
    answer::layout::blocks(&text).into_iter().map(convert).collect()
}

/// `text` on one line, with no control characters.
#[napi(catch_unwind)]
pub fn one_line(text: String) -> String {
    text::one_line(&text)
}

/// Stops every server and closes every connection of this process. For the `exit` event.
#[napi(catch_unwind)]
pub fn close_all() {
    pool::POOL.close_all();
}
