//! Turns signals into bytes on a socket, so that one `poll` waits for them and for the host.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering};

use nix::errno::Errno;
use nix::libc::{self, c_int};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};

const FORWARDED: [Signal; 3] = [Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP];
/// The last real-time signal on Linux. Other systems refuse the numbers that they do not have.
const HIGHEST_SIGNAL: c_int = 64;

static HANDLER_END: AtomicI32 = AtomicI32::new(-1);

pub struct Signals(UnixStream);

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        writer.set_nonblocking(true)?;
        HANDLER_END.store(writer.into_raw_fd(), Ordering::Relaxed);
        let flags = SaFlags::SA_RESTART | SaFlags::SA_NOCLDSTOP;
        let action = SigAction::new(SigHandler::Handler(record), flags, SigSet::empty());
        for signal in FORWARDED.into_iter().chain([Signal::SIGCHLD]) {
            // SAFETY: `record` is async-signal-safe.
            unsafe { sigaction(signal, &action) }?;
        }
        Ok(Self(reader))
    }

    /// Never blocks. SIGCHLD is skipped: waking the tether was its whole purpose.
    pub fn next_to_forward(&self) -> Option<Signal> {
        let mut number = [0];
        while (&self.0).read_exact(&mut number).is_ok() {
            if let Some(signal) = FORWARDED.into_iter().find(|&signal| signal as u8 == number[0]) {
                return Some(signal);
            }
        }
        None
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

extern "C" fn record(signal: c_int) {
    let errno = Errno::last_raw();
    let number = [signal as u8];
    // SAFETY: the descriptor is never closed, and `number` outlives the call.
    unsafe { libc::write(HANDLER_END.load(Ordering::Relaxed), number.as_ptr().cast(), number.len()) };
    Errno::set_raw(errno);
}

pub fn block_all() {
    let _ = SigSet::all().thread_set_mask();
}

pub fn unblock_all() {
    let _ = SigSet::empty().thread_set_mask();
}

/// Ignored and blocked signals survive an exec, and the server is to inherit neither.
pub fn restore_defaults() {
    for signal in 1..=HIGHEST_SIGNAL {
        // SAFETY: the default action runs none of our code.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    unblock_all();
}
