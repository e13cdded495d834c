//! News for the user. It belongs to the process, since the session that caused it may be gone.

use std::collections::BTreeSet;
use std::mem;
use std::sync::{LazyLock, Mutex};

use tokio::sync::watch;

use crate::runtime::Locked;
use crate::text::printable;

static CHANGES: LazyLock<watch::Sender<()>> = LazyLock::new(watch::Sender::default);
static UNREAD: Mutex<Vec<Notice>> = Mutex::new(Vec::new());
static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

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

/// Has every session look again at what it shows.
pub fn changed() {
    CHANGES.send_replace(());
}

pub fn changes() -> watch::Receiver<()> {
    CHANGES.subscribe()
}

pub fn post(notice: Notice) {
    UNREAD.locked().push(notice);
    changed();
}

/// Warns unless this process has already said the same.
pub fn warn_once(text: String) {
    if TOLD.locked().insert(text.clone()) {
        post(Notice::warning(text));
    }
}

pub fn take() -> Vec<Notice> {
    mem::take(&mut UNREAD.locked())
}
