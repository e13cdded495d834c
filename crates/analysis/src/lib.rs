//! Reads source code, and knows nothing else: no disk, clock or database.
//!
//! A [`Workspace`] is one question's view of some [`Files`]. The questions are [`definitions`], [`uses`],
//! [`show`], [`judge`] and [`tests_of`].

mod breaks;
mod excerpts;
mod files;
mod language;
mod languages;
mod layout;
mod likely_tests;
mod outline;
mod project;
mod references;
mod resolve;
mod span;
#[cfg(test)]
mod tests;
mod tree;
mod words;

pub use breaks::{Alteration, Break, Cause, Change, ChangedSymbol, Judgement, judge, looks_reformatted};
pub use excerpts::{
    Excerpt, Found, Matches, Row, Shape, Shown, Wishes, definitions_meant, first_place_of, show, split_path,
};
pub use files::{Files, Pace, Unread};
pub use languages::other::{Glimpse, glance, is_among_tests, is_document, is_source};
pub use languages::{is_code, is_parsed, may_hold_code};
pub use likely_tests::{Seed, tests_of};
pub use outline::Kind;
pub use project::{Cache, Coverage, Gap, MAX_PARSED_BYTES, Workspace, in_parallel};
pub use references::{Defined, Query, Role, Site, Uses, Verdict, all_uses, definitions, is_at, uses};
pub use words::has_word;
