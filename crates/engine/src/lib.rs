//! Projects, sessions, features and `/codegraph`. See `docs/architecture.md`.

mod answer;
mod cache;
mod changes;
mod code;
pub mod command;
mod connection;
mod engine;
mod error;
mod features;
mod files;
mod freshness;
mod fuzzy;
mod identifiers;
mod jobs;
mod notices;
mod projects;
mod rivals;
mod scope;
mod session;
mod settings;
pub mod shell;
mod work;

pub use answer::{Answer, Details};
pub use codegraph::Environment;
pub use engine::Engine;
pub use error::{Error, Result};
pub use features::layout;
pub use features::leads::Leads;
pub use features::mentions::Suggestion;
pub use features::notes::Note;
pub use features::repeats::SentAnswer;
pub use notices::Notice;
pub use rivals::ForeignTool;
pub use session::{Host, OfferedTool, Session, Surroundings, built_in_tools};
pub use settings::Moment;
