//! What a look-up gives, as plain values.

use crate::coverage::Coverage;
use crate::references::{Defined, Site};

#[derive(Debug, Default)]
pub struct Shown {
    /// One for each entry.
    pub found: Vec<Found>,
    pub coverage: Coverage,
}

#[derive(Debug, Default)]
pub struct Found {
    pub excerpts: Vec<Excerpt>,
    /// Definitions that only get a line.
    pub listed: Vec<Defined>,
    /// The entry names nothing, and the definitions are of the nearest name.
    pub is_near_miss: bool,
    pub matches: Matches,
    /// Of a folder: its folders, and the files that have no outline here.
    pub also_holds: Vec<String>,
    /// Why there is nothing, where that is more than "not found".
    pub problem: Option<String>,
}

/// The lines that hold a text.
#[derive(Debug, Default)]
pub struct Matches {
    pub sites: Vec<Site>,
    /// The files of the lines that are left out, each with their number.
    pub others: Vec<(String, usize)>,
}

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub path: String,
    /// Of the definition that it is, or is in. It may be empty.
    pub name: String,
    pub first_line: u32,
    pub last_line: u32,
    pub shape: Shape,
    pub rows: Vec<Row>,
    /// For where the rows do not fit: its head and each member's line. Empty if it has no members.
    pub outline: Vec<Row>,
    /// Its sure users, if it has few, and the number of places that are only possible.
    pub users: (Vec<Site>, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Whole,
    /// The head and members' lines of a long definition.
    Outline,
    FileOutline,
    /// The lines of a type's methods that stand outside it.
    Methods,
    /// Some lines of the definition, which is at these.
    Part(u32, u32),
    Lines,
    /// Its lines that call the other names.
    Calls,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    /// With its number. It is exact.
    Code(u32, String),
    /// These lines of a doc comment are left out.
    Doc(u32, u32),
    /// A line's number, its length and its start.
    Long(u32, usize, String),
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.excerpts.is_empty()
            && self.listed.is_empty()
            && self.matches.total() == 0
            && self.also_holds.is_empty()
    }
}

impl Matches {
    pub fn total(&self) -> usize {
        self.sites.len() + self.others.iter().map(|it| it.1).sum::<usize>()
    }
}
