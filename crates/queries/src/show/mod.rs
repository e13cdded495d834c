//! `codegraph_show`: the code that is named, whole and with nothing else, with no server.

mod lookup;
mod request;
mod wording;

pub use lookup::{answer, find, mentioned};
pub use request::Request;
