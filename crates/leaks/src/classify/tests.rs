//! Builds process tables whose history is known, and checks what the classification makes of them.

use codegraph::processes::Marks;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::table::Identity;

const INIT: u32 = 1;
const SUBREAPER: u32 = 10;
const TERMINAL: u32 = 20;
const HOST: u32 = 30;
const TOP: u32 = 40;
const HELPER: u32 = 50;
const DAEMON: u32 = 60;
const DAEMON_HELPER: u32 = 61;

const SHELL: &[&str] = &["sh", "-c", "codegraph serve --mcp"];
const NPX: &[&str] = &["npm exec @colbymchenry/codegraph serve --mcp"];
const SHIM: &[&str] = &["node", "/usr/bin/codegraph", "serve", "--mcp"];
const PROXY: &[&str] = &["/a b/node", "--liftoff-only", "/a b/lib/dist/bin/codegraph.js", "serve", "--mcp"];
const LAUNCHES: &[&[&[&str]]] =
    &[&[PROXY], &[SHIM, PROXY], &[SHELL, SHIM, PROXY], &[NPX, SHELL, SHIM, PROXY]];

/// Processes start in the order of their pids.
fn add<'a>(all: &'a mut Snapshot, pid: u32, parent: u32, session: u32, command: &[&str]) -> &'a mut Process {
    let process = Process {
        id: Identity { pid, started: pid.into() },
        parent: Some(parent).filter(|&parent| parent != 0),
        session: Some(session),
        ours: true,
        name: command[0].to_owned(),
        command: command.iter().map(|&word| word.to_owned()).collect(),
        marks: Some(Marks::default()),
        folder: Some("/project".into()),
        memory: 1,
        ..Process::default()
    };
    all.entry(pid).insert_entry(process).into_mut()
}

#[derive(Clone, Debug)]
struct World {
    init: &'static str,
    subreaper: &'static str,
    host: u32,
    launch: &'static [&'static [&'static str]],
    /// Whether the host gives the server a session of its own.
    detached: bool,
    /// Older versions of codegraph do not record their host.
    records_host: bool,
}

impl World {
    fn table(&self) -> Snapshot {
        let mut all = Snapshot::new();
        add(&mut all, INIT, 0, INIT, &[self.init]);
        add(&mut all, SUBREAPER, INIT, SUBREAPER, &[self.subreaper]);
        add(&mut all, TERMINAL, SUBREAPER, TERMINAL, &["bash"]);
        add(&mut all, HOST, TERMINAL, TERMINAL, &["gateway", "--stdio", "codegraph serve --mcp"]);
        let session = if self.detached { TOP } else { all[&self.host].session.unwrap() };
        let (mut parent, mut recorded) = (self.host, None);
        for (pid, &command) in (TOP..).zip(self.launch) {
            if self.records_host && [SHIM, PROXY].contains(&command) {
                recorded.get_or_insert(parent);
            }
            let host = recorded.filter(|_| command == PROXY);
            add(&mut all, pid, parent, session, command).marks = Some(Marks { daemon: false, host });
            parent = pid;
        }
        add(&mut all, HELPER, parent, session, &["node", "-e", "watchdog"]);
        let daemon = Some(Marks { daemon: true, host: None });
        add(&mut all, DAEMON, parent, DAEMON, PROXY).marks = daemon;
        add(&mut all, DAEMON_HELPER, DAEMON, DAEMON, &["node", "-e", "watchdog"]).marks = daemon;
        all
    }

    fn orphaned(&self, adopter: u32) -> Snapshot {
        let mut all = self.table();
        all.remove(&HOST);
        all.get_mut(&TOP).unwrap().parent = Some(adopter);
        all
    }

    fn knows_its_host(&self) -> bool {
        self.records_host && [SHIM, PROXY].contains(&self.launch[0])
    }

