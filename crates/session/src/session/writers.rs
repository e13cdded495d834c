//! The model's other tools, which may be writing files while one of ours is asked.

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

/// Only the latest writes matter to the next question.
const REMEMBERED_PATHS: usize = 64;

/// One of pi's own tools that cannot change a file.
pub fn is_reader(tool: &str) -> bool {
    matches!(tool, "read" | "grep" | "find" | "ls")
}

/// One of those that change the file at their `path`, and no other.
pub fn is_editor(tool: &str) -> bool {
    matches!(tool, "edit" | "write")
}

#[derive(Default)]
pub struct Writers {
    /// Each one's id and name. Some providers give every call the same id.
    running: watch::Sender<Vec<(String, String)>>,
    written: Mutex<Vec<String>>,
}

impl Writers {
    pub fn start(&self, id: &str, tool: &str) {
        if !is_reader(tool) {
            self.running.send_modify(|running| running.push((id.into(), tool.into())));
        }
    }

    pub fn end(&self, id: &str, tool: &str) {
        self.running.send_modify(|running| {
            if let Some(at) = running.iter().position(|call| call.0 == id && call.1 == tool) {
                running.remove(at);
            }
        });
    }

    /// A tool that calls other tools ends only after they have, so it is not waited for.
    pub fn pass_over(&self, parent: &str) {
        self.running.send_modify(|running| running.retain(|call| call.0 != parent));
    }

    /// In case pi has left the end of one unsaid.
    pub fn forget_running(&self) {
        self.running.send_replace(Vec::new());
    }

    pub fn running(&self) -> Vec<String> {
        self.running.borrow().iter().map(|(_, tool)| tool.clone()).collect()
    }

    pub async fn wait_until(&self, limit: Instant) {
        let _ = timeout_at(limit, self.running.subscribe().wait_for(Vec::is_empty)).await;
    }

    pub fn note_written(&self, tool: &str, path: String) {
        let mut written = self.written.lock();
        if !is_reader(tool) {
            written.insert(0, path);
            written.truncate(REMEMBERED_PATHS);
        }
    }

    pub fn take_written(&self) -> Vec<String> {
        std::mem::take(&mut self.written.lock())
    }
}
