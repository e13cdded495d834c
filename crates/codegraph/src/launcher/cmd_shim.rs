//! Reads what a Windows `.cmd` launcher would run, so that nothing has to pass through cmd.exe.

use std::ffi::OsString;
use std::fs;
use std::path::{MAIN_SEPARATOR_STR, Path};

use text::display_path;

use crate::environment::Environment;
use crate::error::{Error, Result};

/// The program and leading arguments behind `executable`; any other kind of file stands for itself.
pub fn unwrap(executable: &Path, environment: &Environment) -> Result<Vec<OsString>> {
    let extension = executable.extension().unwrap_or_default();
    if !extension.eq_ignore_ascii_case("cmd") && !extension.eq_ignore_ascii_case("bat") {
        return Ok(vec![executable.into()]);
    }
    let folder = executable.parent().unwrap_or(executable);
    let resolve = |word: &str| -> Option<OsString> {
        if word == "%_prog%" || word == "node" {
            let beside = Some(folder.join("node.exe")).filter(|node| node.is_file());
            return beside.or_else(|| environment.find_program(Path::new("node"))).map(Into::into);
        }
        match word.strip_prefix("%dp0%").or_else(|| word.strip_prefix("%~dp0")) {
            Some(rest) => {
                Some(folder.join(rest.trim_start_matches('\\').replace('\\', MAIN_SEPARATOR_STR)).into())
            }
            None => (!word.contains('%')).then(|| word.into()),
        }
    };
    let script = fs::read(executable).unwrap_or_default();
    forwarded_to(&String::from_utf8_lossy(&script))
        .and_then(|words| words.into_iter().map(resolve).collect::<Option<Vec<_>>>())
        .filter(|command| command.first().is_some_and(|program| Path::new(program).is_absolute()))
        .ok_or_else(|| Error::OpaqueShim(display_path(executable)))
}

/// The words of the last command that is given the script's own arguments.
fn forwarded_to(script: &str) -> Option<Vec<&str>> {
    let line = script.lines().rev().find_map(|line| line.trim_end().strip_suffix("%*"))?;
    let mut words = Vec::new();
    for (index, part) in line.trim_start().trim_start_matches('@').split('"').enumerate() {
        if index % 2 == 1 {
            words.push(part);
            continue;
        }
        if part.contains('&') {
            words.clear();
        }
        words.extend(part.rsplit('&').next()?.split_whitespace());
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use testing::Scratch;

    fn unwrapped(scratch: &Scratch, script: &str) -> Result<Vec<OsString>> {
        unwrap(&scratch.write("codegraph.cmd", script), &Environment::default())
    }

    #[test]
    fn a_shim_becomes_node_and_its_script() {
        let scratch = Scratch::new();
        let expected =
            vec![scratch.write("node.exe", "").into(), scratch.path.join("a b").join("cli.js").into()];
        let from_npm = "@ECHO off\r\nendLocal & title %COMSPEC% & \"%_prog%\"  \"%dp0%\\a b\\cli.js\" %*\r\n";
        assert_eq!(unwrapped(&scratch, from_npm).as_ref(), Ok(&expected));
        assert_eq!(unwrapped(&scratch, "@\"%~dp0node.exe\" \"%~dp0a b\\cli.js\" %*"), Ok(expected));
    }

    #[test]
    fn a_shim_that_needs_a_shell_is_refused() {
        for script in ["\"%NODE_EXE%\" \"%CLI%\" %*", "call other %*", "echo hello"] {
            assert!(matches!(unwrapped(&Scratch::new(), script), Err(Error::OpaqueShim(_))), "{script}");
        }
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn quoted_words_come_back_whole(words in prop::collection::vec("[a-z &|中\\\\]{1,12}", 1..5)) {
            let script = format!("goto x || title \"y\" & \"{}\" %*\r\n", words.join("\" \""));
            prop_assert_eq!(forwarded_to(&script).unwrap(), words);
        }
    }
}
