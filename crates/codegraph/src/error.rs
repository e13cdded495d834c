//! What can go wrong with codegraph. The text is for the user or the model: the cause, then the remedy.

use std::time::Duration;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(
        "codegraph is not on PATH, and did not come with pi-codegraph-native. Install this package again with \
         optional dependencies allowed, or run `npm install -g @colbymchenry/codegraph`."
    )]
    NotInstalled,
    #[error("Cannot find the executable `{0}`. Correct \"command\" in codegraph.json, then /reload.")]
    NoSuchCommand(String),
    #[error("Cannot run the sidecar {path}: {reason}. Make it executable, or reinstall pi-codegraph-native.")]
    Sidecar { path: String, reason: String },
    #[error("codegraph did not start: {reason}. Run /codegraph doctor in pi.{}", quoted(stderr))]
    Start { reason: String, stderr: String },
    #[error("codegraph stopped before it answered. The next call starts it again.{}", quoted(stderr))]
    Disconnected { stderr: String },
    #[error(
        "codegraph did not answer within {} s. The next call reconnects; \"callTimeoutSeconds\" in \
         codegraph.json sets this limit.{}", limit.as_secs_f64(), quoted(stderr)
    )]
    Timeout { limit: Duration, stderr: String },
    #[error("codegraph's reply is over the limit of {0} MiB. Ask a narrower question.")]
    TooLarge(usize),
    #[error("codegraph's reply cannot be read ({0}). Ask again.")]
    Malformed(String),
    #[error("codegraph refused the call: {0}")]
    Refused(String),
    /// A subcommand that failed, in its own words.
    #[error("{0}")]
    Subcommand(String),
    #[error("Another codegraph holds the index's lock.")]
    Locked,
    #[error("{0}")]
    NoProject(String),
    /// A result that the server itself marked as an error.
    #[error("{0}")]
    Tool(String),
    /// Something that was asked cannot be done as it was asked.
    #[error("{0}")]
    Command(String),
    #[error("Cancelled.")]
    Cancelled,
    #[error("This failed because of a bug in pi-codegraph-native. Trying again may work.")]
    Bug,
}

impl From<mcp::Error> for Error {
    fn from(error: mcp::Error) -> Self {
        match error {
            mcp::Error::Closed => Self::Disconnected { stderr: String::new() },
            mcp::Error::TooLarge(limit) => Self::TooLarge(limit),
            mcp::Error::Malformed(reason) => Self::Malformed(reason),
            mcp::Error::Refused(words) => Self::Refused(text::printable(&words)),
        }
    }
}

fn quoted(stderr: &str) -> String {
    if stderr.is_empty() { String::new() } else { format!("\nIts last output:\n{stderr}") }
}

impl Error {
    /// For the model, which cannot type the remedy.
    pub fn unusable(problem: &str) -> Self {
        Self::NoProject(format!("{problem} That is for the user to do; use other tools meanwhile."))
    }

    /// Adds what the server last wrote, to the errors that quote it.
    pub fn quoting(mut self, output: String) -> Self {
        if let Self::Start { stderr, .. } | Self::Disconnected { stderr } | Self::Timeout { stderr, .. } =
            &mut self
        {
            *stderr = output;
        }
        self
    }
}
