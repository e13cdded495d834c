//! The files of which no line may reach the model through us.

use std::path::Path;

use system::{Environment, files};

use super::rules::Rules;

/// By convention these hold no real values, and are there to be read.
const EXAMPLES: [&str; 4] = ["example", "sample", "template", "dist"];

/// Whether a file's name is that of a `.env` file, with or without git.
pub fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_named_so = name.split('.').skip(1).any(|part| part == "env" || part == "envrc");
    let is_variant = name.starts_with(".env-") || name.starts_with(".env_") || name == ".env~";
    (is_named_so || is_variant)
        && !analysis::is_code(&name)
        && !name.split(['.', '-', '_']).any(|part| EXAMPLES.contains(&part))
}

/// Whether git ignores the file at `path`, or it is git's own or a secret. A link is judged by where it leads, too.
pub fn is_withheld(root: &Path, environment: &Environment, path: &str) -> bool {
    let real = files::inside(root, path).ok().and_then(|real| files::relative(root, &real));
    is_withheld_as_spelled(root, environment, path)
        || real.is_some_and(|real| real != path && is_withheld_as_spelled(root, environment, &real))
}

/// Whether git would ignore a new file there, whatever its name.
pub fn is_ignored_folder(root: &Path, environment: &Environment, folder: &str) -> bool {
    is_withheld_as_spelled(root, environment, &format!("{folder}/_.c"))
}

fn is_withheld_as_spelled(root: &Path, environment: &Environment, path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    if is_secret(name) || path.split('/').any(|part| part.eq_ignore_ascii_case(".git")) {
        return true;
    }
    let (mut place, mut rules, mut is_ignored) =
        (root.to_path_buf(), Rules::of_root(root, environment), false);
    for folder in folders.split_terminator('/') {
        place.push(folder);
        // A repository answers for its own files, whatever the one around it says of its folder.
        (is_ignored, rules) = match Rules::of_repository(&place, environment) {
            Some(own) => (false, own),
            None => (is_ignored || rules.ignores_folder(folder), rules.inside(folder).with_gitignore(&place)),
        };
    }
    let is_tracked = || rules.repository.as_ref().is_some_and(|it| it.tracked().has(&rules.path_of(name)));
    (is_ignored || rules.ignores_file(name)) && !is_tracked()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_told_from_its_example_and_from_code() {
        for name in [".env", ".ENV", ".env.local", "prod.env", ".envrc", ".env-prod", "app.env.local"] {
            assert!(is_secret(name), "{name}");
        }
        for name in [".env.example", "sample.env", "env.py", "vite.env.d.ts", "environment.yml", "env"] {
            assert!(!is_secret(name), "{name}");
        }
    }
}
