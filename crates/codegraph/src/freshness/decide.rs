//! Whether a call asks now, waits, or has the index synced, and whether it asks again.
//! Pure: the caller looks and acts.

use crate::index::SyncLock;

#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// Files that were behind when the call came, still are, and could be taken in.
    pub awaited_files: usize,
    pub lock: SyncLock,
    /// The index has changed since it was last seen with no sync under way.
    pub is_halfway: bool,
    /// The watcher has had its moment, or there is none.
    pub is_watcher_late: bool,
    pub is_own_sync_running: bool,
    pub may_sync: bool,
    pub is_out_of_time: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Ask,
    Wait,
    Sync,
}

pub fn next_step(now: Situation) -> Step {
    let is_fresh = now.awaited_files == 0 && !now.is_halfway;
    if is_fresh || now.is_out_of_time || now.lock == SyncLock::Stale {
        Step::Ask
    } else if matches!(now.lock, SyncLock::Held(_)) || now.is_own_sync_running || !now.is_watcher_late {
        Step::Wait
    } else if now.may_sync {
        Step::Sync
    } else {
        Step::Ask
    }
}

/// A project that is always syncing would otherwise never let an answer through.
const MAX_ASKS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Answered {
    pub asks: usize,
    /// A sync changed the index while codegraph was reading it.
    pub was_overtaken: bool,
    /// codegraph holds source back as changed, although the index has it or can still take it in.
    pub is_withholding: bool,
    pub is_out_of_time: bool,
}

pub fn should_ask_again(answer: Answered) -> bool {
    (answer.was_overtaken || answer.is_withholding) && answer.asks < MAX_ASKS && !answer.is_out_of_time
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_call_asks_when_fresh_or_helpless_and_never_syncs_beside_another_sync(
            awaited_files in 0..2usize,
            lock in prop::sample::select(&[SyncLock::Free, SyncLock::Held(None), SyncLock::Abandoned, SyncLock::Stale][..]),
            [is_halfway, is_watcher_late, is_own_sync_running, may_sync, is_out_of_time]: [bool; 5],
        ) {
            let step = next_step(Situation { awaited_files, lock, is_halfway, is_watcher_late, is_own_sync_running, may_sync, is_out_of_time });
            if (awaited_files == 0 && !is_halfway) || is_out_of_time {
                prop_assert_eq!(step, Step::Ask);
            } else if may_sync && lock != SyncLock::Stale {
                prop_assert_ne!(step, Step::Ask);
            }
            if is_own_sync_running || lock == SyncLock::Held(None) || !may_sync {
                prop_assert_ne!(step, Step::Sync);
            }
        }
    }
}
