pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the connection closed")]
    Closed,
    #[error("the reply is over {0} MiB")]
    TooLarge(usize),
    #[error("the reply cannot be read: {0}")]
    Malformed(String),
    /// The server's own words, which may hold anything.
    #[error("the server refused: {0}")]
    Refused(String),
}
