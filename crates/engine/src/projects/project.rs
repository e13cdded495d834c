//! One open index, with all that the process knows and holds of it.

use std::sync::Arc;

use codegraph::Index;
use parking_lot::Mutex;

use super::retention::{Standing, Usage};
use crate::connection::Connection;
use crate::freshness::Restless;

pub struct Project {
    pub index: Index,
    pub connection: Arc<Connection>,
    pub restless: Mutex<Restless>,
    pub(super) usage: Mutex<Usage>,
}

impl Project {
    pub(super) fn standing(&self) -> Standing {
        Standing { usage: *self.usage.lock(), holding: self.connection.holding() }
    }

    /// Closes the connection unless it has been used or has changed since.
    pub(super) fn close_if_still(&self, standing: &Standing) {
        let usage = self.usage.lock();
        if *standing == (Standing { usage: *usage, holding: self.connection.holding() }) {
            self.connection.close();
        }
    }
}
