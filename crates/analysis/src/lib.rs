//! Reads source code, and knows nothing else: no disk, clock or database.
//!
//! A [`Workspace`] is one question's view of some [`Files`]. The questions are [`definitions`], [`uses`],
//! [`show`], [`judge`], [`tests_of`] and [`tests_reaching`].

// The tests of `queries` share a file with ours, which names this crate.
#[cfg(test)]
extern crate self as analysis;

mod breaks;
mod checks;
mod coverage;
mod diagnostics;
mod excerpts;
mod files;
mod language;
mod languages;
mod layout;
mod likely_tests;
mod outline;
mod project;
mod reach;
mod references;
mod resolve;
mod span;
#[cfg(test)]
mod tests;
mod threads;
mod tree;
mod vocabulary;
mod words;

pub use breaks::{Alteration, Break, Cause, Change, ChangedSymbol, Judgement, judge, looks_reformatted};
pub use coverage::{Coverage, Gap};
pub use diagnostics::Fault;
pub use excerpts::{
    Excerpt, Found, Matches, Row, Shape, Shown, Wishes, definitions_meant, first_place_of, show, split_path,
};
pub use files::{Files, Pace, Unread};
pub use languages::other::{
    Glimpse, glance, is_among_tests, is_asset, is_document, is_never_run, is_source, is_written_by_hand,
    runs_tests,
};
pub use languages::{is_code, is_parsed, is_run_by_folder, may_hold_code};
pub use likely_tests::{Seed, tests_of, well_founded_tests_of};
pub use outline::Kind;
pub use project::{Cache, MAX_PARSED_BYTES, Workspace};
pub use reach::{Reached, tests_reaching};
pub use references::{
    Defined, Doubt, Query, Role, Site, Uses, Verdict, all_definitions, all_uses, definitions, is_at, uses,
};
pub use threads::in_parallel;
pub use words::has_word;
