//! Where a symbol is used. Text finds the places, and syntax judges each.

mod hit;
mod lookup;
mod relatives;
mod search;
mod sites;
mod verdict;

pub use hit::{Hit, Role, Verdict};
pub use lookup::{Query, Uses, definitions, is_at, uses};
pub use relatives::{constructions, descendants};
pub use search::Search;
pub use sites::{Defined, Site, holder_at, sites};
pub use verdict::role_of;
