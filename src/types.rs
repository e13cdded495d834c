//! What crosses the boundary, and how it converts.

use std::collections::HashMap;

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;
use serde_json::{Map, Value};

#[napi(object)]
pub struct Host {
    /// pi's agent folder, which holds the settings and the catalog of tools.
    pub agent_dir: String,
    /// The path of `mcp-tether`.
    pub tether: String,
    /// The package's folder. With it, the codegraph among its dependencies runs if there is no other.
    pub package_root: Option<String>,
    pub env: HashMap<String, String>,
}

/// A tool or command that is not ours.
#[napi(object)]
pub struct ForeignTool {
    pub name: String,
    pub source: String,
}

#[napi(object)]
pub struct Tool {
    pub name: String,
    pub description: String,
    #[napi(ts_type = "Record<string, unknown>")]
    pub input_schema: Map<String, Value>,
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
    pub details: AnswerDetails,
}

#[napi(object)]
pub struct AnswerDetails {
    #[napi(ts_type = "1")]
    pub format: u32,
    pub root: String,
    pub summary: String,
    pub warning: Option<String>,
}

/// Why a session looks at the disk again.
#[napi(string_enum = "lowercase")]
pub enum Occasion {
    Session,
    Prompt,
    Command,
}

/// An answer that is about to be sent to the model.
#[napi(object)]
pub struct SentAnswer {
    pub root: String,
    pub text: Utf16String,
    /// For a result of pi's `read`: the number of its first line. `root` is then the path that was read.
    pub read_from: Option<u32>,
}

impl From<SentAnswer> for session::SentAnswer {
    fn from(SentAnswer { root, text, read_from }: SentAnswer) -> Self {
        Self { root, text: crate::bridge::from_js(&text), read_from }
    }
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

impl From<Host> for session::Host {
    fn from(Host { agent_dir, tether, package_root, env }: Host) -> Self {
        Self {
            agent_dir: agent_dir.into(),
            tether: tether.into(),
            package: package_root.map(Into::into),
            environment: env.into_iter().collect(),
        }
    }
}

impl From<ForeignTool> for session::ForeignTool {
    fn from(ForeignTool { name, source }: ForeignTool) -> Self {
        Self { name, source }
    }
}

impl From<Occasion> for Option<session::Moment> {
    fn from(occasion: Occasion) -> Self {
        match occasion {
            Occasion::Session => Some(session::Moment::Session),
            Occasion::Prompt => Some(session::Moment::Prompt),
            Occasion::Command => None,
        }
    }
}

impl From<session::OfferedTool> for Tool {
    fn from(
        session::OfferedTool { name, description, input_schema, is_read_only }: session::OfferedTool,
    ) -> Self {
        Self { name, description, input_schema, is_read_only }
    }
}

impl From<session::Notice> for Notice {
    fn from(session::Notice { text, is_warning }: session::Notice) -> Self {
        Self { text, is_warning }
    }
}

impl From<text::answer::Answer> for Answer {
    fn from(text::answer::Answer { text, details }: text::answer::Answer) -> Self {
        let text::answer::Details { format, root, summary, warning } = details;
        Self { text, details: AnswerDetails { format, root, summary, warning } }
    }
}

impl From<session::layout::Block> for Block {
    fn from(block: session::layout::Block) -> Self {
        let (file, first_line) = block.from.unzip();
        Self { text: block.text, file, first_line }
    }
}

#[napi(object)]
pub struct Surroundings {
    /// Nobody sees a notice, and pi ends when a command does.
    pub is_unattended: bool,
    /// pi ignores the project's own configuration.
    pub is_untrusted: bool,
    /// Every tool that pi could give the model.
    pub known_tools: Vec<String>,
}

#[napi(object)]
pub struct Suggestions {
    /// The end of the line that an item replaces.
    pub prefix: String,
    pub items: Vec<Completion>,
}

impl From<Surroundings> for session::Surroundings {
    fn from(Surroundings { is_unattended, is_untrusted, known_tools }: Surroundings) -> Self {
        Self { is_unattended, is_untrusted, known_tools }
    }
}

impl From<session::Suggestion> for Completion {
    fn from(session::Suggestion { name, mention, description }: session::Suggestion) -> Self {
        Self { value: mention, label: name, description }
    }
}

impl From<session::command::Completion> for Completion {
    fn from(
        session::command::Completion { value, label, description }: session::command::Completion,
    ) -> Self {
        Self { value, label, description }
    }
}

/// What a step has broken, and which tests to run.
#[napi(object)]
pub struct Note {
    pub text: String,
    /// To be stored with the message.
    pub details: NoteDetails,
}

#[napi(object)]
pub struct NoteDetails {
    #[napi(ts_type = "1")]
    pub format: u32,
    pub summary: String,
    pub is_warning: bool,
}

impl From<session::Note> for Note {
    fn from(session::Note { text, summary, is_warning }: session::Note) -> Self {
        Self { text, details: NoteDetails { format: 1, summary, is_warning } }
    }
}

#[napi(object)]
pub struct Invocation {
    pub args: Vec<String>,
    pub cwd: String,
    /// The path of `mcp-tether`.
    pub tether: String,
    pub env: HashMap<String, String>,
}

impl From<Invocation> for cli::Invocation {
    fn from(Invocation { args, cwd, tether, env }: Invocation) -> Self {
        Self {
            arguments: args,
            folder: cwd.into(),
            tether: tether.into(),
            environment: env.into_iter().collect(),
        }
    }
}

#[napi(object)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub status: u8,
}

impl From<cli::Output> for Output {
    fn from(cli::Output { stdout, stderr, status }: cli::Output) -> Self {
        Self { stdout, stderr, status }
    }
}
