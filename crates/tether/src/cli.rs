//! The command line.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use lexopt::prelude::*;

use crate::report::Failure;

/// Long enough for a server to flush a database, short enough that nobody sees it linger.
const DEFAULT_GRACE: Duration = Duration::from_millis(5000);
/// Only used where the kernel gives no notice. One check a second costs nothing measurable.
const DEFAULT_POLL: Duration = Duration::from_millis(1000);
/// What `poll(2)` takes as a timeout: about 24 days.
const MILLISECONDS: RangeInclusive<u32> = 0..=i32::MAX as u32;
/// A `pid_t` is signed, and zero or less would name a group of processes.
const PIDS: RangeInclusive<u32> = 1..=i32::MAX as u32;

#[cfg(windows)]
pub const GUARD_ARGUMENT: &str = "--internal-guard";

pub const HELP: &str = "\
Runs an MCP server so that neither it nor its helpers outlive the host.

Usage: mcp-tether [OPTIONS] -- COMMAND [ARG...]
       mcp-tether sweep [--kill] [--under DIR]

Options:
  --parent PID    The host to watch (default: the parent process)
  --grace-ms MS   Time between SIGTERM and SIGKILL (default: 5000)
  --poll-ms MS    How often to check the host where the kernel gives no notice
                  (default: 1000); 0 turns all watching of the host off
  -h, --help      Show this text
  -V, --version   Show the version

sweep lists your `codegraph serve --mcp` processes whose host is gone:
  --kill          Stop them and their helpers, except the doubtful ones
  --under DIR     Only servers for projects in DIR";

#[derive(Debug, PartialEq)]
pub enum Request {
    Tether(Options),
    Sweep {
        kill: bool,
        under: Option<PathBuf>,
    },
    Help,
    Version,
    /// Private: Windows has no `fork`, so the tether starts its guard through the command line.
    #[cfg(windows)]
    Guard {
        job: usize,
    },
}

#[derive(Debug, PartialEq)]
pub struct Options {
    pub parent: Option<u32>,
    pub grace: Duration,
    /// `None` when the host is not to be watched at all.
    pub poll: Option<Duration>,
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Request, Failure> {
    let mut parser = lexopt::Parser::from_args(arguments);
    request(&mut parser).map_err(|error| Failure::new(format!("{error}. See `mcp-tether --help`.")))
}

fn request(parser: &mut lexopt::Parser) -> Result<Request, lexopt::Error> {
    #[cfg(windows)]
    if takes(parser, GUARD_ARGUMENT) {
        return Ok(Request::Guard { job: parser.value()?.parse()? });
    }
    if takes(parser, "sweep") { sweep(parser) } else { tether(parser) }
}

fn tether(parser: &mut lexopt::Parser) -> Result<Request, lexopt::Error> {
    const NO_COMMAND: &str = "no command to run: put the server's command after `--`";
    let (mut parent, mut grace, mut poll) = (None, DEFAULT_GRACE, DEFAULT_POLL);
    while !takes(parser, "--") {
        match parser.next()?.ok_or(NO_COMMAND)? {
            Long("parent") => parent = Some(number(parser, "--parent", PIDS)?),
            Long("grace-ms") => grace = milliseconds(parser, "--grace-ms")?,
            Long("poll-ms") => poll = milliseconds(parser, "--poll-ms")?,
            Short('h') | Long("help") => return alone(parser, Request::Help),
            Short('V') | Long("version") => return alone(parser, Request::Version),
            Value(word) => return Err(format!("unexpected {word:?}: put `--` before the command").into()),
            other => return Err(other.unexpected()),
        }
    }
    let mut command = parser.raw_args()?;
    let program = command.next().filter(|program| !program.is_empty()).ok_or(NO_COMMAND)?;
    let poll = (!poll.is_zero()).then_some(poll);
    Ok(Request::Tether(Options { parent, grace, poll, program, arguments: command.collect() }))
}

fn sweep(parser: &mut lexopt::Parser) -> Result<Request, lexopt::Error> {
    let (mut kill, mut under) = (false, None);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("kill") => kill = true,
            Long("under") if under.is_some() => return Err("--under can be given only once".into()),
            Long("under") => under = Some(parser.value()?.into()),
            Short('h') | Long("help") => return alone(parser, Request::Help),
            other => return Err(other.unexpected()),
        }
    }
    Ok(Request::Sweep { kill, under })
}

