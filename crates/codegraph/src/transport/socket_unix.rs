//! Finds the daemon's socket, and connects only if this user holds it.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use nix::unistd::geteuid;
use system::Environment;
use tokio::net::UnixStream;

use super::handshake::Refusal;
use crate::hash::short_hash;
use crate::index::Index;

/// The stream, and the place where it was found.
pub async fn connect(index: &Index, environment: &Environment) -> Result<(UnixStream, PathBuf), Refusal> {
    // A repository can ship its index folder as a link to where some other socket lies.
    if index.folder.is_symlink() {
        return Err(Refusal::Unfamiliar("the index folder is a link".into()));
    }
    for path in places(index, environment).into_iter().filter(|path| is_own_socket(path)) {
        let Ok(stream) = UnixStream::connect(&path).await else { continue };
        if !stream.peer_cred().is_ok_and(|holder| holder.uid() == geteuid().as_raw()) {
            return Err(Refusal::Unfamiliar("another user listens on the socket".into()));
        }
        return Ok((stream, path));
    }
    Err(Refusal::NoDaemon("no socket of this user's takes a connection"))
}

/// Where codegraph puts this root's socket. `daemon.pid` names it too, but may come with a clone.
fn places(index: &Index, environment: &Environment) -> [PathBuf; 2] {
    let temporary = ["TMPDIR", "TMP", "TEMP"].into_iter().find_map(|name| environment.get(name));
    let name = format!("codegraph-{}.sock", short_hash(index.root.as_os_str().as_bytes()));
    [index.folder.join("daemon.sock"), Path::new(temporary.unwrap_or("/tmp")).join(name)]
}

fn is_own_socket(path: &Path) -> bool {
    fs::symlink_metadata(path)
        .is_ok_and(|file| file.file_type().is_socket() && file.uid() == geteuid().as_raw())
}
