//! The socket of codegraph's shared daemon. Its protocol is not published, so any surprise is a doubt.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process;
use std::time::Duration;

use nix::unistd::geteuid;
use serde::Deserialize;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::time::timeout;

use super::{Doubt, Link, Target, Via, until_heard};
use crate::catalog::short_hash;
use crate::mcp::Peer;

const PROTOCOL: u32 = 1;
const HELLO_BYTES: u64 = 4096;
/// A healthy daemon needs a millisecond, or as long as the query that it is busy with.
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hello {
    codegraph: String,
    pid: u32,
    socket_path: PathBuf,
    protocol: u32,
}

pub async fn connect(target: &Target) -> Result<Link, Doubt> {
    // A repository can ship its index folder as a link to where some other socket lies.
    if target.index.folder.is_symlink() {
        return Err(Doubt::Unfamiliar);
    }
    for path in places(target).iter().filter(|path| is_own_socket(path)) {
        if let Ok(stream) = UnixStream::connect(path).await {
            let handshake = timeout(HANDSHAKE_DEADLINE, greet(stream, path, target));
            return handshake.await.unwrap_or(Err(Doubt::NoDaemon));
        }
    }
    Err(Doubt::NoDaemon)
}

/// Where codegraph puts this root's socket. `daemon.pid` names it too, but may come with a clone.
fn places(target: &Target) -> [PathBuf; 2] {
    let environment = &target.launcher.environment;
    let temporary = ["TMPDIR", "TMP", "TEMP"].into_iter().find_map(|name| environment.get(name));
    let name = format!("codegraph-{}.sock", short_hash(target.index.root.as_os_str().as_bytes()));
    [target.index.folder.join("daemon.sock"), Path::new(temporary.unwrap_or("/tmp")).join(name)]
}

fn is_own_socket(path: &Path) -> bool {
    fs::symlink_metadata(path)
        .is_ok_and(|file| file.file_type().is_socket() && file.uid() == geteuid().as_raw())
}

async fn greet(stream: UnixStream, path: &Path, target: &Target) -> Result<Link, Doubt> {
    if !stream.peer_cred().is_ok_and(|holder| holder.uid() == geteuid().as_raw()) {
        return Err(Doubt::Unfamiliar);
    }
    let (input, mut output) = stream.into_split();
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    let Ok(1..) = (&mut input).take(HELLO_BYTES).read_until(b'\n', &mut line).await else {
        return Err(Doubt::NoDaemon);
    };
    // A daemon whose project was moved or copied still names the old place.
    let is_familiar = |hello: &Hello| hello.protocol == PROTOCOL && hello.socket_path == path;
    let hello = serde_json::from_slice(&line).ok().filter(is_familiar).ok_or(Doubt::Unfamiliar)?;
    let ours = json!({ "codegraph_client": 1, "pid": process::id(), "hostPid": process::id() });
    output.write_all(format!("{ours}\n").as_bytes()).await.map_err(|_| Doubt::NoDaemon)?;
    let peer = Peer::new(input, output);
    if until_heard(|| peer.initialize()).await.is_err() {
        return Err(if peer.is_closed() { Doubt::NoDaemon } else { Doubt::Unfamiliar });
    }
    Ok(Link::new(peer, Via::Attached { pid: hello.pid, version: hello.codegraph }, &target.index))
}
