//! What we do for the model and the user. No feature imports another.

pub mod asking;
pub mod check;
pub mod file_tests;
pub mod guidance;
pub mod layout;
pub mod leads;
pub mod mentions;
pub mod notes;
pub mod repeats;
pub mod show;
pub mod uses;
