//! Hears what codegraph says on stderr for the user, which would otherwise be dropped.

use std::fmt;
use std::sync::Arc;

use bstr::ByteSlice;

/// It is said once for each user.
const TELEMETRY_NOTICE: &str = "codegraph collects anonymous usage stats";

#[derive(Clone)]
pub struct Listener(Arc<dyn Fn(String) + Send + Sync>);

impl Listener {
    /// `tell` may get one line more than once.
    pub fn new(tell: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self(Arc::new(tell))
    }

    pub(super) fn hear(&self, stderr: &[u8], reword: impl Fn(&str) -> String) {
        let whole_lines = stderr.lines_with_terminator().filter(|line| line.ends_with(b"\n"));
        for line in whole_lines.filter(|line| line.starts_with(TELEMETRY_NOTICE.as_bytes())) {
            self.0(reword(line.to_str_lossy().trim()));
        }
    }
}

impl Default for Listener {
    fn default() -> Self {
        Self::new(drop)
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Listener")
    }
}
