//! Files of ignore patterns. Their text is read at once, and is compiled only when a verdict is needed.

use std::cell::OnceCell;
use std::fs;
use std::path::Path;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use system::Environment;

use super::defaults::Case;

/// Compiling a longer file of patterns would take too long.
const MAX_FILE_BYTES: u64 = 128 * 1024;

pub struct Patterns {
    pub text: String,
    case: Case,
    compiled: OnceCell<Gitignore>,
}

impl Patterns {
    pub fn new(text: String, case: Case) -> Self {
        Self { text, case, compiled: OnceCell::new() }
    }

    fn compiled(&self) -> &Gitignore {
        self.compiled.get_or_init(|| {
            let mut builder = GitignoreBuilder::new(".");
            let _ = builder.case_insensitive(self.case == Case::Any);
            for line in self.text.lines() {
                // Like git, pass over a pattern that makes no sense.
                let _ = builder.add_line(None, line.trim_start_matches('\u{feff}'));
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        })
    }

    pub fn verdict(&self, path: &str, is_folder: bool) -> Match<()> {
        self.compiled().matched(path, is_folder).map(drop)
    }

    /// The path, or a folder that it is in.
    pub fn covers(&self, path: &str, is_folder: bool) -> bool {
        !self.text.is_empty() && self.compiled().matched_path_or_any_parents(path, is_folder).is_ignore()
    }
}

/// The patterns of a repository around the project, the outermost first. Each has the way from its folder to the
/// project's root.
#[derive(Default)]
pub struct Above(pub Vec<(String, Patterns)>);

impl Above {
    /// `None` if the repository ignores the whole project, which codegraph then reads as if there were no git.
    pub fn of(repository: &Path, root: &Path) -> Option<Self> {
        let (mut above, mut folder) = (Self::default(), repository.to_path_buf());
        for name in root.strip_prefix(repository).ok()? {
            let text =
                if folder == repository { of_repository(&folder) } else { read(&folder.join(".gitignore")) };
            if !text.trim().is_empty() {
                above.0.push((String::new(), Patterns::new(text, Case::Exact)));
            }
            let step = name.to_string_lossy();
            if above.ignores(&step, true) {
                return None;
            }
            for (way, _) in &mut above.0 {
                way.extend([&*step, "/"]);
            }
            folder.push(name);
        }
        Some(above)
    }

    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|(way, it)| it.verdict(&[way, path].concat(), is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// Its private excludes, and the `.gitignore` at its top.
pub fn of_repository(folder: &Path) -> String {
    let is_own_git_folder = [".git", ".git/info"].iter().all(|name| !folder.join(name).is_symlink());
    let private = if is_own_git_folder { read(&folder.join(".git/info/exclude")) } else { String::new() };
    [private, read(&folder.join(".gitignore"))].join("\n")
}

/// Only from the user's own configuration: a repository's could name any file.
pub fn global_excludes(environment: &Environment) -> Option<String> {
    let home = environment.home()?;
    let config = environment.get("XDG_CONFIG_HOME").map_or(home.join(".config"), Into::into).join("git");
    let named = [home.join(".gitconfig"), config.join("config")].iter().find_map(|file| {
        fs::read_to_string(file).ok()?.lines().rev().find_map(|line| {
            let (key, value) = line.split_once('=')?;
            let is_it = key.trim().eq_ignore_ascii_case("excludesfile");
            is_it.then(|| environment.expand_home(value.trim().trim_matches('"')))
        })
    });
    fs::read_to_string(named.unwrap_or(config.join("ignore"))).ok()
}

/// Nothing of a link, which could lead anywhere, or of anything else that is no plain file.
pub fn read(file: &Path) -> String {
    match file.symlink_metadata() {
        Ok(found) if found.is_file() && found.len() <= MAX_FILE_BYTES => {
            fs::read_to_string(file).unwrap_or_default()
        }
        _ => String::new(),
    }
}
