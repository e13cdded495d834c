//! A child process that stops when it is dropped.
//!
//! It uses `std::process` and a waiting thread: `tokio::process` needs a SIGCHLD handler on kernels
//! with no pidfd, and libuv already owns that signal.

use std::io;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use shared_child::SharedChild;
use system::platform;
use text::printable;
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio_util::sync::CancellationToken;

/// Enough for a stack trace.
const STDERR_BYTES: usize = 2048;
/// A dying process's last words can trail the end of its stdout.
const LAST_WORDS: Duration = Duration::from_millis(300);

pub struct Child {
    child: Arc<SharedChild>,
    pub exited: CancellationToken,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_ended: CancellationToken,
}

impl Child {
    /// `on_stderr` sees stderr as it passes, in windows that overlap.
    pub fn spawn(
        mut command: Command,
        on_stderr: impl Fn(&[u8]) + Send + 'static,
    ) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        platform::detach(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        let process = Self {
            child: Arc::new(SharedChild::spawn(&mut command)?),
            exited: CancellationToken::new(),
            stderr: Arc::default(),
            stderr_ended: CancellationToken::new(),
        };
        let (child, exits) = (process.child.clone(), process.exited.clone().drop_guard());
        thread::Builder::new().name("pi-codegraph-wait".into()).spawn(move || {
            let _ = child.wait();
            drop(exits);
        })?;
        let no_pipe = || io::Error::from(io::ErrorKind::BrokenPipe);
        let stdin = ChildStdin::from_std(process.child.take_stdin().ok_or_else(no_pipe)?)?;
        let stdout = ChildStdout::from_std(process.child.take_stdout().ok_or_else(no_pipe)?)?;
        let mut stderr = ChildStderr::from_std(process.child.take_stderr().ok_or_else(no_pipe)?)?;
        let (kept, ends) = (process.stderr.clone(), process.stderr_ended.clone().drop_guard());
        tokio::spawn(async move {
            let mut buffer = vec![0; 8 * STDERR_BYTES];
            while let Ok(length @ 1..) = stderr.read(&mut buffer).await {
                let mut kept = kept.lock();
                kept.extend_from_slice(&buffer[..length]);
                on_stderr(&kept);
                let excess = kept.len().saturating_sub(STDERR_BYTES);
                kept.drain(..excess);
            }
            drop(ends);
        });
        Ok((process, stdin, stdout))
    }

    /// Asks the tether to stop the whole group, and does not wait.
    pub fn stop(&self) {
        let _ = platform::stop(&self.child);
    }

    /// Stops it, and waits until nothing that it started can write any more.
    pub async fn stop_and_wait(&self) {
        self.stop();
        self.exited.cancelled().await;
        let _ = tokio::time::timeout(platform::CLEAN_UP, self.stderr_ended.cancelled()).await;
    }

    pub async fn succeeded(&self) -> bool {
        self.exited.cancelled().await;
        self.child.try_wait().is_ok_and(|status| status.is_some_and(|status| status.success()))
    }

    pub async fn last_words(&self) -> String {
        let _ = tokio::time::timeout(LAST_WORDS, self.stderr_ended.cancelled()).await;
        printable(String::from_utf8_lossy(&self.stderr.lock()).trim())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.stop();
    }
}
