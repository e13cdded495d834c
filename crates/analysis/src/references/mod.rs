//! Where a symbol is used. Text finds the places, and syntax judges each.

mod guesses;
mod hit;
mod lookup;
mod modules;
mod namesakes;
mod query;
mod relatives;
mod remarks;
mod search;
mod sieve;
mod sites;
mod spelling;
mod verdict;

pub use guesses::{FEW_UNLIKELY, Guesses};
pub use hit::{Doubt, Hit, Role, Verdict};
pub use lookup::{Uses, all_uses, uses};
pub use modules::Module;
pub use namesakes::{all_definitions, candidates, definitions, definitions_in, is_at, locality};
pub use query::Query;
pub use relatives::{constructions, descendants};
pub use search::Search;
pub use sites::{Defined, Site, defined, holder_at, line_around, receiver_name, sites};
pub use spelling::{Spelling, resembles};
pub use verdict::role_of;
