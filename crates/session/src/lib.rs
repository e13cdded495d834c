//! pi's life cycle: tools, steps, notes, mentions and `/codegraph`. See `docs/architecture.md`.

pub mod command;
mod declarations;
mod engine;
mod error;
mod fuzzy;
mod guidance;
mod index_hints;
mod jobs;
pub mod layout;
mod mentions;
mod notes;
mod project_files;
mod repeats;
mod rivals;
mod session;
mod settings;

pub use codegraph::notices::Notice;
pub use engine::Engine;
pub use error::{Error, Result};
pub use mentions::Suggestion;
pub use notes::Note;
pub use repeats::SentAnswer;
pub use rivals::ForeignTool;
pub use session::{Host, OfferedTool, Session, Surroundings, built_in_tools};
pub use settings::Moment;
