//! JSON-RPC: matches replies to requests.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::error::{Error, Result};
use crate::framing::Framer;
use crate::message::{MAX_LINE_MIB, Message};

/// Lines that may wait for a server that is not reading.
const OUTBOX_LINES: usize = 256;
/// A usual answer arrives in one read.
const READ_BYTES: usize = 64 * 1024;
const METHOD_NOT_FOUND: i32 = -32601;

/// One end of a connection. Dropping it closes the stream.
pub struct Peer(Arc<Shared>);

struct Shared {
    next_id: AtomicU64,
    pending: Mutex<HashMap<u64, oneshot::Sender<Result<Box<RawValue>>>>>,
    outbox: mpsc::Sender<Value>,
    closed: CancellationToken,
}

impl Peer {
    pub fn new(
        input: impl AsyncRead + Unpin + Send + 'static,
        output: impl AsyncWrite + Unpin + Send + 'static,
    ) -> Self {
        let (outbox, queued) = mpsc::channel(OUTBOX_LINES);
        let closed = CancellationToken::new();
        let shared = Arc::new(Shared { next_id: 1.into(), pending: Mutex::default(), outbox, closed });
        let pump = shared.clone();
        tokio::spawn(async move {
            let _closes = pump.closed.drop_guard_ref();
            tokio::select! {
                biased;
                () = pump.closed.cancelled() => {}
                () = pump.read(input) => {}
                () = write(queued, output) => {}
            }
        });
        Self(shared)
    }

    pub fn is_closed(&self) -> bool {
        self.0.closed.is_cancelled()
    }

    pub fn close(&self) {
        self.0.closed.cancel();
    }

    /// Dropping the future cancels the request; a late reply then finds nobody.
    pub(crate) async fn request<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T> {
        let id = self.0.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, reply) = oneshot::channel();
        self.0.pending.lock().insert(id, sender);
        let _pending = Pending { peer: self, id };
        let exchange = async {
            let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
            self.0.outbox.send(request).await.ok()?;
            reply.await.ok()
        };
        let outcome = tokio::select! {
            // A reply that came just before the end of the stream still counts.
            biased;
            outcome = exchange => outcome,
            () = self.0.closed.cancelled() => None,
        };
        let result = outcome.ok_or(Error::Closed)??;
        serde_json::from_str(result.get()).map_err(|error| Error::Malformed(error.to_string()))
    }

    pub(crate) fn notify(&self, method: &str, params: Value) {
        let _ = self.0.outbox.try_send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.close();
    }
}

struct Pending<'a> {
    peer: &'a Peer,
    id: u64,
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        if self.peer.0.pending.lock().remove(&self.id).is_some() {
            self.peer.notify("notifications/cancelled", json!({ "requestId": self.id }));
        }
    }
}

impl Shared {
    async fn read(&self, mut input: impl AsyncRead + Unpin) {
        let mut framer = Framer::new(MAX_LINE_MIB << 20);
        let mut buffer = vec![0; READ_BYTES];
        while let Ok(length @ 1..) = input.read(&mut buffer).await {
            for frame in framer.push(&buffer[..length]) {
                self.receive(frame.into());
            }
        }
    }

    fn receive(&self, message: Message) {
        match message {
            Message::Reply { id, outcome } => {
                if let Some(caller) = self.pending.lock().remove(&id) {
                    let _ = caller.send(outcome);
                }
            }
            Message::Request { id, method } => {
                let error = json!({ "code": METHOD_NOT_FOUND, "message": "Method not found" });
                let _ = self.outbox.try_send(match method.as_str() {
                    "ping" => json!({ "jsonrpc": "2.0", "id": id, "result": {} }),
                    _ => json!({ "jsonrpc": "2.0", "id": id, "error": error }),
                });
            }
            Message::Noise => {}
        }
    }
}

/// The only writer, so that a cancelled request cannot leave half a line behind.
async fn write(mut queued: mpsc::Receiver<Value>, mut output: impl AsyncWrite + Unpin) {
    while let Some(message) = queued.recv().await {
        if output.write_all(format!("{message}\n").as_bytes()).await.is_err() || output.flush().await.is_err()
        {
            return;
        }
    }
}
