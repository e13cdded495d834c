//! What the model has edited since the last prompt.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

/// Past this, what is known of earlier edits is dropped.
const MAX_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Ledger(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    files: HashMap<PathBuf, Versions>,
    /// Hashes of what is said only once in a prompt.
    said: HashSet<u64>,
}

#[derive(Clone)]
pub struct Versions {
    /// Before the first edit.
    pub original: Arc<str>,
    /// Before those edits that no note has looked at yet.
    pub unnoted: Arc<str>,
    /// An edit has left a syntax error, and the next one may finish its work.
    is_held: bool,
}

impl Ledger {
    pub fn clear(&self) {
        *self.0.lock() = Entries::default();
    }

    pub fn before_edit(&self, file: &Path, text: Arc<str>) {
        let files = &mut self.0.lock().files;
        if files.values().map(|known| known.original.len() + known.unnoted.len()).sum::<usize>() > MAX_BYTES {
            files.clear();
        }
        let first = Versions { original: text.clone(), unnoted: text.clone(), is_held: false };
        let known = files.entry(file.into()).or_insert(first);
        if !known.is_held {
            known.unnoted = text;
        }
    }

    pub fn hold(&self, file: &Path) {
        if let Some(known) = self.0.lock().files.get_mut(file) {
            known.is_held = true;
        }
    }

    /// What to compare `text` with. Of several edits that land together, only the first gets it.
    pub fn after_edit(&self, file: &Path, text: &str) -> Option<Versions> {
        let files = &mut self.0.lock().files;
        let known = files.get_mut(file)?;
        let now = Versions { original: known.original.clone(), unnoted: text.into(), is_held: false };
        Some(std::mem::replace(known, now)).filter(|before| *before.unnoted != *text)
    }

    pub fn has(&self, file: &Path) -> bool {
        self.0.lock().files.contains_key(file)
    }

    /// True only the first time.
    pub fn is_news(&self, file: &Path, subject: impl Hash) -> bool {
        self.0.lock().said.insert(FxBuildHasher.hash_one((file, subject)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn each_change_is_compared_once_however_the_edits_are_grouped(
            messages in prop::collection::vec((1usize..4, any::<bool>()), 1..8),
        ) {
            let (ledger, file) = (Ledger::default(), Path::new("a"));
            let mut on_disk = 0;
            let mut noted = 0;
            for (edits, is_unbalanced) in messages {
                (0..edits).for_each(|_| ledger.before_edit(file, on_disk.to_string().into()));
                on_disk += edits;
                if is_unbalanced {
                    ledger.hold(file);
                    continue;
                }
                let given: Vec<_> = (0..edits).filter_map(|_| ledger.after_edit(file, &on_disk.to_string())).collect();
                let given: Vec<_> = given.iter().map(|it| format!("{} {}", it.original, it.unnoted)).collect();
                prop_assert_eq!(given, [format!("0 {noted}")]);
                noted = on_disk;
            }
        }
    }
}
