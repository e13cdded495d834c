//! Decides which servers in a snapshot have lost their host. No I/O happens here.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use codegraph::processes::{self, Role};

use crate::leak::Leak;
use crate::table::{Process, Snapshot};

/// Programs that adopt orphans and speak no MCP. They can also start a server on purpose, as a service.
const INITS: [&str; 8] =
    ["systemd", "init", "launchd", "tini", "docker-init", "dumb-init", "catatonit", "runit"];

enum Host {
    Alive,
    Gone,
    Doubtful(&'static str),
}

/// Oldest first.
pub fn leaks(all: &Snapshot) -> Vec<Leak> {
    let servers = all.values().filter(|process| process.ours && !is_daemon(process) && is_server(process));
    let mut chains: Vec<_> = servers.map(|server| launch_chain(all, server)).collect();
    // The npm shim and its child are one server. The longer chain has both.
    chains.sort_by_key(|chain| (chain[0].id.started, chain[0].id.pid, Reverse(chain.len())));
    chains.dedup_by_key(|chain| chain[0].id.pid);
    chains.iter().filter_map(|chain| leak(all, chain)).collect()
}

fn leak(all: &Snapshot, chain: &[&Process]) -> Option<Leak> {
    let (top, server) = (chain.first()?, chain.last()?);
    let members = with_helpers(all, top);
    let doubt = match host(all, chain) {
        Host::Alive if runs_under_orphaned_shell(all, top) => {
            Some("the script that started it has lost its own parent, but may be using it")
        }
        Host::Alive => return None,
        Host::Doubtful(doubt) => Some(doubt),
        Host::Gone if chain.iter().any(|link| processes::role(&link.command) == Role::Tether) => {
            Some("its tether may have been told to outlive the host")
        }
        Host::Gone if members.iter().any(|member| member.marks.is_none() && is_server(member)) => {
            Some("its environment cannot be read, so it may be a shared daemon")
        }
        Host::Gone => None,
    };
    Some(Leak {
        pid: top.id.pid,
        project: project(server),
        age: top.age,
        memory: members.iter().map(|member| member.memory).sum(),
        doubt,
        processes: members.iter().map(|member| member.id).collect(),
    })
}

/// Whether what started `chain` is still there. Unix keeps no record of an adoption, so this goes by
/// the strongest evidence at hand.
fn host(all: &Snapshot, chain: &[&Process]) -> Host {
    const MAY_BE_SERVICE: &str = "its parent adopts orphans, but may have started it on purpose";
    let top = chain[0];
    let Some(parent_pid) = top.parent else { return Host::Alive };
    let parent = elder(all, parent_pid, top);

    // A pid in the chain is only a launcher. A value that the parent has too was merely inherited.
    let recorded = chain.iter().rev().find_map(|link| link.marks?.host).filter(|&pid| {
        chain.iter().all(|link| link.id.pid != pid)
            && parent.and_then(|parent| parent.marks?.host) != Some(pid)
    });
    if let Some(pid) = recorded.filter(|&pid| pid != parent_pid) {
        return if elder(all, pid, top).is_some() { Host::Alive } else { Host::Gone };
    }
    let Some(parent) = parent else { return Host::Gone };

    let is_init = INITS.contains(&parent.name.as_str());
    let leads_session = top.session == Some(top.id.pid);
    // A child is in its parent's session or leads its own. Any other session came from another parent.
    let foreign_session =
        top.session.filter(|&own| own != 0 && !leads_session && parent.session.is_some_and(|it| it != own));
    match foreign_session {
        Some(_) if is_init => Host::Gone,
        None if is_init => Host::Doubtful(MAY_BE_SERVICE),
        Some(_) if recorded.is_some() => Host::Doubtful("its host may have died before the server noted it"),
        // The parent is the recorded host, even if it is PID 1.
        None if recorded.is_some() => Host::Alive,
        None if leads_session && parent_pid == 1 => Host::Doubtful(MAY_BE_SERVICE),
        None => Host::Alive,
        Some(session) if parent_pid == 1 || !all.contains_key(&session) => Host::Gone,
        Some(_) => Host::Doubtful("it seems to have been adopted, but the session that it came from goes on"),
    }
}

/// A wrapper script cannot be told from a script that is the server's client.
fn runs_under_orphaned_shell(all: &Snapshot, top: &Process) -> bool {
    let parent = top.parent.and_then(|pid| elder(all, pid, top));
    parent.is_some_and(|parent| {
        processes::is_shell(&parent.command) && matches!(host(all, &[parent]), Host::Gone)
    })
}

/// `server` and the processes above it that only launch it, outermost first.
fn launch_chain<'a>(all: &'a Snapshot, server: &'a Process) -> Vec<&'a Process> {
    let mut chain = vec![server];
    while let Some(parent) = chain[0].parent.and_then(|pid| elder(all, pid, chain[0])) {
        let launches = parent.ours && !is_daemon(parent) && processes::role(&parent.command) != Role::Other;
        // Reused pids can make a loop of parents on Windows.
        if !launches || chain.iter().any(|link| link.id == parent.id) {
            break;
        }
        chain.insert(0, parent);
    }
    chain
}

/// `top` and its descendants, short of the shared daemon, which stays a child of whoever started it.
fn with_helpers<'a>(all: &'a Snapshot, top: &'a Process) -> Vec<&'a Process> {
    let mut members = vec![top];
    let mut visited = 0;
    while let Some(&parent) = members.get(visited) {
        members.extend(all.values().filter(|child| {
            let is_child = child.parent == Some(parent.id.pid) && child.id.started >= parent.id.started;
            is_child && child.id != top.id && child.ours && !is_daemon(child)
        }));
        visited += 1;
    }
    members
}

/// The process `pid`, unless it is younger than `than`: then the one that we want is gone, and its pid reused.
fn elder<'a>(all: &'a Snapshot, pid: u32, than: &Process) -> Option<&'a Process> {
    all.get(&pid).filter(|process| process.id.started <= than.id.started)
}

fn project(server: &Process) -> Option<PathBuf> {
    match processes::path_option(&server.command).map(Path::new) {
        Some(path) if path.is_absolute() => Some(path.to_owned()),
        Some(path) => Some(server.folder.as_ref()?.join(path)),
        None => server.folder.clone(),
    }
}

fn is_server(process: &Process) -> bool {
    processes::role(&process.command) == Role::Server
}

fn is_daemon(process: &Process) -> bool {
    process.marks.is_some_and(|marks| marks.daemon)
}

#[cfg(test)]
mod tests;
