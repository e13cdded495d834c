//! What a sync of ours did not take in, so that no later call waits for it again.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use system::files::CLOCK_STEP;

use super::compare::{Change, Difference};

/// A file that changed during a sync counts as a program's for this long after its last change was seen.
const RESTLESS_MEMORY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Excuses(HashMap<String, Excuse>);

#[derive(Clone, Copy, PartialEq)]
enum Excuse {
    /// codegraph does not index this new file, by some rule beyond ours.
    NotIndexed,
    /// codegraph does not take this version in.
    Stuck(Option<SystemTime>),
    /// A program keeps writing it, last at this time.
    Restless(SystemTime),
}

impl Excuses {
    /// Learns from the differences before and after a sync. Both are in the order of their paths.
    pub fn learn(&mut self, before: &[Difference], after: &[Difference], has_succeeded: bool) {
        for now in after {
            let Ok(at) = before.binary_search_by(|earlier| earlier.path.cmp(&now.path)) else { continue };
            let excuse = match now.changed_at {
                _ if now.change == Change::Added && has_succeeded && before[at] == *now => Excuse::NotIndexed,
                Some(changed) if before[at] != *now => Excuse::Restless(changed),
                version => Excuse::Stuck(version),
            };
            self.0.insert(now.path.clone(), excuse);
        }
    }

    /// Drops the files that codegraph does not index, and forgets the excuses that no longer apply.
    pub fn sift(&mut self, differences: &mut Vec<Difference>) {
        self.0.retain(|path, excuse| {
            let Ok(at) = differences.binary_search_by(|difference| difference.path.cmp(path)) else {
                return false;
            };
            match (*excuse, differences[at].changed_at) {
                (Excuse::NotIndexed, _) => differences[at].change == Change::Added,
                (Excuse::Stuck(version), now) => version == now,
                (Excuse::Restless(last), Some(now)) => {
                    *excuse = Excuse::Restless(now);
                    now.elapsed().unwrap_or_default() < CLOCK_STEP && now < last + RESTLESS_MEMORY
                }
                (Excuse::Restless(_), None) => false,
            }
        });
        differences.retain(|difference| self.0.get(&difference.path) != Some(&Excuse::NotIndexed));
    }

    pub fn covers(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// Whoever wrote the file this time, it was not the program that keeps it restless.
    pub fn forget_restless(&mut self, path: &str) {
        if matches!(self.0.get(path), Some(Excuse::Restless(_))) {
            self.0.remove(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn differences() -> impl Strategy<Value = Vec<Difference>> {
        let change = prop::sample::select(&[Change::Added, Change::Modified][..]);
        prop::collection::btree_map("[a-c]", (change, 0..3u64), 0..3).prop_map(|files| {
            let version = |second| Some(SystemTime::UNIX_EPOCH + Duration::from_secs(second));
            files
                .into_iter()
                .map(|(path, (change, second))| Difference { path, change, changed_at: version(second) })
                .collect()
        })
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn only_what_a_sync_has_passed_over_is_excused_and_no_edit_is_hidden(
            before in differences(), after in differences(), later in differences(), has_succeeded: bool,
        ) {
            let mut excuses = Excuses::default();
            excuses.learn(&before, &after, has_succeeded);
            let mut sifted = later.clone();
            excuses.sift(&mut sifted);
            for difference in &later {
                let passed_over = before.iter().find(|earlier| earlier.path == difference.path && after.contains(earlier));
                if !sifted.contains(difference) {
                    prop_assert!(has_succeeded && difference.change == Change::Added && passed_over.is_some());
                } else if passed_over == Some(difference) {
                    prop_assert!(excuses.covers(&difference.path));
                } else if excuses.covers(&difference.path) {
                    prop_assert_eq!(passed_over.map(|earlier| earlier.changed_at), Some(difference.changed_at));
                }
            }
        }
    }
}
