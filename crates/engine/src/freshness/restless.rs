//! Remembers what is not worth waiting for, so that a file that never settles slows one call only.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use tokio::time::Instant;

/// Written again this often while one call waits, a file is being written by a program.
const MAX_STRIKES: u32 = 2;
/// How long an excuse lasts after its file was last seen behind.
const MEMORY: Duration = Duration::from_secs(60);

/// Something that the index is behind on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sighting {
    pub name: String,
    pub modified: Option<SystemTime>,
}

impl Sighting {
    pub const UNNAMED: Self = Self { name: String::new(), modified: None };
}

/// Within one call: each file's last version, and how often it has changed.
#[derive(Default)]
pub struct Strikes(HashMap<String, (Option<SystemTime>, u32)>);

#[derive(Default)]
pub struct Restless {
    /// Versions that a call has already waited for in vain.
    stuck: HashMap<Sighting, Instant>,
    churning: HashMap<String, Instant>,
}

impl Restless {
    pub fn is_worth_waiting(&mut self, behind: &[Sighting], strikes: &mut Strikes, now: Instant) -> bool {
        self.stuck.retain(|_, seen| now < *seen + MEMORY);
        self.churning.retain(|_, seen| now < *seen + MEMORY);
        for sighting @ Sighting { name, modified } in behind {
            self.stuck.entry(sighting.clone()).and_modify(|seen| *seen = now);
            let (version, count) = strikes.0.entry(name.clone()).or_insert((*modified, 0));
            *count += u32::from(version != modified);
            *version = *modified;
            if *count >= MAX_STRIKES || self.churning.contains_key(name) {
                self.churning.insert(name.clone(), now);
            }
        }
        behind.iter().any(|sighting| {
            let is_excused = if *sighting == Sighting::UNNAMED {
                self.has_churning(now)
            } else {
                self.is_churning(&sighting.name, now)
            };
            !is_excused && !self.stuck.contains_key(sighting)
        })
    }

    pub fn give_up(&mut self, behind: Vec<Sighting>, now: Instant) {
        self.stuck.extend(behind.into_iter().map(|sighting| (sighting, now)));
    }

    pub fn mark_churning(&mut self, sightings: impl Iterator<Item = Sighting>, now: Instant) {
        self.churning.extend(sightings.map(|sighting| (sighting.name, now)));
    }

    pub fn is_churning(&self, name: &str, now: Instant) -> bool {
        self.churning.get(name).is_some_and(|seen| now < *seen + MEMORY)
    }

    pub fn has_churning(&self, now: Instant) -> bool {
        self.churning.keys().any(|name| self.is_churning(name, now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn sighting(name: impl ToString, version: u64) -> Sighting {
        Sighting {
            name: name.to_string(),
            modified: Some(SystemTime::UNIX_EPOCH + Duration::from_secs(version)),
        }
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn whatever_came_before_a_new_edit_is_waited_for_once(
            history in prop::collection::vec((prop::collection::vec((0..3u8, 0..4u64), 0..3), any::<bool>()), 0..12),
        ) {
            let (mut restless, mut strikes, now) = (Restless::default(), Strikes::default(), Instant::now());
            let mut behind = Vec::new();
            for (files, gives_up) in history {
                behind = files.into_iter().map(|(name, version)| sighting(name, version)).collect();
                if restless.is_worth_waiting(&behind, &mut strikes, now) && gives_up {
                    restless.give_up(behind.clone(), now);
                }
            }
            for version in 0..3 {
                let behind = [behind.clone(), vec![sighting("edited", version)]].concat();
                prop_assert!(restless.is_worth_waiting(&behind, &mut Strikes::default(), now));
                restless.give_up(behind.clone(), now);
                prop_assert!(!restless.is_worth_waiting(&behind, &mut Strikes::default(), now));
            }
        }
    }

    #[test]
    fn a_file_that_keeps_changing_is_excused_until_it_has_been_quiet_for_a_minute() {
        let (mut restless, mut strikes, now) = (Restless::default(), Strikes::default(), Instant::now());
        let waits = [0, 1, 2]
            .map(|version| restless.is_worth_waiting(&[sighting("log", version)], &mut strikes, now));
        assert_eq!(waits, [true, true, false]);
        let behind = [sighting("log", 9), Sighting::UNNAMED];
        assert!(!restless.is_worth_waiting(&behind, &mut Strikes::default(), now));
        assert!(restless.is_worth_waiting(&behind, &mut Strikes::default(), now + MEMORY));
    }
}
