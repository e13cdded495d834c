//! The addon's exports. They only convert types; their comments become `index.d.ts`.

mod bridge;
mod logging;
mod panics;
mod runtime;
mod types;

use std::sync::Arc;

use napi::bindgen_prelude::{FnArgs, Object, Promise};
use napi::threadsafe_function::ThreadsafeFunction;
use napi::threadsafe_function::ThreadsafeFunctionCallMode::NonBlocking;
use napi::{Env, Result, Status};
use napi_derive::napi;
use serde_json::Value;

use crate::bridge::{Callback, promise};
use crate::runtime::{ENGINE, RUNTIME};
use crate::types::{
    Answer, Block, Completion, ForeignTool, Host, Invocation, Note, Notice, Occasion, Output, SentAnswer,
    Suggestions, Surroundings, Tool,
};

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
        let host = session::Host::from(host);
        logging::start_if_asked(&host.environment, &ENGINE);
        let session = session::Session::new(ENGINE.clone(), host);
        session.watch(move || on_change.call((), NonBlocking) == Status::Ok);
        Self(session)
    }

    /// Finds the project of `cwd` and the executable. No server starts unless the settings say so.
    #[napi(catch_unwind, ts_return_type = "Promise<void>")]
    pub fn refresh<'env>(
        &self,
        env: &'env Env,
        cwd: String,
        foreign_tools: Vec<ForeignTool>,
        occasion: Occasion,
        surroundings: Option<Surroundings>,
    ) -> Result<Object<'env>> {
        *self.0.surroundings.lock() = surroundings.map(Into::into).unwrap_or_default();
        let foreign_tools = foreign_tools.into_iter().map(Into::into).collect();
        promise(env, self.0.refresh(cwd.into(), foreign_tools, occasion.into()))
    }

    /// The tools that the model should have now.
    #[napi(catch_unwind)]
    pub fn tools(&self) -> Vec<Tool> {
        self.0.tools().into_iter().map(Tool::from).collect()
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

    /// A tool begins to run, called by the model or by the tool `parentId`. Our calls wait for it to end.
    #[napi(catch_unwind)]
    pub fn tool_started(&self, id: String, tool: String, parent_id: Option<String>) {
        self.0.tool_started(&id, &tool, parent_id.as_deref());
    }

    #[napi(catch_unwind)]
    pub fn tool_ended(&self, id: String, tool: String) {
        self.0.tool_ended(&id, &tool);
    }

    /// A tool has run, and may have written `path` or other files.
    #[napi(catch_unwind)]
    pub fn tool_finished(&self, tool: String, path: Option<String>) {
        self.0.tool_finished(&tool, path.as_deref());
    }

    /// A tool is about to run. The files are taken as they are before the first of a step. It never rejects.
    #[napi(catch_unwind, ts_return_type = "Promise<void>")]
    pub fn before_tool<'env>(
        &self,
        env: &'env Env,
        tool: String,
        path: Option<String>,
        command: Option<String>,
    ) -> Result<Object<'env>> {
        promise(env, self.0.before_tool(&tool, path, command))
    }

    /// All the tools of one message have ended. Gives a note, if there is something to say. It never rejects.
    #[napi(catch_unwind, ts_return_type = "Promise<Note | null>")]
    pub fn after_step<'env>(&self, env: &'env Env) -> Result<Object<'env>> {
        let note = self.0.after_step();
        promise(env, async { Ok(note.await?.map(Note::from)) })
    }

    /// Ends the waits of `beforeTool` and `afterStep`.
    #[napi(catch_unwind)]
    pub fn cancel_step(&self) {
        self.0.cancel_step();
    }

    /// The model has stopped. Gives a line for the person, if it has left sure breaks.
    #[napi(catch_unwind)]
    pub fn after_run(&self) -> Option<String> {
        self.0.after_run()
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
        promise(env, async { call.await.map(Answer::from) })
    }

    /// Ends the call of that `id` at once.
    #[napi(catch_unwind)]
    pub fn cancel(&self, id: String) {
        self.0.cancel(&id);
    }

    /// For each answer of one request, in order: its text with pointers for repeated source, or null.
    #[napi(catch_unwind, ts_return_type = "Promise<Array<string | null>>")]
    pub fn omit_repeats<'env>(&self, env: &'env Env, answers: Vec<SentAnswer>) -> Result<Object<'env>> {
        promise(env, self.0.omit_repeats(answers.into_iter().map(Into::into), bridge::to_js))
    }

    /// Keeps a text that is too long to send whole for some days, and gives its file.
    #[napi(catch_unwind, ts_return_type = "Promise<string>")]
    pub fn save_answer<'env>(&self, env: &'env Env, text: String) -> Result<Object<'env>> {
        let saved = self.0.save_answer(text);
        promise(env, async { Ok(saved.await?.to_string_lossy().into_owned()) })
    }

    /// Symbols for the `@` mention that ends `line`.
    #[napi(catch_unwind, ts_return_type = "Promise<Suggestions>")]
    pub fn suggest_mentions<'env>(&self, env: &'env Env, line: String) -> Result<Object<'env>> {
        let found = self.0.suggest_mentions(line);
        promise(env, async {
            let (prefix, items) = found.await?;
            Ok(Suggestions { prefix, items: items.into_iter().map(Into::into).collect() })
        })
    }

    /// The definitions that a prompt mentions, if any.
    #[napi(catch_unwind, ts_return_type = "Promise<Answer | null>")]
    pub fn expand_mentions<'env>(&self, env: &'env Env, prompt: String) -> Result<Object<'env>> {
        let found = self.0.expand_mentions(prompt);
        promise(env, async { Ok(found.await?.map(Answer::from)) })
    }

    /// Completes the symbol or the file in `/codegraph <line>`.
    #[napi(catch_unwind, ts_return_type = "Promise<Array<Completion>>")]
    pub fn complete_argument<'env>(&self, env: &'env Env, line: String) -> Result<Object<'env>> {
        let found = session::command::complete_argument(&self.0, line);
        promise(env, async { Ok(found.await?.into_iter().map(Completion::from).collect::<Vec<_>>()) })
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
        let confirm = move |question, detail| async move {
            let Ok(answer) = confirm.call_async((question, detail).into()).await else { return false };
            answer.await.unwrap_or(false)
        };
        let reply = session::command::run(&self.0, line, active_tools, confirm);
        promise(env, async { Ok(Notice::from(reply.await)) })
    }

    /// Cancels the session's calls and gives up its connections. It does not wait for anything to stop.
    #[napi(catch_unwind)]
    pub fn close(&self, is_quitting: bool) {
        if is_quitting { self.0.quit() } else { self.0.close() }
    }
}

