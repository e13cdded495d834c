//! A deadline that stands still while pi is suspended, since a reply may be waiting when it resumes.

use std::pin::pin;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use crate::error::{Error, Result};

/// How often a waiting deadline looks at the clock. Waking later than this means that we were suspended.
const TICK: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Deadline {
    limit: Duration,
    at: Mutex<Instant>,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self { limit, at: Mutex::new(Instant::now() + limit) }
    }

    /// When this share of the time will have been spent.
    pub fn share(&self, share: f32) -> Instant {
        *self.at.lock() - self.limit.mul_f32(1.0 - share)
    }

    pub async fn limit<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut work = pin!(work);
        loop {
            let wake = (Instant::now() + TICK).min(*self.at.lock()).max(Instant::now());
            if let Ok(outcome) = timeout_at(wake, &mut work).await {
                return Ok(outcome);
            }
            let overslept = wake.elapsed();
            let mut at = self.at.lock();
            if overslept > TICK {
                *at += overslept + TICK;
            } else if Instant::now() >= *at {
                return Err(Error::Timeout { limit: self.limit, stderr: String::new() });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::time::{advance, sleep};

    #[tokio::test(start_paused = true)]
    async fn it_counts_all_the_time_that_we_are_awake_and_none_other() {
        let deadline = Deadline::after(Duration::from_secs(60));
        let suspended = async {
            advance(Duration::from_secs(600)).await;
            sleep(Duration::from_secs(40)).await;
        };
        assert!(deadline.limit(suspended).await.is_ok());
        assert!(deadline.limit(sleep(Duration::from_secs(40))).await.is_err());
    }
}
