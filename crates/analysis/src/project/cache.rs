use std::hash::BuildHasher;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::coverage::Gap;
use crate::outline::Outline;
use crate::vocabulary::Vocabulary;

/// The outlines of about 3 MB of source.
const MAX_OUTLINE_BYTES: usize = 20 << 20;
/// The vocabularies of about 20,000 files. Those of further files are made for each question.
const MAX_VOCABULARY_BYTES: usize = 20 << 20;

/// What one question leaves for the next. Nothing in it can go stale: it is found by stamp or by content.
#[derive(Default)]
pub struct Cache {
    vocabularies: Mutex<Vocabularies>,
    outlines: Mutex<Outlines>,
}

#[derive(Default)]
struct Vocabularies {
    by_path: FxHashMap<String, (u64, Arc<Vocabulary>)>,
    bytes: usize,
}

#[derive(Default)]
struct Outlines {
    by_content: FxHashMap<u64, (Arc<Outline>, u64)>,
    bytes: usize,
    clock: u64,
}

impl Cache {
    pub fn clear(&self) {
        *self.vocabularies.lock() = Vocabularies::default();
        *self.outlines.lock() = Outlines::default();
    }

    pub(super) fn vocabulary(&self, path: &str, stamp: u64) -> Option<Arc<Vocabulary>> {
        self.vocabularies.lock().by_path.get(path).filter(|it| it.0 == stamp).map(|it| it.1.clone())
    }

    pub(super) fn keep_vocabulary(&self, path: &str, stamp: u64, vocabulary: &Arc<Vocabulary>) {
        let mut kept = self.vocabularies.lock();
        kept.bytes -= kept.by_path.remove(path).map_or(0, |old| old.1.bytes());
        if kept.bytes + vocabulary.bytes() <= MAX_VOCABULARY_BYTES {
            kept.bytes += vocabulary.bytes();
            kept.by_path.insert(path.into(), (stamp, vocabulary.clone()));
        }
    }

    pub(super) fn outline(
        &self,
        dialect: &str,
        text: &str,
        make: impl FnOnce() -> Result<Outline, Gap>,
    ) -> Result<Arc<Outline>, Gap> {
        let key = FxBuildHasher.hash_one((dialect, text));
        if let Some(known) = self.outlines.lock().touch(key).filter(|it| it.source() == text) {
            return Ok(known);
        }
        let outline = Arc::new(make()?);
        self.outlines.lock().keep(key, outline.clone());
        Ok(outline)
    }
}

impl Outlines {
    fn touch(&mut self, key: u64) -> Option<Arc<Outline>> {
        self.clock += 1;
        let (outline, used) = self.by_content.get_mut(&key)?;
        *used = self.clock;
        Some(outline.clone())
    }

    fn keep(&mut self, key: u64, outline: Arc<Outline>) {
        self.bytes += outline.bytes();
        self.bytes -= self.by_content.insert(key, (outline, self.clock)).map_or(0, |old| old.0.bytes());
        if self.bytes <= MAX_OUTLINE_BYTES {
            return;
        }
        let mut by_age: Vec<_> = self.by_content.iter().map(|(&key, it)| (it.1, key)).collect();
        by_age.sort_unstable();
        // Making room for many at once keeps the sorting rare.
        for (_, key) in by_age {
            if self.bytes <= MAX_OUTLINE_BYTES / 8 * 7 {
                break;
            }
            self.bytes -= self.by_content.remove(&key).map_or(0, |old| old.0.bytes());
        }
    }
}
