//! Makes a call wait, briefly, for an index that is behind the files.

mod recent;
mod restless;
mod wait;

pub use recent::Activity;
pub use restless::Restless;
pub use wait::Question;
