//! Greets codegraph's shared daemon. Its protocol is not published, so any surprise is a refusal.

use std::path::{Path, PathBuf};
use std::process;
use std::time::Duration;

use mcp::Peer;
use serde::Deserialize;
use serde_json::json;
use system::Environment;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

use super::handshake::{CLIENT_NAME, Refusal, until_answered};
use super::socket;
use crate::deadline::Deadline;
use crate::index::Index;
use crate::version::Version;

const PROTOCOL: u32 = 1;
const HELLO_BYTES: u64 = 4096;
/// A healthy daemon needs a millisecond, or as long as the query that it is busy with.
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(3);
const HUNG_UP: Refusal = Refusal::NoDaemon("the daemon hung up");

pub struct Daemon {
    pub pid: u32,
    pub version: Version,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hello {
    codegraph: String,
    pid: u32,
    socket_path: PathBuf,
    protocol: u32,
}

pub async fn attach(index: &Index, environment: &Environment) -> Result<(Peer, Daemon), Refusal> {
    let (stream, place) = socket::connect(index, environment).await?;
    let handshake = Deadline::after(HANDSHAKE_DEADLINE).limit(greet(stream, &place)).await;
    handshake.unwrap_or(Err(Refusal::NoDaemon("the daemon says nothing")))
}

async fn greet(
    stream: impl AsyncRead + AsyncWrite + Send + 'static,
    place: &Path,
) -> Result<(Peer, Daemon), Refusal> {
    let (input, mut output) = tokio::io::split(stream);
    let mut input = BufReader::new(input);
    let mut line = Vec::new();
    let Ok(1..) = (&mut input).take(HELLO_BYTES).read_until(b'\n', &mut line).await else {
        return Err(HUNG_UP);
    };
    let Ok(hello) = serde_json::from_slice::<Hello>(&line) else {
        return Err(Refusal::Unfamiliar("its greeting is not codegraph's".into()));
    };
    if hello.protocol != PROTOCOL {
        return Err(Refusal::Unfamiliar(format!("it speaks protocol {}", hello.protocol)));
    }
    if hello.socket_path != place {
        return Err(Refusal::Unfamiliar("it names another place, so the project was moved or copied".into()));
    }
    let ours = json!({ "codegraph_client": 1, "pid": process::id(), "hostPid": process::id() });
    output.write_all(format!("{ours}\n").as_bytes()).await.map_err(|_| HUNG_UP)?;
    let peer = Peer::new(input, output);
    match until_answered(|| peer.initialize(CLIENT_NAME)).await {
        Ok(_) => Ok((peer, Daemon { pid: hello.pid, version: Version(hello.codegraph) })),
        Err(mcp::Error::Closed) => Err(HUNG_UP),
        Err(error) => Err(Refusal::Unfamiliar(error.to_string())),
    }
}
