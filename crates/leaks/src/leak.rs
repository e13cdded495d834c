//! A leaked server, and what became of it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::table::Identity;

/// One leaked server, together with its launchers and helpers.
#[derive(Clone, Debug)]
pub struct Leak {
    /// The outermost of its processes.
    pub pid: u32,
    /// Its `--path`, or else its working folder. `None` if that cannot be read.
    pub project: Option<PathBuf>,
    pub age: Duration,
    /// Resident bytes, summed over its processes.
    pub memory: u64,
    /// Why it may not be a leak after all. `stop` leaves such a server alone.
    pub doubt: Option<&'static str>,
    /// The first is `pid`.
    pub(crate) processes: Vec<Identity>,
}

impl Leak {
    pub fn is_certain(&self) -> bool {
        self.doubt.is_none()
    }
}

/// What `stop` did about one leak.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Stopped,
    /// It had ended by itself.
    AlreadyGone,
    /// It was doubtful, or could not be proved a second time.
    Spared,
    /// One of its processes outlived SIGKILL.
    Survived,
}

impl fmt::Display for Leak {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let project = self.project.as_ref().map_or("unknown project".into(), |path| path.to_string_lossy());
        write!(out, "pid {}, {}, running for ", self.pid, text::escaped(&project))?;
        match self.age.as_secs() {
            seconds @ ..60 => write!(out, "{seconds} s"),
            seconds @ ..3600 => write!(out, "{} min", seconds / 60),
            seconds => write!(out, "{} h {} min", seconds / 3600, seconds % 3600 / 60),
        }?;
        write!(out, ", {} MB", self.memory.div_ceil(1_000_000))?;
        self.doubt.map_or(Ok(()), |doubt| write!(out, " (doubtful: {doubt})"))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Stopped => "stopped",
            Self::AlreadyGone => "already gone",
            Self::Spared => "left running",
            Self::Survived => "could not stop",
        })
    }
}
