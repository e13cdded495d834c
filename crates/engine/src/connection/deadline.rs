//! The one deadline of a call, which covers the start, every wait and every request.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    limit: Duration,
    at: Instant,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self { limit, at: Instant::now() + limit }
    }

    /// When waiting must end, so that there is time left to ask.
    pub fn halfway(&self) -> Instant {
        self.at - self.limit / 2
    }

    pub async fn limit<T>(&self, work: impl Future<Output = T>) -> codegraph::Result<T> {
        let timeout = codegraph::Error::Timeout { limit: self.limit, stderr: String::new() };
        timeout_at(self.at, work).await.map_err(|_| timeout)
    }
}
