//! The optional `codegraph.json` in pi's agent folder. A project's files are never consulted.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use codegraph::Invocation;
use codegraph::tools::{KNOWN_TOOLS, PREFIX};
use serde_json::Value;
use text::{display_path, one_line};

const FILE_NAME: &str = "codegraph.json";
/// The file has a dozen keys; anything this large is some other file.
const MAX_FILE_KIB: u64 = 64;
/// Long enough for the first question on a very large index.
const DEFAULT_CALL_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_CALL_TIMEOUT_SECONDS: f64 = 3600.0;
const KEYS: &str = "command, args, tools, start, callTimeoutSeconds, attach, waitForEdits, omitRepeats, editNotes, show, uses, mentions, requireIndex";

/// The moments at which a server may start, earliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    Session,
    Prompt,
    Call,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub command: Option<String>,
    pub args: Vec<String>,
    /// Further tools, by their short names.
    pub tools: Vec<String>,
    pub start: Moment,
    pub call_timeout: Duration,
    pub attach: bool,
    pub wait_for_edits: bool,
    pub omit_repeats: bool,
    pub edit_notes: bool,
    pub show: bool,
    pub uses: bool,
    pub mentions: bool,
    pub require_index: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            command: None,
            args: Vec::new(),
            tools: Vec::new(),
            start: Moment::Call,
            call_timeout: DEFAULT_CALL_TIMEOUT,
            attach: true,
            wait_for_edits: true,
            omit_repeats: true,
            edit_notes: true,
            show: true,
            uses: true,
            mentions: true,
            require_index: false,
        }
    }
}

impl Settings {
    /// The settings, and one notice if the file has mistakes.
    pub fn load(agent_dir: &Path) -> (Self, Option<String>) {
        let path = agent_dir.join(FILE_NAME);
        let mut bytes = Vec::new();
        let read =
            File::open(&path).and_then(|file| file.take(MAX_FILE_KIB * 1024 + 1).read_to_end(&mut bytes));
        let (settings, mistakes) = match read {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return (Self::default(), None),
            Err(error) => Self::unusable(format!("it cannot be read ({error})")),
            Ok(length) if length as u64 > MAX_FILE_KIB * 1024 => {
                Self::unusable(format!("it is over {MAX_FILE_KIB} KiB"))
            }
            Ok(_) => Self::parse(&bytes),
        };
        let notice = format!(
            "{}: {}. The defaults apply there. Correct the file, then /reload.",
            display_path(&path),
            one_line(&mistakes.join("; "))
        );
        (settings, (!mistakes.is_empty()).then_some(notice))
    }

    pub fn invocation(&self) -> Invocation<'_> {
        Invocation {
            command: self.command.as_deref(),
            args: &self.args,
            package: None,
            lists_every_tool: !self.tools.is_empty(),
        }
    }

    fn unusable(reason: String) -> (Self, Vec<String>) {
        (Self::default(), vec![reason])
    }

    fn parse(bytes: &[u8]) -> (Self, Vec<String>) {
        let entries = match parse_json(bytes) {
            Ok(Value::Object(entries)) => entries,
            Ok(Value::Null) => return (Self::default(), Vec::new()),
            Ok(_) => {
                return Self::unusable("it must hold one object, such as { \"start\": \"prompt\" }".into());
            }
            Err(reason) => return Self::unusable(reason),
        };
        let mut settings = Self::default();
        let mut mistakes = Vec::new();
        for (key, value) in entries.iter().filter(|(_, value)| !value.is_null()) {
            if let Err(reason) = settings.set(key, value) {
                mistakes.push(format!("\"{key}\" {reason}"));
            }
        }
        // Half of a command line would run something that nobody meant.
        if mistakes
            .iter()
            .any(|mistake| mistake.starts_with("\"command\"") || mistake.starts_with("\"args\""))
        {
            settings.command = None;
            settings.args.clear();
        }
        (settings, mistakes)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let must_be = |expected: &str| format!("must be {expected}, not {value}");
        let switch = || value.as_bool().ok_or_else(|| must_be("true or false"));
        let strings =
            || serde_json::from_value::<Vec<String>>(value.clone()).map_err(|_| must_be("a list of strings"));
        match key {
            "command" => {
                let command = value.as_str().map(str::trim).filter(|command| is_command(command));
                let expected = "a name on PATH or an absolute path, with its arguments in \"args\"";
                self.command = Some(command.ok_or_else(|| must_be(expected))?.into());
            }
            "args" => self.args = without_fixed_project(strings()?)?,
            "tools" => {
                self.tools = strings()?.iter().map(|name| short_tool_name(name)).collect::<Result<_, _>>()?
            }
            "start" => {
                self.start = match value.as_str().map(str::trim) {
                    Some("call") => Moment::Call,
                    Some("prompt") => Moment::Prompt,
                    Some("session") => Moment::Session,
                    _ => return Err(must_be("\"call\", \"prompt\" or \"session\"")),
                }
            }
            "callTimeoutSeconds" => {
                let seconds =
                    value.as_f64().filter(|seconds| (1.0..=MAX_CALL_TIMEOUT_SECONDS).contains(seconds));
                let expected = format!("a number from 1 to {MAX_CALL_TIMEOUT_SECONDS}");
                self.call_timeout = Duration::from_secs_f64(seconds.ok_or_else(|| must_be(&expected))?);
            }
            "attach" => self.attach = switch()?,
            "waitForEdits" => self.wait_for_edits = switch()?,
            "omitRepeats" => self.omit_repeats = switch()?,
            "editNotes" => self.edit_notes = switch()?,
            "show" => self.show = switch()?,
            "uses" => self.uses = switch()?,
            "mentions" => self.mentions = switch()?,
            "requireIndex" => self.require_index = switch()?,
            // `leads` is in format 1 of this file, and no longer means anything.
            "$schema" | "leads" => {}
            _ => return Err(format!("is not a setting (there are: {KEYS})")),
        }
        Ok(())
    }
}

