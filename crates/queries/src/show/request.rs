//! What is asked to be shown.

use text::one_line;
use workspace::{Error, Result};

const MAX_ENTRIES: usize = 50;
const MAX_ENTRY_CHARACTERS: usize = 500;

pub struct Request {
    pub entries: Vec<String>,
    pub is_brief: bool,
}

impl Request {
    pub fn new(given: Vec<String>, is_brief: bool) -> Result<Self> {
        let mut seen = rustc_hash::FxHashSet::default();
        let entries =
            given.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty() && seen.insert(*entry));
        let entries: Vec<String> = entries.map(String::from).collect();
        let too_long = entries.iter().find(|entry| entry.chars().count() > MAX_ENTRY_CHARACTERS);
        Err(Error::WrongCall(match (entries.len(), too_long) {
            (0, _) => "Name something to show, such as total, Cart.total or src/cart.ts:12.".into(),
            (all, _) if all > MAX_ENTRIES => {
                format!("{all} names are too many. Give at most {MAX_ENTRIES} at once.")
            }
            (_, Some(entry)) => {
                format!(
                    "\"{:.60}…\" is too long. Give at most {MAX_ENTRY_CHARACTERS} characters of it.",
                    one_line(entry)
                )
            }
            _ => return Ok(Self { entries, is_brief }),
        }))
    }
}
