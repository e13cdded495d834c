//! The code that is asked for by name, by place or by its text.

mod entry;
mod finder;
mod found;
mod names;
mod neighbours;
mod page;
mod text;

pub use entry::split_path;
pub use finder::{Wishes, definitions_meant, show};
pub use found::{Excerpt, Found, Matches, Row, Shape, Shown};
pub use text::first_place_of;
