//! Starts a Windows batch file. npm's only hand their arguments to Node, so we do that without cmd.exe.

use std::ffi::{OsStr, OsString};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::{fs, io};

/// What npm's scripts set. Any other variable may be one that the program needs.
const KNOWN_VARIABLES: [&str; 7] =
    ["dp0", "_prog", "pathext", "node_exe", "npm_cli_js", "npx_cli_js", "npm_prefix_"];
/// How the lines begin that run nothing.
const STRUCTURE: [&str; 10] = [
    ":",
    "rem ",
    "echo off",
    "goto ",
    "exit /b",
    "setlocal",
    "endlocal",
    "call :",
    "if exist ",
    "if not exist ",
];
/// `npx.cmd` asks where a newer npm may be. We take the one beside it.
const ASKS_FOR_PREFIX: &str = r#"('call "%node_exe%" "%npm_prefix_js%"') do ("#;
/// cmd.exe can take these for commands or variables.
const SPECIAL: [char; 8] = ['"', '%', '!', '^', '&', '|', '<', '>'];

/// The program and the arguments to put before `arguments`. Any other kind of file stands for itself.
pub fn command(
    file: &Path,
    arguments: &[OsString],
    find_program: impl Fn(&str) -> Option<PathBuf>,
) -> io::Result<Vec<OsString>> {
    let extension = file.extension().unwrap_or_default();
    if !extension.eq_ignore_ascii_case("cmd") && !extension.eq_ignore_ascii_case("bat") {
        return Ok(vec![file.into()]);
    }
    let text = String::from_utf8_lossy(&fs::read(file)?).into_owned();
    let folder = file.parent().unwrap_or(file);
    if let Some(command) = Script::parse(&text).and_then(|script| script.command(folder, &find_program)) {
        return Ok(command);
    }
    match arguments.iter().find(|argument| !is_plain(argument)) {
        None => Ok(vec![file.into()]),
        Some(argument) => Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("it is a batch file, and cmd.exe could misread the argument {argument:?}"),
        )),
    }
}

fn is_plain(argument: &OsStr) -> bool {
    !argument
        .to_string_lossy()
        .contains(|character: char| character.is_control() || SPECIAL.contains(&character))
}

/// A script that does nothing but find a program and give it its arguments.
#[derive(Debug, Default)]
struct Script<'a> {
    assignments: Vec<(&'a str, &'a str)>,
    /// One for each branch of the script.
    commands: Vec<Vec<&'a str>>,
}

impl<'a> Script<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut script = Self::default();
        for line in text.lines().map(|line| line.trim().trim_start_matches(['\u{feff}', '@'])) {
            let lower = line.to_ascii_lowercase();
            let begins = |starts: &[&str]| starts.iter().any(|start| lower.starts_with(start));
            if let Some(command) = line.strip_suffix("%*") {
                let command = command.rsplit_once("%COMSPEC% &").map_or(command, |(_, rest)| rest);
                script.commands.push(words(command)?);
            } else if begins(&["set "]) {
                let (name, value) = line[4..].trim_matches('"').split_once('=')?;
                KNOWN_VARIABLES.iter().find(|known| name.to_ascii_lowercase().starts_with(*known))?;
                script.assignments.push((name, value));
            } else {
                let is_idle = ["", ")", ") else ("].contains(&&*lower)
                    || lower.ends_with(ASKS_FOR_PREFIX)
                    || (begins(&STRUCTURE) && (!begins(&["if "]) || line.ends_with('(')));
                is_idle.then_some(())?;
            }
        }
        Some(script)
    }

    fn command(
        &self,
        folder: &Path,
        find_program: &impl Fn(&str) -> Option<PathBuf>,
    ) -> Option<Vec<OsString>> {
        self.commands.iter().find_map(|words| {
            let (program, rest) = words.split_first()?;
            let program = self.values(program, folder).find_map(|value| {
                if value.is_absolute() {
                    value.is_file().then_some(value)
                } else {
                    find_program(value.to_str()?)
                }
            })?;
            // A script that starts another script needs its shell.
            program.extension().filter(|extension| extension.eq_ignore_ascii_case("exe"))?;
            let rest = rest.iter().map(|word| self.values(word, folder).next());
            [Some(program)].into_iter().chain(rest).map(|word| word.map(Into::into)).collect()
        })
    }

    /// What `word` may stand for, in the order in which the script tries it.
    fn values(&self, word: &'a str, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let variable = word.strip_prefix('%').and_then(|rest| rest.strip_suffix('%'));
        let assigned = self.assignments.iter().filter(move |(name, _)| Some(*name) == variable);
        assigned.map(|(_, value)| *value).chain([word]).filter_map(move |value| {
            let beside = value.strip_prefix("%dp0%").or_else(|| value.strip_prefix("%~dp0"));
            let path =
                |rest: &str| folder.join(rest.trim_start_matches('\\').replace('\\', MAIN_SEPARATOR_STR));
            (!beside.unwrap_or(value).contains('%')).then(|| beside.map_or_else(|| value.into(), path))
        })
    }
}

