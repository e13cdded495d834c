use bstr::ByteSlice;
use sha2::{Digest, Sha256};

/// The first 16 hex digits of a SHA-256.
pub fn short_hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// codegraph reads no larger file.
pub const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// The start of the hash that the index keeps of a file's text.
pub fn content_hash(bytes: &[u8]) -> u64 {
    let digest = Sha256::digest(bytes.to_str_lossy().as_bytes());
    digest[..8].iter().fold(0, |hash, byte| hash << 8 | u64::from(*byte))
}

/// Whether a text that was read from a file is the one that the index has a hash of.
pub fn has_hash(text: &str, hash: Option<u64>) -> bool {
    [text, &format!("\u{feff}{text}")].iter().any(|text| Some(content_hash(text.as_bytes())) == hash)
}
