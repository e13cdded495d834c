//! On Windows the daemon's pipe has a name that any user can take first, so the spawned server stays.

use std::path::PathBuf;

use tokio::io::DuplexStream;

use super::handshake::Refusal;
use crate::environment::Environment;
use crate::index::Index;

pub async fn connect(_: &Index, _: &Environment) -> Result<(DuplexStream, PathBuf), Refusal> {
    Err(Refusal::Unfamiliar("we do not attach on Windows".into()))
}