/// For a session that pi drops without a word.
impl Drop for Session {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Runs `pi-codegraph-native <args>`, and gives what to print. `onProgress` gets a few words now and then.
#[napi(catch_unwind, ts_return_type = "Promise<Output>")]
pub fn run_command_line<'env>(
    env: &'env Env,
    invocation: Invocation,
    #[napi(ts_arg_type = "(line: string) => void")] on_progress: Callback<String>,
) -> Result<Object<'env>> {
    let invocation = cli::Invocation::from(invocation);
    let output = RUNTIME.spawn_blocking(move || {
        let find_index = |root: &_| ENGINE.codebase_indexed_at(root, &invocation.environment);
        cli::run(&invocation, &find_index, &|line| _ = on_progress.call(line, NonBlocking))
    });
    promise(env, async {
        Ok(Output::from(
            output.await.unwrap_or_else(|_panic| cli::Output::unfinished(&session::Error::Bug.to_string())),
        ))
    })
}

/// What the user has not been told yet.
#[napi(catch_unwind)]
pub fn take_notices() -> Vec<Notice> {
    ENGINE.notices.take().into_iter().map(Notice::from).collect()
}

/// What a session offers by default, before anything is known of its folder.
#[napi(catch_unwind)]
pub fn built_in_tools() -> Vec<Tool> {
    session::built_in_tools().into_iter().map(Tool::from).collect()
}

/// The subcommands of `/codegraph` that begin with `prefix`.
#[napi(catch_unwind)]
pub fn completions(prefix: String) -> Vec<Completion> {
    let complete = |(name, description): (&str, &str)| Completion {
        value: name.into(),
        label: name.into(),
        description: description.into(),
    };
    session::command::completions(&prefix).map(complete).collect()
}

/// An answer in blocks for display, with no control characters.
#[napi(catch_unwind)]
pub fn layout(text: String) -> Vec<Block> {
    session::layout::blocks(&text).into_iter().map(Block::from).collect()
}

/// `text` on one line, with no control characters.
#[napi(catch_unwind)]
pub fn one_line(text: String) -> String {
    text::one_line(&text)
}

/// Stops every server and closes every connection of this process. For the `exit` event.
#[napi(catch_unwind)]
pub fn close_all() {
    ENGINE.close_all();
    log::logger().flush();
}
