//! Spaces out attempts that keep failing.

use std::time::Duration;

use tokio::time::Instant;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// Someone who has just repaired their installation should not wait longer than this.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    pause: Duration,
    until: Instant,
}

impl Backoff {
    pub fn after(previous: Option<Self>, now: Instant) -> Self {
        let pause = previous.map_or(FIRST_PAUSE, |previous| LONGEST_PAUSE.min(previous.pause * 2));
        Self { pause, until: now + pause }
    }

    pub fn is_over(&self, now: Instant) -> bool {
        now >= self.until
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_of_constant_calls_makes_about_one_attempt_a_minute() {
        let (start, mut backoff, mut attempts) = (Instant::now(), None, Vec::new());
        for second in 0..3600 {
            let now = start + Duration::from_secs(second);
            if backoff.is_none_or(|backoff: Backoff| backoff.is_over(now)) {
                backoff = Some(Backoff::after(backoff, now));
                attempts.push(second);
            }
        }
        assert_eq!(attempts[..9], [0, 1, 3, 7, 15, 31, 63, 123, 183]);
        assert_eq!(attempts.len(), 65);
    }
}
