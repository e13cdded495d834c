//! One open index, with all that the process knows and holds of it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use system::{Environment, files};
use tokio::time::Instant;

use super::retention::{Standing, Usage};
use super::state::State;
use super::syncing::Syncs;
use crate::connection::Connection;
use crate::coverage::Rules;
use crate::database::{Database, ReadError, ReadResult};
use crate::freshness::Freshness;
use crate::index::{Index, Stamp};
use crate::launcher::Launcher;
use crate::notices::Notices;
use crate::version::Version;
use crate::work::Workers;

/// Our queries take milliseconds.
const READ_LIMIT: Duration = Duration::from_millis(500);
/// Reading every page takes about a second for each 200 MB.
const FULL_CHECK_LIMIT: Duration = Duration::from_secs(10);

pub struct Project {
    pub index: Index,
    pub connection: Arc<Connection>,
    pub freshness: Arc<Freshness>,
    pub syncs: Arc<Syncs>,
    notices: Arc<Notices>,
    inspection: Mutex<Inspection>,
    pub(super) usage: Mutex<Usage>,
}

struct Inspection {
    state: State,
    /// The database's stamp when it was last found to hold files.
    filled: Option<Stamp>,
    /// Its stamp when damage was last met in it.
    damaged: Option<Stamp>,
}

impl Project {
    pub(super) fn new(index: Index, workers: &Workers, notices: &Arc<Notices>) -> Self {
        let freshness = Arc::new(Freshness::new(index.clone()));
        let inspection = Inspection { state: State::None, filled: None, damaged: None };
        Self {
            connection: Connection::new(index.clone(), workers.clone(), notices.clone()),
            syncs: Syncs::new(index.clone(), freshness.clone(), workers.clone(), notices.clone()),
            index,
            freshness,
            notices: notices.clone(),
            inspection: Mutex::new(inspection),
            usage: Mutex::new(Usage::new(Instant::now())),
        }
    }

    /// As of the last look.
    pub fn state(&self) -> State {
        match (self.inspection.lock().state.clone(), self.syncs.files_under_way()) {
            (state, files @ 1..) if state.is_usable() => State::Syncing { files, is_under_way: true },
            (state, _) => state,
        }
    }

    /// Looks at the index again.
    pub fn inspect(&self, environment: &Environment) -> State {
        let stamp = self.index.stamp();
        let (filled, damaged) = {
            let known = self.inspection.lock();
            (known.filled, known.damaged)
        };
        let has_files = if damaged == Some(stamp)
            || (damaged.is_some() && self.check_every_page() == Err(ReadError::Damaged))
        {
            Err(ReadError::Damaged)
        } else if filled == Some(stamp) {
            Ok(true)
        } else {
            Database::read(&self.index, READ_LIMIT, Database::has_files)
        };
        let state = match (&has_files, self.index.why_unwritable()) {
            (Err(ReadError::Absent | ReadError::Foreign), _) => State::None,
            (_, Some(reason)) => State::Unwritable(reason),
            (Err(ReadError::Damaged), _) => State::Damaged,
            (Ok(false), _) => {
                match self.freshness.observe(environment).map_or(0, |seen| seen.behind().count()) {
                    0 => State::Empty,
                    files => State::Syncing { files, is_under_way: false },
                }
            }
            // What we cannot read, codegraph still may.
            (Ok(true) | Err(ReadError::Unfamiliar(_) | ReadError::Busy), _) => State::Ready,
        };
        let mut known = self.inspection.lock();
        known.damaged = damaged.and(Some(stamp)).filter(|_| has_files == Err(ReadError::Damaged));
        known.filled = (has_files == Ok(true)).then_some(stamp);
        if std::mem::replace(&mut known.state, state.clone()) != state {
            self.notices.changed();
        }
        state
    }

    /// For damage that a read has met, and that [`Self::inspect`] would not.
    pub fn note_damage(&self) {
        // A server of ours would go on writing to it.
        self.connection.close();
        let stamp = self.index.stamp();
        let mut known = self.inspection.lock();
        known.damaged = Some(stamp);
        known.state = State::Damaged;
    }

    /// Reads the whole database, and returns whether it is damaged.
    pub fn check_for_damage(&self) -> bool {
        let is_damaged = self.check_every_page() == Err(ReadError::Damaged);
        if is_damaged {
            self.note_damage();
        }
        is_damaged
    }

    fn check_every_page(&self) -> ReadResult<()> {
        Database::read(&self.index, FULL_CHECK_LIMIT, Database::check_every_page)
    }

    /// Reads the database for a moment. Damage that the read meets becomes the project's state.
    pub fn read<T>(&self, read: impl FnMut(&Database) -> ReadResult<T>) -> ReadResult<T> {
        let outcome = Database::read(&self.index, READ_LIMIT, read);
        if let Err(ReadError::Damaged) = outcome {
            self.note_damage();
        }
        outcome
    }

    /// Whether the index holds the files of a folder in the project, or would if there were any.
    pub fn covers(&self, folder: &Path, environment: &Environment) -> bool {
        let root = &self.index.root;
        let Some(folder) = files::relative(root, folder).filter(|folder| !folder.is_empty()) else {
            return true;
        };
        self.read(|database| database.has_files_in(&folder)).unwrap_or(true)
            || Rules::of(root, environment).reaches(root, &folder)
    }

    /// What to tell the user if a much older codegraph than `current` built the index.
    pub fn outdated_by(&self, current: &Version, launcher: &Launcher) -> Option<String> {
        let builder = self.read(Database::build).ok()?.version;
        current.outdates(builder.as_ref()).then(|| {
            format!(
                "An older codegraph built the index of {}, so it lacks some of what {current} finds. \
                 `{} index` in a shell builds it again.",
                text::display_path(&self.index.root),
                launcher.in_a_shell()
            )
        })
    }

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
