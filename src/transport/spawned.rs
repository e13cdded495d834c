//! `codegraph serve --mcp` as our own child.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bstr::ByteSlice;
use tokio::time::timeout;

use super::{Link, START_DEADLINE, Target, Via, until_heard};
use crate::catalog;
use crate::error::{Error, Result};
use crate::launcher::version_numbers;
use crate::mcp::{Peer, Tool};
use crate::process::Process;
use crate::project::{Holder, Index, Lock};

/// What the server says on stderr once it has no daemon. It never looks for one again.
const DEGRADED: &str = "serving this session in-process";
/// What it says when it also cannot keep the index in sync.
const UNSYNCED: &str = "without auto-sync";
/// The oldest version that is known not to lose a first call.
const RELAYS_SAFELY: [u32; 3] = [1, 4, 1];

pub struct Server {
    pub process: Process,
    /// The project, when the server runs outside it and must be told with each call.
    pub serves_from_outside: Option<PathBuf>,
    daemon_at_start: Option<Holder>,
    said: Arc<Said>,
}

#[derive(Default)]
struct Said {
    degraded: AtomicBool,
    unsynced: AtomicBool,
}

pub async fn start(target: &Target, daemon: Option<Holder>) -> Result<(Link, Vec<Tool>)> {
    let root = &target.index.root;
    // Inside the project a server waits for minutes on a suspended daemon. Outside, it reads the index itself.
    let is_outside = daemon == Some(Holder::Stopped);
    let folder = root.ancestors().last().filter(|_| is_outside).unwrap_or(root);
    let said = Arc::new(Said { degraded: is_outside.into(), unsynced: is_outside.into() });
    let listener = said.clone();
    let overhear = move |stderr: &[u8]| {
        listener.degraded.fetch_or(stderr.contains_str(DEGRADED), Ordering::Relaxed);
        listener.unsynced.fetch_or(stderr.contains_str(UNSYNCED), Ordering::Relaxed);
    };
    let failure = |reason: String| Error::Start { reason, stderr: String::new() };
    let (process, stdin, stdout) = Process::spawn(target.launcher.server(folder), overhear)
        .map_err(|error| failure(format!("the sidecar cannot be run ({error})")))?;
    let peer = Peer::new(stdout, stdin);
    let handshake = async {
        let version = peer.initialize().await?;
        // It relays our first call right behind its own hello, so see that the daemon is listening.
        if version.is_some_and(|version| version_numbers(&version).as_slice() < RELAYS_SAFELY.as_slice()) {
            let _ = until_heard(|| peer.ping()).await;
        }
        peer.list_tools().await.map(catalog::declarable)
    };
    let reason = match timeout(START_DEADLINE, handshake).await {
        Ok(Ok(tools)) if tools.is_empty() => "it offers no tools; check CODEGRAPH_MCP_TOOLS".into(),
        Ok(Ok(tools)) => {
            let serves_from_outside = is_outside.then(|| root.clone());
            let server = Server { process, serves_from_outside, daemon_at_start: daemon, said };
            return Ok((Link::new(peer, Via::Spawned(server), &target.index), tools));
        }
        Ok(Err(Error::Disconnected { .. })) => "it exited".into(),
        Ok(Err(error)) => error.to_string().trim_end_matches('.').into(),
        Err(_) => format!("it said nothing for {} s", START_DEADLINE.as_secs()),
    };
    Err(failure(reason).quoting(process.last_words().await))
}

impl Server {
    pub fn is_unsynced(&self) -> bool {
        self.said.unsynced.load(Ordering::Relaxed)
    }

    /// Whether it has no daemon, while a new server could have one.
    pub fn is_worth_replacing(&self, index: &Index) -> bool {
        self.said.degraded.load(Ordering::Relaxed)
            && index.holder(Lock::Daemon).is_none_or(|daemon| Some(daemon) != self.daemon_at_start)
    }
}
