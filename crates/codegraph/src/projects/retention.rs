//! How long each connection is kept. Pure: the registry supplies the time and does the closing.

use std::time::Duration;

use tokio::time::Instant;

use crate::connection::Holding;

/// Frees the daemon's memory, and covers a session that never says goodbye.
const IDLE: Duration = Duration::from_secs(600);
/// Makes going back to a project instant after new, reload or a switch.
const LINGER: Duration = Duration::from_secs(60);
/// Each open project keeps a daemon of some hundred MB alive.
const MAX_OPEN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Keeps a spawned server running between calls.
    Session,
    /// Also keeps the connection from being closed as idle.
    Call,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    sessions: usize,
    calls: usize,
    last_used: Instant,
    lingers_until: Option<Instant>,
}

impl Usage {
    pub fn new(now: Instant) -> Self {
        Self { sessions: 0, calls: 0, last_used: now, lingers_until: None }
    }

    pub fn acquire(&mut self, purpose: Purpose, now: Instant) {
        match purpose {
            Purpose::Session => self.sessions += 1,
            Purpose::Call => {
                self.calls += 1;
                self.last_used = now;
            }
        }
    }

    pub fn release(&mut self, purpose: Purpose, now: Instant) {
        match purpose {
            Purpose::Session => {
                self.sessions -= 1;
                self.lingers_until = Some(now + LINGER);
            }
            Purpose::Call => {
                self.calls -= 1;
                self.last_used = now;
            }
        }
    }

    pub fn stop_lingering(&mut self) {
        self.lingers_until = None;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub usage: Usage,
    pub holding: Holding,
}

impl Standing {
    fn is_open(&self) -> bool {
        matches!(self.holding, Holding::Socket | Holding::Process)
    }

    fn deadline(&self, now: Instant) -> Option<Instant> {
        let Usage { sessions, calls, last_used, lingers_until } = self.usage;
        match self.holding {
            _ if calls > 0 => None,
            Holding::Nothing => None,
            _ if sessions > 0 => Some(last_used + IDLE),
            Holding::Process => Some(now),
            Holding::Socket | Holding::Failure => Some(lingers_until.unwrap_or(now).min(last_used + IDLE)),
        }
    }
}

/// When each connection is to be closed, if ever.
pub fn deadlines(standings: &[Standing], now: Instant) -> Vec<Option<Instant>> {
    let mut deadlines: Vec<_> = standings.iter().map(|standing| standing.deadline(now)).collect();
    let stays_open =
        |&at: &usize| standings[at].is_open() && deadlines[at].is_none_or(|deadline| deadline > now);
    let mut open: Vec<usize> = (0..standings.len()).filter(stays_open).collect();
    let excess = open.len().saturating_sub(MAX_OPEN);
    open.retain(|&at| standings[at].usage.calls == 0);
    open.sort_by_key(|&at| standings[at].usage.last_used);
    for at in open.into_iter().take(excess) {
        deadlines[at] = Some(now);
    }
    deadlines
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn busy_clients_stay_and_the_least_recently_used_go(
            clients in prop::collection::vec((0..2usize, 0..2usize, 0..700u64, 0..4usize), 0..12),
        ) {
            let start = Instant::now();
            let now = start + Duration::from_secs(700);
            let standings: Vec<_> = clients.iter().map(|&(sessions, calls, second, holding)| {
                let last_used = start + Duration::from_secs(second);
                Standing {
                    usage: Usage { sessions, calls, last_used, lingers_until: Some(last_used + LINGER) },
                    holding: [Holding::Nothing, Holding::Failure, Holding::Socket, Holding::Process][holding],
                }
            }).collect();
            let judged = standings.iter().zip(deadlines(&standings, now)).filter(|(client, _)| client.is_open());
            let (closed, kept): (Vec<_>, Vec<_>) = judged.partition(|(_, at)| at.is_some_and(|at| at <= now));
            let idle_kept: Vec<_> = kept.iter().map(|kept| kept.0).filter(|kept| kept.usage.calls == 0).collect();
            prop_assert!(kept.len() <= MAX_OPEN || idle_kept.is_empty());
            for client in &idle_kept {
                prop_assert!(now < client.usage.last_used + IDLE);
                prop_assert!(client.usage.sessions > 0 || client.holding == Holding::Socket);
            }
            for (client, _) in closed {
                prop_assert_eq!(client.usage.calls, 0);
                if client.usage.sessions > 0 && now < client.usage.last_used + IDLE {
                    prop_assert!(kept.len() >= MAX_OPEN);
                    prop_assert!(idle_kept.iter().all(|kept| kept.usage.last_used >= client.usage.last_used));
                }
            }
        }
    }
}
