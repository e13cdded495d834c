use std::collections::BTreeSet;
use std::process::Command;

use proptest::prelude::*;
use testing::Scratch;

use super::*;
use crate::ignore::is_withheld;

const FILE: &str = "((a|B|vendor|dist)/){0,2}(x|Y)\\.(lua|csv)";
/// No capital stands in brackets: under `core.ignoreCase` git matches nothing with one, and gitoxide either case.
const PATTERNS: &str =
    "(!?(/|\\*\\*/|a/)?(a|b|B|vendor|x\\.lua|y\\.lua|\\*\\.csv|\\*|\\[xy\\]\\.\\*)(/|/\\*\\*| )?\r?\n){1,3}";
const PATTERN_FILE: &str = "((a|B)/){0,2}\\.gitignore|exclude|included|user";

fn listed(lister: &Lister, root: &Path, environment: &Environment) -> BTreeSet<String> {
    lister.list(root, environment, &|| false).paths.all().cloned().collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..testing::seeded() })]
    #[test]
    fn a_listing_that_builds_on_the_last_is_the_same_as_a_fresh_one(
        changes in prop::collection::vec(("([ab]/){0,2}", "[xy]\\.lua|\\.gitignore|", "a/|x\\.lua|"), 1..12),
    ) {
        let (scratch, lister, environment) = (Scratch::new(), Lister::default(), Environment::default());
        for (folder, name, text) in changes {
            match name.as_str() {
                "" if !folder.is_empty() => drop(fs::remove_dir_all(scratch.path.join(folder))),
                "" => {}
                _ => drop(scratch.write(&(folder + &name), &text)),
            }
            let fresh = listed(&Lister::default(), &scratch.path, &environment);
            prop_assert_eq!(listed(&lister, &scratch.path, &environment), fresh);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..testing::seeded() })]
    #[test]
    #[cfg_attr(windows, ignore = "under Wine there is no git")]
    fn the_project_is_exactly_what_git_sees(
        files in prop::collection::btree_map(FILE, prop::bool::weighted(0.2), 4..16),
        patterns in prop::collection::btree_map(PATTERN_FILE, (PATTERNS, any::<bool>()), 1..4),
        is_worktree: bool, ignores_case: bool,
    ) {
        let scratch = Scratch::new();
        let home = scratch.path.join("home");
        let variables = [("HOME", home.to_str().unwrap()), ("GIT_CONFIG_NOSYSTEM", "1")];
        let git = |folder: &Path, words: &str| {
            let mut command = Command::new("git");
            command.env_clear().envs(variables).envs(std::env::vars_os().filter(|it| it.0 == "PATH"));
            let output = command.args(words.split(' ')).current_dir(folder).output().unwrap();
            assert!(output.status.success(), "git {words}: {output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        git(&scratch.path, "init main");
        let (main, name) = (scratch.path.join("main"), if is_worktree { "linked" } else { "main" });
        git(&main, &format!("config core.ignoreCase {ignores_case}"));
        if is_worktree {
            git(&main, "-c user.name=a -c user.email=a@example.org commit --allow-empty -m a");
            git(&main, "worktree add ../linked");
        }
        let root = scratch.path.join(name);
        for (path, is_tracked) in &files {
            scratch.write(format!("{name}/{path}"), "");
            if *is_tracked {
                git(&root, &format!("add {path}"));
            }
        }
        for (file, (text, is_latin_1)) in &patterns {
            let file = match file.as_str() {
                "exclude" => "main/.git/info/exclude".into(),
                "user" => "home/.config/git/ignore".into(),
                "included" => {
                    scratch.write("home/more", "[core]\nexcludesFile = ~/patterns\n");
                    git(&main, "config include.path ~/more");
                    "home/patterns".into()
                }
                file => format!("{name}/{file}"),
            };
            let comment: &[u8] = if *is_latin_1 { b"# caf\xe9\n" } else { b"" };
            fs::write(scratch.write(&file, ""), [comment, text.as_bytes()].concat()).unwrap();
        }
        let seen: BTreeSet<_> = git(&root, "ls-files -co --exclude-standard").lines().map(String::from).collect();
        let environment = variables.into_iter().collect();
        prop_assert_eq!(&listed(&Lister::default(), &root, &environment), &seen);
        for path in files.keys() {
            prop_assert_eq!(is_withheld(&root, &environment, path), !seen.contains(path), "{}", path);
        }
    }
}
