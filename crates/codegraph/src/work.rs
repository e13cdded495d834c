//! Gives each piece of work a thread of its own.
//!
//! There it may read files as it likes: a slow mount holds up neither pi nor the thread that carries the
//! sockets, which only wakes it.

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Workers(pub Handle);

impl Workers {
    /// The work begins now, and ends at its next `await` once cancelled. The result does not wait for that.
    pub fn run<T: Send + 'static, Work: Future<Output = Result<T>> + Send + 'static>(
        &self,
        cancelled: CancellationToken,
        work: Work,
    ) -> impl Future<Output = Result<T>> + use<T, Work> {
        let work = cancelled.clone().run_until_cancelled_owned(work);
        let thread = self.0.spawn_blocking(|| Handle::current().block_on(work));
        async move {
            match cancelled.run_until_cancelled(thread).await {
                Some(Ok(Some(result))) => result,
                Some(Err(_panic)) => Err(Error::Bug),
                Some(Ok(None)) | None => Err(Error::Cancelled),
            }
        }
    }

    /// For work that nobody waits for.
    pub fn detach(&self, cancelled: CancellationToken, work: impl Future<Output = ()> + Send + 'static) {
        self.0.spawn_blocking(|| Handle::current().block_on(cancelled.run_until_cancelled_owned(work)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_that_is_stuck_in_the_system_holds_up_neither_its_caller_nor_other_work() {
        let workers = Workers(Handle::current());
        let (unstick, stuck) = std::sync::mpsc::channel::<()>();
        let (begin, begun) = tokio::sync::oneshot::channel();
        let cancelled = CancellationToken::new();
        let first = workers.run(cancelled.clone(), async move { Ok(begin.send(()).map(|()| stuck.recv())) });
        begun.await.unwrap();
        assert_eq!(workers.run(CancellationToken::new(), async { Ok(2) }).await, Ok(2));
        cancelled.cancel();
        assert_eq!(first.await, Err(Error::Cancelled));
        drop(unstick);
    }
}
