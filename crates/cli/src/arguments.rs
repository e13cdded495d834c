use lexopt::prelude::*;
use workspace::{Error, Result};

pub const HELP: &str = "\
Usage: pi-codegraph-native check [REF | A..B]   What the changes break, and their likeliest tests
       pi-codegraph-native tests [PATH...]      Every test that can reach the changes, or files and folders
       pi-codegraph-native show NAME...         Definitions, outlines, lines, or the lines that hold a text
       pi-codegraph-native uses SYMBOL          Where a symbol is defined and used

Changes are those against HEAD, or against its merge base with REF. Untracked files count.
A..B takes what B has changed since it left A. In a commit hook, what is being committed is taken.

Options:
  --base REF   For tests: take the changes against the merge base with REF, or those of A..B
  --staged     For check and tests: take what is staged, and not the files on disk
  -z, --null   For tests: end each path with a zero byte, for xargs -0
  --brief      For show: only where each name is, and its calls of the others
  --json       The whole result as JSON
  --help, --version

Exit status: 0 no sure break was found, 1 one was, 2 a wrong call or an unknown REF, 3 not finished.";

#[derive(Debug, PartialEq)]
pub enum Request {
    Help,
    Version,
    Check { reference: Option<String> },
    TestsOfChanges { reference: Option<String> },
    TestsOf { paths: Vec<String> },
    Show { names: Vec<String>, is_brief: bool },
    Uses { symbol: String },
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub is_json: bool,
    pub is_staged: bool,
    pub ends_with_zero: bool,
}

pub fn parse(arguments: &[String]) -> Result<(Request, Options)> {
    read(arguments).map_err(|error| {
        Error::WrongCall(format!(
            "{:.200}. See pi-codegraph-native --help.",
            text::one_line(&error.to_string())
        ))
    })
}

fn read(arguments: &[String]) -> std::result::Result<(Request, Options), lexopt::Error> {
    let (mut parser, mut words, mut base, mut options) =
        (lexopt::Parser::from_args(arguments), Vec::new(), None, Options::default());
    let mut is_brief = false;
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok((Request::Help, options)),
            Short('V') | Long("version") => return Ok((Request::Version, options)),
            Long("json") => options.is_json = true,
            Long("staged" | "cached") => options.is_staged = true,
            Short('z') | Long("null") => options.ends_with_zero = true,
            Long("brief") => is_brief = true,
            Long("base") => base = Some(parser.value()?.string()?),
            Value(word) => words.push(word.string()?),
            other => return Err(other.unexpected()),
        }
    }
    let (command, words) = words.split_first().ok_or("Name a command: check, tests, show or uses")?;
    let request = match (command.as_str(), words, base) {
        ("help", ..) => Request::Help,
        ("show", names, None) => Request::Show { names: names.into(), is_brief },
        ("show", ..) => return Err("show takes no --base".into()),
        _ if is_brief => return Err("Only show takes --brief".into()),
        ("check", [], reference) => Request::Check { reference },
        ("check", [reference], None) => Request::Check { reference: Some(reference.clone()) },
        ("check", ..) => return Err("check takes one REF at most".into()),
        ("tests", [], reference) => Request::TestsOfChanges { reference },
        ("tests", paths, None) => Request::TestsOf { paths: paths.into() },
        ("tests", ..) => return Err("tests takes paths or --base, but not both".into()),
        ("uses", [symbol], None) => Request::Uses { symbol: symbol.clone() },
        ("uses", ..) => return Err("uses takes one symbol, such as Cart.total".into()),
        _ => return Err(format!("There is no command {command}").into()),
    };
    let is_tests = matches!(request, Request::TestsOfChanges { .. } | Request::TestsOf { .. });
    if options.is_staged && !matches!(request, Request::Check { .. } | Request::TestsOfChanges { .. }) {
        return Err("Only check, and tests with no paths, take --staged".into());
    } else if options.ends_with_zero && (options.is_json || !is_tests) {
        return Err("Only tests takes -z, and not with --json".into());
    }
    Ok((request, options))
}
