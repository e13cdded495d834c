//! Keeps printed text from being taken for a command or an option.

use system::Environment;

/// These are set on the runners that read commands in a job's output.
const CI_VARIABLES: [&str; 3] = ["CI", "GITHUB_ACTIONS", "TF_BUILD"];

pub fn is_in_ci(environment: &Environment) -> bool {
    CI_VARIABLES.iter().any(|name| environment.get(name).is_some())
}

/// GitHub's runner obeys `##[word]` anywhere in a line, and `::word` at its start. Azure's obeys `##vso[word]`.
pub fn without_runner_commands(text: &str) -> String {
    let line = |line: &str| {
        let is_command = |at: usize| line[at + 2..].trim_start_matches(char::is_alphabetic).starts_with('[');
        let mut safe = String::with_capacity(line.len());
        if line.trim_start().starts_with("::") {
            safe.push_str("./");
        }
        for (at, character) in line.char_indices() {
            safe.push(character);
            if line[at..].starts_with("##") && is_command(at) {
                safe.push(' ');
            }
        }
        safe
    };
    text.split_inclusive('\n').map(line).collect()
}

/// A test as its runner takes it. A name that starts with a dash would be an option.
pub fn as_runner_argument(path: String) -> String {
    if !analysis::is_run_by_folder(&path) {
        return if path.starts_with(['-', ':']) { format!("./{path}") } else { path };
    }
    match path.rsplit_once('/') {
        None => ".".into(),
        Some((folder, _)) if folder == ".." || folder.starts_with("../") => folder.into(),
        Some((folder, _)) => format!("./{folder}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn no_runner_command_survives_and_other_text_is_unchanged(text in "(#|##|\\[|vso|::| |\n|é){0,12}") {
            let has_command = |text: &str| {
                text.contains("##[") || text.contains("##vso[") || text.lines().any(|it| it.trim_start().starts_with("::"))
            };
            prop_assert!(!has_command(&without_runner_commands(&text)));
            prop_assert!(text.contains('[') || text.contains("::") || without_runner_commands(&text) == text);
        }
    }
}
