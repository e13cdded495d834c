//! Threads, and stacks that are deep enough for what recurses.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Enough for the deepest tree that is read and the longest chain of types that is followed, in a debug build too.
/// Only the part that is used costs memory.
const STACK_BYTES: usize = 128 << 20;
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

/// For work that may recurse through so many bytes. `None` if the system refuses them.
pub fn with_stack_of<T>(bytes: usize, work: impl FnOnce() -> T) -> Option<T> {
    struct Lent<T>(T);
    // SAFETY: the caller waits while the other thread runs, so nothing is used by both at once.
    unsafe impl<T> Send for Lent<T> {}
    impl<T> Lent<T> {
        fn take(self) -> T {
            self.0
        }
    }
    if bytes <= STACK_BYTES / 2 {
        return Some(work());
    }
    let work = Lent(work);
    thread::scope(|scope| {
        let running = spawner().stack_size(bytes).spawn_scoped(scope, || Lent(work.take()())).ok()?;
        Some(running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).take())
    })
}

pub fn in_parallel<T: Sync>(items: &[T], work: impl Fn(&T) + Sync) {
    let next = AtomicUsize::new(0);
    let drain = || std::iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed))).for_each(&work);
    with_helpers(items.len(), &drain, drain);
}

/// Takes the items in their order, while other threads prepare those that are not ready. `take` must be able to wait
/// for one that another thread has begun.
pub fn in_turn<T: Sync>(
    items: &[T],
    is_ready: impl Fn(&T) -> bool + Sync,
    prepare: impl Fn(&T) + Sync,
    mut take: impl FnMut(&T),
) {
    let next = AtomicUsize::new(0);
    let prepare_one = || {
        let item = items.get(next.fetch_add(1, Ordering::Relaxed));
        item.filter(|it| !is_ready(it)).into_iter().for_each(&prepare);
        item.is_some()
    };
    with_helpers(items.iter().filter(|it| !is_ready(it)).count(), &|| while prepare_one() {}, || {
        for item in items {
            while !is_ready(item) && prepare_one() {}
            take(item);
        }
    });
}

fn with_helpers(jobs: usize, help: &(impl Fn() + Sync), work: impl FnOnce()) {
    // Asking takes several calls to the system.
    static THREADS: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for _ in 1..jobs.min(*THREADS).min(MAX_THREADS) {
            // Without it, the other threads do its share.
            drop(spawner().spawn_scoped(scope, help));
        }
        work();
    });
}
