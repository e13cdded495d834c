use rusqlite::ErrorCode;

pub type ReadResult<T> = Result<T, ReadError>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    /// No file, or a database with no table.
    #[error("there is no index")]
    Absent,
    /// A file that may be the user's.
    #[error("the file is no index")]
    Foreign,
    #[error("its database is damaged")]
    Damaged,
    /// codegraph may read it well enough.
    #[error("{0}")]
    Unfamiliar(String),
    #[error("it kept changing, or was too slow to read")]
    Busy,
}

impl From<rusqlite::Error> for ReadError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged,
            Some(ErrorCode::OperationInterrupted | ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                Self::Busy
            }
            Some(ErrorCode::CannotOpen | ErrorCode::SystemIoFailure) => {
                Self::Unfamiliar("it cannot be opened".into())
            }
            // SQLite's own words would quote the repository's schema.
            _ => Self::Unfamiliar("its tables are not as we know them".into()),
        }
    }
}
