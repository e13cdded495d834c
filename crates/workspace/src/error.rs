//! What can go wrong with a question. The text is for the user or the model: the cause, then the remedy.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The question cannot be answered as it was asked.
    #[error("{0}")]
    WrongCall(String),
    #[error("{0}")]
    NoRepository(String),
    /// The question was right, but something that it needs has failed.
    #[error("{0}")]
    Unfinished(String),
}
