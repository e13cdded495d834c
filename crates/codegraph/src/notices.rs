//! News for the user. It belongs to the process, since the session that caused it may be gone.

use std::collections::BTreeSet;
use std::mem;

use parking_lot::Mutex;
use text::printable;
use tokio::sync::watch;

#[derive(Clone, Debug)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
}

impl Notice {
    pub fn info(text: impl AsRef<str>) -> Self {
        Self { text: printable(text.as_ref()), is_warning: false }
    }

    pub fn warning(text: impl AsRef<str>) -> Self {
        Self { is_warning: true, ..Self::info(text) }
    }
}

#[derive(Default)]
pub struct Notices {
    changes: watch::Sender<()>,
    unread: Mutex<Vec<Notice>>,
    told: Mutex<BTreeSet<String>>,
}

impl Notices {
    /// Has every session look again at what it shows.
    pub fn changed(&self) {
        self.changes.send_replace(());
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn post(&self, notice: Notice) {
        self.unread.lock().push(notice);
        self.changed();
    }

    /// Warns unless this process has already said the same.
    pub fn warn_once(&self, text: String) {
        let notice = Notice::warning(text);
        if self.told.lock().insert(notice.text.clone()) {
            self.post(notice);
        }
    }

    pub fn take(&self) -> Vec<Notice> {
        mem::take(&mut self.unread.lock())
    }
}
