//! A session's error. Its text is for the user or the model: the cause, then the remedy.

pub use codegraph::{Error, Result};

pub fn from_question(error: workspace::Error) -> Error {
    match error {
        workspace::Error::NoRepository(text) => Error::NoProject(text),
        workspace::Error::WrongCall(text) | workspace::Error::Unfinished(text) => Error::Command(text),
    }
}
