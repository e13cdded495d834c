//! What both transports need for their first exchange.

use std::time::Duration;

use tokio::time::timeout;

pub const CLIENT_NAME: &str = "pi-codegraph-native";
/// A first run through `npx` has to download codegraph.
pub const START_DEADLINE: Duration = Duration::from_secs(30);
/// Well over a round trip to an idle daemon.
const RESEND_AFTER: Duration = Duration::from_millis(50);

/// Why we are not attached to the daemon.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// A daemon may yet appear.
    #[error("{0}")]
    NoDaemon(&'static str),
    /// Something is there, but not the daemon that we know.
    #[error("{0}")]
    Unfamiliar(String),
}

/// Repeats a harmless request until one is answered: the daemon of codegraph 1.1.0 loses whatever
/// arrives together with a client's hello.
pub async fn until_answered<Reply: Future>(mut request: impl FnMut() -> Reply) -> Reply::Output {
    let mut patience = RESEND_AFTER;
    loop {
        match timeout(patience, request()).await {
            Ok(reply) => return reply,
            Err(_) => patience *= 2,
        }
    }
}
