//! What a shell command of the model's says of its tests.

const RUNNERS: [&str; 9] =
    ["pytest", "unittest", "tox", "nox", "runtests.py", "vitest", "jest", "mocha", "ctest"];
/// Each runs the tests when `test` is among its arguments.
const BUILD_TOOLS: [&str; 13] = [
    "npm", "pnpm", "yarn", "bun", "deno", "node", "go", "cargo", "mvn", "gradle", "gradlew", "dotnet", "make",
];

pub fn runs_tests(command: &str) -> bool {
    command.split([';', '&', '|', '\n']).any(|part| {
        let words = || part.split_whitespace().map(|word| word.rsplit('/').next().unwrap_or(word));
        let asks_for_tests = |word: &str| word.trim_start_matches("--").split(':').next() == Some("test");
        words().any(|word| RUNNERS.contains(&word))
            || words().skip_while(|word| !BUILD_TOOLS.contains(word)).any(asks_for_tests)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_tests_is_told_from_a_look_at_them() {
        for command in ["PYTHONPATH=src .venv/bin/pytest -q", "cd app && npm run test:unit", "node --test"] {
            assert!(runs_tests(command), "{command}");
        }
        for command in ["cat test/a.js", "ls test; npm run build", "cat vitest.config.ts"] {
            assert!(!runs_tests(command), "{command}");
        }
    }
}