/// `None` if it is more than one simple command.
fn words(command: &str) -> Option<Vec<&str>> {
    let parts: Vec<_> = command.split('"').collect();
    let mut words = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let is_glued =
            (index > 0 && !part.starts_with(' ')) || (index + 1 < parts.len() && !part.ends_with(' '));
        if index % 2 == 1 {
            words.push(*part);
        } else if part.contains(['&', '|', '<', '>', '^']) || (is_glued && (index > 0 || !part.is_empty())) {
            return None;
        } else {
            words.extend(part.split_whitespace());
        }
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use testing::Scratch;

    const FORWARDS: &str = "@ECHO off\r\nIF EXIST \"%dp0%\\node.exe\" (\r\n  SET \"_prog=%dp0%\\node.exe\"\r\n) ELSE (\r\n  \
        SET \"_prog=node\"\r\n)\r\nendLocal & title %COMSPEC% & \"%_prog%\"  \"%dp0%\\a b\\cli.js\" %*\r\n";

    fn started(scratch: &Scratch, script: &str, argument: &str) -> io::Result<Vec<OsString>> {
        let on_path = |name: &str| (name == "node").then(|| scratch.path.join("bin").join("node.exe"));
        command(&scratch.write("server.CMD", script), &[argument.into()], on_path)
    }

    #[test]
    fn a_shim_becomes_the_node_beside_it_or_the_one_on_path() {
        let scratch = Scratch::new();
        let script = scratch.path.join("a b").join("cli.js");
        let on_path = scratch.path.join("bin").join("node.exe");
        assert_eq!(started(&scratch, FORWARDS, "a&b").unwrap(), [on_path, script.clone()]);
        let expected = [scratch.write("node.exe", ""), script];
        assert_eq!(started(&scratch, FORWARDS, "a&b").unwrap(), expected);
        assert_eq!(started(&scratch, "@\"%~dp0node.exe\" \"%~dp0a b\\cli.js\" %*", "%").unwrap(), expected);
    }

    #[test]
    fn a_script_that_does_more_keeps_its_shell_and_gets_only_plain_words() {
        let more = ["set KEY=1\nnode a.js %*", "cd lib\nnode a.js %*", "cd lib && node a.js %*"];
        for script in more.into_iter().chain(["node \"%CLI%\" %*", "node --x=\"a b\" %*", "other %*", "echo"])
        {
            let scratch = Scratch::new();
            assert_eq!(started(&scratch, script, "C:\\a (b)").unwrap(), [scratch.path.join("server.CMD")]);
            assert!(started(&scratch, script, "a&b").is_err(), "{script}");
        }
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn quoted_words_come_back_whole(words in prop::collection::vec("[a-z &|中\\\\]{1,12}", 1..5)) {
            let script = format!("goto x || title %COMSPEC% & \"{}\" %*\r\n", words.join("\" \""));
            prop_assert_eq!(Script::parse(&script).unwrap().commands, [words]);
        }

        #[test]
        fn any_text_is_read_or_left_to_its_shell(text in "(@|set |SET \"|_prog|=|%|\\*|\"|中|İ| |\n|%~dp0|node)*") {
            let command = Script::parse(&text).and_then(|script| script.command(Path::new("/none"), &|_| None));
            prop_assert_eq!(command, None);
        }
    }
}
