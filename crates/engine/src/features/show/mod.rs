//! `codegraph_show`: the code that is named, whole and with nothing else, with no server.

mod declaration;
mod lookup;
mod wording;

pub use declaration::{Request, SHOW, declaration};
pub use lookup::{answer, find, mentioned};
