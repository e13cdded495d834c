//! The addon's threads, and the one engine that runs on them.

use std::sync::{Arc, LazyLock};

use session::Engine;
use tokio::runtime::{Builder, Runtime};

use crate::panics;

/// One worker is enough: it only moves lines between sockets and the threads that do the work. Those
/// come and go as needed. They must not be few, since on Windows each child's pipes hold two.
pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(1).thread_name("pi-codegraph").enable_all();
    builder.build().expect("the system refused a thread or a file descriptor")
});

pub static ENGINE: LazyLock<Arc<Engine>> = LazyLock::new(|| {
    panics::silence();
    let engine = Engine::new(RUNTIME.handle());
    panics::report_to(engine.clone());
    engine
});

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_pipes_of_many_servers_leave_threads_for_other_work() {
        let (begin, begun) = mpsc::channel();
        let mut pipes = Vec::new();
        for _ in 0..32 {
            let (pipe, silence) = mpsc::channel::<()>();
            let begin = begin.clone();
            RUNTIME.spawn_blocking(move || (begin.send(()), silence.recv()));
            begun.recv_timeout(Duration::from_secs(30)).expect("no thread was free");
            pipes.push(pipe);
        }
    }
}
