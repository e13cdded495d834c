//! An MCP client over any byte stream. It knows nothing of processes or of codegraph.

mod client;
mod error;
mod framing;
mod message;
mod peer;
#[cfg(test)]
mod tests;

pub use client::{Tool, ToolResult};
pub use error::{Error, Result};
pub use peer::Peer;