/// JSON as people save it: with comments, trailing commas, a BOM or CRLF.
pub fn parse_json(bytes: &[u8]) -> Result<Value, String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        return Err("it is not saved as UTF-8".into());
    }
    jsonc_parser::parse_to_serde_value(&text, &Default::default())
        .map_err(|error| format!("it is not valid JSON ({error})"))
}

/// A relative path would be looked up in the project, which must not choose what runs.
fn is_command(command: &str) -> bool {
    let path = Path::new(command);
    let is_name = !command.is_empty() && !command.contains(['/', '\\', ' ']);
    is_name || path.is_absolute() || path.starts_with("~")
}

fn without_fixed_project(args: Vec<String>) -> Result<Vec<String>, String> {
    let mut for_serve = args.iter().skip_while(|arg| *arg != "serve");
    if for_serve.any(|arg| arg == "-p" || arg.starts_with("--path")) {
        return Err("must not pass --path, since the project follows the session".into());
    }
    Ok(args)
}

fn short_tool_name(name: &str) -> Result<String, String> {
    let short = name.trim().trim_start_matches(PREFIX);
    if !KNOWN_TOOLS.contains(&short) {
        return Err(format!("has no tool \"{name}\" (there are: {})", KNOWN_TOOLS.join(", ")));
    }
    Ok(short.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_file_as_people_save_it_is_no_mistake() {
        let text =
            "\u{feff}// mine\r\n{\r\n \"tools\": [\"codegraph_node\",], /* x */ \"attach\": false,\r\n}\r\n";
        let expected = Settings { tools: vec!["node".into()], attach: false, ..Settings::default() };
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Settings::parse(text.as_bytes()), (expected.clone(), vec![]));
        assert_eq!(Settings::parse(&utf16), (expected, vec![]));
        assert_eq!(Settings::parse(b" // nothing yet\n"), (Settings::default(), vec![]));
    }

    #[test]
    fn a_file_that_still_turns_on_leads_is_no_mistake() {
        assert_eq!(Settings::parse(br#"{ "leads": true }"#), (Settings::default(), vec![]));
    }

    #[test]
    fn each_mistake_is_named_and_costs_only_its_own_setting() {
        for (entry, reason) in [
            (r#""start": "now""#, r#""start" must be "call""#),
            (r#""callTimeoutSeconds": 0"#, r#""callTimeoutSeconds" must be a number from 1"#),
            (r#""tools": ["grep"]"#, r#""tools" has no tool "grep""#),
            (r#""atach": true"#, r#""atach" is not a setting"#),
            (r#""command": "./cg", "args": ["x"]"#, r#""command" must be a name on PATH"#),
            (r#""command": "npx codegraph""#, r#""command" must be a name on PATH"#),
            (r#""command": "npx", "args": ["serve", "--path", "/a"]"#, r#""args" must not pass --path"#),
        ] {
            let (settings, mistakes) = Settings::parse(format!(r#"{{{entry}, "attach": false}}"#).as_bytes());
            assert_eq!(settings, Settings { attach: false, ..Settings::default() }, "{entry}");
            assert!(mistakes.len() == 1 && mistakes[0].starts_with(reason), "{mistakes:?}");
        }
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_file_cut_short_gives_a_mistake_and_the_defaults(length in 1usize..60) {
            let whole = br#"{ "attach": false, "tools": ["node"], "callTimeoutSeconds": 10 }"#;
            let (settings, mistakes) = Settings::parse(&whole[..length]);
            prop_assert_eq!((settings, mistakes.len()), (Settings::default(), 1));
        }
    }
}
