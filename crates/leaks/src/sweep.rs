//! Looks for leaks among the running processes, and stops the proved ones.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::Signal;

use crate::classify;
use crate::leak::{Leak, Outcome};
use crate::table::Table;

/// A healthy codegraph closes its database well within this; a wedged one never does.
const GRACE: Duration = Duration::from_millis(2000);
/// SIGKILL takes effect at once, unless a process is stuck in the kernel.
const KILL_WAIT: Duration = Duration::from_millis(2000);
/// These are not our children, so their exit can only be polled for.
const EXIT_CHECK: Duration = Duration::from_millis(20);

/// This user's leaked servers, oldest first: all of them, or those whose project is in `under`.
pub fn find(under: Option<&Path>) -> Vec<Leak> {
    let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let under = under.map(real);
    let mut leaks = classify::leaks(&Table::new().snapshot());
    for leak in &mut leaks {
        leak.project = leak.project.as_deref().map(real);
    }
    if let Some(under) = under {
        leaks.retain(|leak| leak.project.as_ref().is_some_and(|project| project.starts_with(&under)));
    }
    leaks
}

/// Stops the certain ones among `leaks`, and returns an outcome for each, in order. Blocks for up to
/// four seconds.
pub fn stop(leaks: &[Leak]) -> Vec<Outcome> {
    let mut table = Table::new();
    // The list may have waited for a user's answer, so every leak is proved again.
    let current = classify::leaks(&table.snapshot());
    let proofs: Vec<Result<&Leak, Outcome>> = leaks
        .iter()
        .map(|leak| match current.iter().find(|now| now.processes.first() == leak.processes.first()) {
            Some(now) if leak.is_certain() && now.is_certain() => Ok(now),
            _ if table.running(&leak.processes).is_empty() => Err(Outcome::AlreadyGone),
            _ => Err(Outcome::Spared),
        })
        .collect();

    let mut left: Vec<_> = proofs.iter().flatten().flat_map(|leak| &leak.processes).copied().collect();
    // SIGCONT, because a suspended process cannot act on SIGTERM. Windows has only the second step.
    for (signals, patience) in [(&[Signal::Term, Signal::Continue][..], GRACE), (&[Signal::Kill], KILL_WAIT)]
    {
        let deadline = Instant::now() + if table.signal(&left, signals) { patience } else { Duration::ZERO };
        left = table.running(&left);
        while !left.is_empty() && Instant::now() < deadline {
            thread::sleep(EXIT_CHECK);
            left = table.running(&left);
        }
    }

    let outcome = |proof: Result<&Leak, Outcome>| match proof {
        Ok(leak) if leak.processes.iter().any(|process| left.contains(process)) => Outcome::Survived,
        Ok(_) => Outcome::Stopped,
        Err(outcome) => outcome,
    };
    proofs.into_iter().map(outcome).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;
    use crate::table::Identity;

    #[test]
    fn a_stale_list_gets_no_process_signalled() {
        let mut bystander = Command::new("sleep").arg("600").spawn().unwrap();
        let id = Table::new().snapshot()[&bystander.id()].id;
        let predecessor = Identity { started: id.started - 1, ..id };
        let claim = |id: Identity| Leak {
            pid: id.pid,
            project: None,
            age: Duration::ZERO,
            memory: 0,
            doubt: None,
            processes: vec![id],
        };

        let outcomes = stop(&[claim(predecessor), claim(id)]);
        let reached = Table::new().signal(&[predecessor], &[Signal::Term]);
        bystander.kill().unwrap();
        assert_eq!(bystander.wait().unwrap().signal(), Some(9));
        assert_eq!(outcomes, [Outcome::AlreadyGone, Outcome::Spared]);
        assert!(!reached);
    }
}
