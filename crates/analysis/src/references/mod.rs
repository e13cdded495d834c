//! Where a symbol is used. Text finds the places, and syntax judges each.

mod hit;
mod lookup;
mod query;
mod relatives;
mod search;
mod sieve;
mod sites;
mod verdict;

pub use hit::{Hit, Role, Verdict};
pub use lookup::{Uses, all_uses, candidates, definitions, definitions_in, is_at, locality, uses};
pub use query::Query;
pub use relatives::{constructions, descendants};
pub use search::Search;
pub use sites::{Defined, Site, defined, holder_at, line_around, sites};
pub use verdict::role_of;
