use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Enough for the deepest tree that is read and the longest chain of types that is followed, in a debug build too.
const STACK_BYTES: usize = 32 << 20;
/// More would take the machine from the commands that the model runs meanwhile.
const MAX_THREADS: usize = 4;

fn spawner() -> thread::Builder {
    thread::Builder::new().name("analysis".into()).stack_size(STACK_BYTES)
}

/// Every question starts here, because its caller's stack may be small.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let running = spawner().spawn_scoped(scope, work).expect("the system refused a thread");
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub fn in_parallel<T: Sync>(items: &[T], work: impl Fn(&T) + Sync) {
    let next = AtomicUsize::new(0);
    let drain = || {
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            work(item);
        }
    };
    if items.len() < 2 {
        return drain();
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS).min(items.len());
    thread::scope(|scope| {
        for _ in 1..threads {
            // Without it, the other threads do its share.
            drop(spawner().spawn_scoped(scope, drain));
        }
        drain();
    });
}
