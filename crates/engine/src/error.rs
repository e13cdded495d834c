//! The engine's error. Its text is for the user or the model: the cause, then the remedy.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Codegraph(codegraph::Error),
    #[error("{0}")]
    NoProject(String),
    /// A result that the server itself marked as an error.
    #[error("{0}")]
    Tool(String),
    #[error("{0}")]
    Command(String),
    /// The call was right, but something that it needs has failed.
    #[error("{0}")]
    Unfinished(String),
    #[error("Cancelled.")]
    Cancelled,
    #[error("This failed because of a bug in pi-codegraph-native. Trying again may work.")]
    Bug,
}

impl Error {
    /// For the model, which cannot type the remedy.
    pub(crate) fn unusable(problem: &str) -> Self {
        Self::NoProject(format!("{problem} That is for the user to do; use other tools meanwhile."))
    }
}

impl From<codegraph::Error> for Error {
    fn from(error: codegraph::Error) -> Self {
        match error {
            codegraph::Error::Cancelled => Self::Cancelled,
            other => Self::Codegraph(other),
        }
    }
}