/// Refuses a value attached to the flag, as in `--help=x`.
fn alone(parser: &mut lexopt::Parser, request: Request) -> Result<Request, lexopt::Error> {
    parser.next().map(|_| request)
}

/// Consumes the next argument if it is exactly `word`.
fn takes(parser: &mut lexopt::Parser, word: &str) -> bool {
    parser.try_raw_args().is_some_and(|mut rest| rest.next_if(|next| next == word).is_some())
}

fn milliseconds(parser: &mut lexopt::Parser, flag: &str) -> Result<Duration, lexopt::Error> {
    Ok(Duration::from_millis(number(parser, flag, MILLISECONDS)?.into()))
}

fn number(parser: &mut lexopt::Parser, flag: &str, range: RangeInclusive<u32>) -> Result<u32, lexopt::Error> {
    let value = parser.value()?;
    value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        format!("{flag} takes a whole number from {} to {}, not {value:?}", range.start(), range.end()).into()
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parsed<S: Into<OsString>>(words: impl IntoIterator<Item = S>) -> Option<Request> {
        parse(words.into_iter().map(Into::into)).ok()
    }

    fn word() -> impl Strategy<Value = String> {
        prop_oneof![
            "--|sweep|--kill|--under|--parent|--grace-ms|--poll-ms|--help|-V",
            "-?[0-9]{1,11}",
            ".{1,6}"
        ]
    }

    #[test]
    fn defaults_are_the_documented_ones() {
        let Some(Request::Tether(options)) = parsed(["--", "server"]) else { panic!("refused") };
        assert_eq!((options.parent, options.grace.as_millis()), (None, 5000));
        assert_eq!(options.poll, Some(Duration::from_secs(1)));
    }

    proptest! {
        #![proptest_config(testing::seeded())]

        #[test]
        fn the_command_is_passed_on_whatever_it_looks_like(
            parent in PIDS, grace in MILLISECONDS, poll in 0..3u64,
            command in prop::collection::vec(word(), 1..6),
        ) {
            let flags = format!("--parent {parent} --grace-ms={grace} --poll-ms {poll} --");
            let expected = Options {
                parent: Some(parent),
                grace: Duration::from_millis(grace.into()),
                poll: (poll > 0).then(|| Duration::from_millis(poll)),
                program: command[0].clone().into(),
                arguments: command[1..].iter().map(Into::into).collect(),
            };
            let words = flags.split(' ').chain(command.iter().map(String::as_str));
            prop_assert_eq!(parsed(words), Some(Request::Tether(expected)));
        }

        #[test]
        fn a_parent_is_accepted_only_if_it_names_one_process(pid in prop_oneof![-2..3i64, -(1i64 << 33)..1 << 33]) {
            let accepted = parsed(["--parent", &pid.to_string(), "--", "server"]).is_some();
            prop_assert_eq!(accepted, pid > 0 && pid < 1 << 31);
        }

        #[test]
        fn nothing_is_run_or_killed_unless_asked(words in prop::collection::vec(word(), 0..6)) {
            let has = |wanted: &str| words.iter().any(|word| word == wanted);
            match parsed(&words) {
                Some(Request::Tether(_)) => prop_assert!(has("--") && words[0] != "sweep"),
                Some(Request::Sweep { kill, .. }) => prop_assert!(words[0] == "sweep" && (!kill || has("--kill"))),
                _ => {}
            }
        }
    }
}