    fn server_and_helpers(&self) -> Vec<u32> {
        (TOP..).take(self.launch.len()).chain([HELPER]).collect()
    }
}

fn world(hosts: &'static [u32]) -> impl Strategy<Value = World> {
    let names = || select(&["systemd", "tini", "node"][..]);
    (names(), names(), select(hosts), select(LAUNCHES), any::<[bool; 2]>()).prop_map(
        |(init, subreaper, host, launch, [detached, records_host])| World {
            init,
            subreaper,
            host,
            launch,
            detached,
            records_host,
        },
    )
}

/// Tables that no system would give: loops of parents, stray sessions, unreadable environments.
fn nonsense() -> impl Strategy<Value = Snapshot> {
    let pid = || 1..8u32;
    let marks = prop::option::of((any::<bool>(), prop::option::of(pid())));
    let process = (pid(), pid(), 0..3u64, select(&[SHELL, SHIM, PROXY, &["init"]][..]), any::<bool>(), marks);
    prop::collection::btree_map(pid(), process, 0..8).prop_map(|processes| {
        let mut all = Snapshot::new();
        for (pid, (parent, session, started, command, ours, marks)) in processes {
            let process = add(&mut all, pid, parent, session, command);
            process.marks = marks.map(|(daemon, host)| Marks { daemon, host });
            (process.id.started, process.ours) = (started, ours);
        }
        all
    })
}

fn doomed(all: &Snapshot) -> Vec<u32> {
    leaks(all)
        .iter()
        .filter(|leak| leak.is_certain())
        .flat_map(|leak| &leak.processes)
        .map(|id| id.pid)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..testing::seeded() })]

    #[test]
    fn a_server_with_a_live_host_is_never_doomed(world in world(&[INIT, SUBREAPER, HOST])) {
        prop_assert_eq!(doomed(&world.table()), [0u32; 0]);
    }

    #[test]
    fn a_server_with_an_ordinary_host_is_not_even_listed(world in world(&[HOST])) {
        prop_assert!(leaks(&world.table()).is_empty());
    }

    #[test]
    fn a_host_that_is_pid_1_is_a_host(world in world(&[INIT])) {
        let world = World { init: "node", detached: world.detached && world.knows_its_host(), ..world };
        prop_assert!(leaks(&world.table()).is_empty());
    }

    #[test]
    fn an_orphan_goes_with_its_helpers_and_without_its_daemon(
        world in world(&[HOST]), adopter in select(&[INIT, SUBREAPER][..]),
    ) {
        let all = world.orphaned(adopter);
        let is_plain_adopter = adopter == INIT || world.subreaper != "node";
        if world.knows_its_host() || (!world.detached && is_plain_adopter) {
            prop_assert_eq!(doomed(&all), world.server_and_helpers());
        } else {
            prop_assert_eq!(doomed(&all), [0u32; 0]);
            prop_assert_eq!(leaks(&all).len(), usize::from(is_plain_adopter || !world.detached));
        }
    }

    #[test]
    fn a_reused_pid_is_not_the_host(world in world(&[HOST]), keeps_parent: bool) {
        // Windows keeps the id of a parent that has died.
        let mut all = world.orphaned(if keeps_parent { HOST } else { INIT });
        add(&mut all, HOST, TERMINAL, TERMINAL, &["editor"]).id.started = 1000;
        if keeps_parent || world.knows_its_host() {
            prop_assert_eq!(doomed(&all), world.server_and_helpers());
        }
    }

    #[test]
    fn a_server_whose_shim_died_still_has_its_host(world in world(&[HOST])) {
        let mut all = World { launch: &[SHIM, PROXY], records_host: true, ..world }.table();
        all.remove(&TOP);
        all.get_mut(&(TOP + 1)).unwrap().parent = Some(INIT);
        prop_assert!(leaks(&all).is_empty());
    }

    #[test]
    fn a_record_inherited_from_the_host_proves_nothing(world in world(&[HOST])) {
        let mut all = world.table();
        for marks in all.range_mut(HOST..DAEMON).filter_map(|(_, process)| process.marks.as_mut()) {
            marks.host = Some(HOST - 1);
        }
        prop_assert!(leaks(&all).is_empty());
    }

    #[test]
    fn a_daemon_or_another_users_process_is_never_doomed(all in nonsense()) {
        for process in doomed(&all).iter().map(|pid| &all[pid]) {
            let may_be_daemon = process.marks.map_or(is_server(process), |marks| marks.daemon);
            prop_assert!(process.ours && !may_be_daemon, "{process:?}");
        }
    }

    #[test]
    fn a_leak_prints_as_one_harmless_line(path in "(?s)(.|[\\x00-\\x1f\\x7f-\\x9f\u{202e}]){0,12}", world in world(&[HOST])) {
        let mut leak = leaks(&world.orphaned(INIT)).remove(0);
        leak.project = Some(path.into());
        let is_harmful = |character: char| character.is_control() || character == '\u{202e}';
        prop_assert!(!leak.to_string().contains(is_harmful));
    }
}

/// Arguments are separated by commas.
fn command(line: &str) -> Vec<String> {
    line.split(',').map(str::to_owned).collect()
}

#[test]
fn only_codegraph_and_its_plain_launchers_are_recognised() {
    for (line, role) in [
        ("codegraph,serve,--path,/p,--mcp", Role::Server),
        (r"C:\n\Node.EXE,C:\m\@colbymchenry\codegraph\npm-shim.js,serve,--mcp", Role::Server),
        ("node,/m/other/npm-shim.js,serve,--mcp", Role::Other),
        ("node,/bin/codegraph,serve", Role::Other),
        ("node,/bin/codegraph,query,serve,--mcp", Role::Other),
        ("node,gateway.js,codegraph,serve,--mcp", Role::Other),
        ("grep,codegraph serve --mcp", Role::Other),
        ("node,/bin/npx,-y,@colbymchenry/codegraph@1.6.1,serve,--mcp", Role::Launcher),
        ("sh,-c,\"codegraph\" serve --mcp", Role::Launcher),
        ("sh,-c,client | codegraph serve --mcp", Role::Other),
        ("sh,client.sh,codegraph,serve,--mcp", Role::Other),
        ("sh,-c,gateway codegraph serve --mcp", Role::Other),
        ("npm exec gateway codegraph serve --mcp", Role::Other),
        ("cmd.exe,/d,/c,codegraph.cmd serve --mcp", Role::Launcher),
        ("sh,-c,other serve --mcp", Role::Other),
        ("/bin/mcp-tether,--poll-ms,0,--,codegraph,serve,--mcp", Role::Tether),
    ] {
        assert_eq!(processes::role(&command(line)), role, "{line}");
    }
}

#[test]
fn the_project_is_the_path_option_in_any_spelling() {
    for option in ["--path,sub", "--path=sub", "-p,sub", "-psub"] {
        let command = command(&format!("node,-pre,codegraph,serve,{option},--mcp"));
        let server = Process { command, folder: Some("/project".into()), ..Process::default() };
        assert_eq!(project(&server), Some("/project/sub".into()), "{option}");
    }
}
