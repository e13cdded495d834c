//! Pure functions on what codegraph writes for people and models.

pub mod filler;
pub mod notes;
pub mod progress;
pub mod relations;
pub mod source;
