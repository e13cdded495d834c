//! What a file defines and says, in terms that all languages share. It is made from the file's text alone.

mod builder;
mod definition;
mod draft;
mod expression;
mod file;
mod ids;

pub use builder::Builder;
pub use definition::{ALL, DEFAULT, Definition, Flags, Kind, WHOLE};
pub use draft::Draft;
pub use expression::{Form, Place, Record, Space};
pub use file::{Outline, Region};
pub use ids::{DefinitionId, Expr, List, ScopeId};
