//! A project's own rules: `.gitignore` files, git's other excludes, and its `codegraph.json`.
//!
//! Their text is read at once, and is compiled only when a verdict is needed.

use std::cell::OnceCell;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::rc::Rc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::Value;

use super::defaults;
use crate::environment::Environment;

/// Compiling a longer file of patterns would take too long.
const MAX_FILE_BYTES: u64 = 128 * 1024;

pub struct Rules {
    exclude: Patterns,
    /// What is indexed although git ignores it.
    include: Patterns,
    extensions: Vec<String>,
    /// The user's patterns for all repositories.
    global: String,
    fingerprint: u64,
}

/// The rules in force in one folder.
#[derive(Clone)]
pub struct Level {
    /// Differs if any verdict here may.
    pub fingerprint: u64,
    /// The `.gitignore` files that apply, each with the length of its folder's path. The repository's own is first.
    gitignores: Vec<Rc<(usize, Patterns)>>,
    /// Git ignores this folder, so only what `include` names counts.
    is_git_ignored: bool,
}

struct Patterns {
    text: String,
    compiled: OnceCell<Gitignore>,
}

impl Rules {
    pub fn of(root: &Path, environment: &Environment) -> Self {
        let text = read(&root.join("codegraph.json"));
        let config: Value = serde_json::from_str(&text).unwrap_or_default();
        let patterns = |keys: &[&str]| {
            let lines =
                keys.iter().filter_map(|key| config[key].as_array()).flatten().filter_map(Value::as_str);
            Patterns::new(lines.map(str::trim).collect::<Vec<_>>().join("\n"))
        };
        let extensions = config["extensions"].as_object().into_iter().flatten();
        let is_in_git = root.ancestors().any(|folder| folder.join(".git").exists());
        Self {
            exclude: patterns(&["exclude"]),
            include: patterns(&["include", "includeIgnored"]),
            extensions: extensions.map(|(name, _)| name.trim().trim_start_matches('.').into()).collect(),
            global: if is_in_git { global_excludes(environment).unwrap_or_default() } else { String::new() },
            fingerprint: hash(&text),
        }
    }

    /// The level of the project's root, or of a repository inside it. `prefix` is empty or ends with `/`.
    pub fn repository_level(&self, folder: &Path, prefix: &str) -> Level {
        let is_own_git_folder = [".git", ".git/info"].iter().all(|name| !folder.join(name).is_symlink());
        let private = if is_own_git_folder { read(&folder.join(".git/info/exclude")) } else { String::new() };
        let text = [self.global.as_str(), &private, &read(&folder.join(".gitignore"))].join("\n");
        Level {
            fingerprint: hash(&(self.fingerprint, &text)),
            gitignores: vec![Rc::new((prefix.len(), Patterns::new(text)))],
            is_git_ignored: false,
        }
    }

    /// Whether codegraph would reach a folder of the project at all.
    pub fn reaches(&self, root: &Path, folder: &str) -> bool {
        let mut level = self.repository_level(root, "");
        let mut path = String::new();
        folder.split('/').all(|name| {
            path += name;
            let is_taken = self.takes_folder(&path, &level);
            path += "/";
            level = level.with_gitignore(&root.join(&path), &path);
            is_taken
        })
    }

    pub fn is_source(&self, path: &str) -> bool {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        defaults::is_source(path, extension)
            || self.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension))
    }

    pub fn takes_file(&self, path: &str, level: &Level) -> bool {
        !self.exclude.covers(path, false) && (!level.ignores(path, false) || self.include.covers(path, false))
    }

    /// Whether codegraph takes the folder's files as they come.
    pub fn takes_folder(&self, path: &str, level: &Level) -> bool {
        !self.shuns(path, level) && (!level.ignores(path, true) || self.include.covers(path, true))
    }

    /// Also true of a folder that has a name of build output, but that the project does not ignore as such.
    pub fn may_hold_own_code(&self, path: &str, level: &Level) -> bool {
        let may_be_source = matches!(path.rsplit('/').next(), Some("build" | "out" | "target" | "coverage"));
        let is_kept = || {
            let has_rules =
                path.contains('/') || level.gitignores.iter().any(|it| !it.1.text.trim().is_empty());
            has_rules && !level.ignores(path, true) && !self.exclude.covers(path, true)
        };
        self.takes_folder(path, level) || (may_be_source && is_kept())
    }

    /// For a folder that is not taken: whether `include` may still name something in it.
    pub fn may_include_from(&self, path: &str, level: &Level) -> bool {
        !self.include.text.is_empty() && !self.shuns(path, level)
    }

    /// Git's ignore rules do not apply to a file that it tracks.
    pub fn takes_tracked_file(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        !self.exclude.covers(path, false) && !folders.any(defaults::skips_folder)
    }

    fn shuns(&self, folder: &str, level: &Level) -> bool {
        // Only the repository's own `.gitignore` can take back a default, as with `!vendor/`.
        let is_taken_back =
            || level.gitignores[0].1.text.contains('!') && level.verdict(0, folder, true).is_whitelist();
        (defaults::skips_folder(folder) && !is_taken_back()) || self.exclude.covers(folder, true)
    }
}

impl Level {
    /// The level of a folder that is entered only for what `include` names.
    pub fn for_includes(&self) -> Self {
        Self { fingerprint: hash(&self.fingerprint), is_git_ignored: true, ..self.clone() }
    }

    /// The level of a folder that has a `.gitignore`.
    pub fn with_gitignore(&self, folder: &Path, prefix: &str) -> Self {
        let text = read(&folder.join(".gitignore"));
        let mut level = Self { fingerprint: hash(&(self.fingerprint, &text)), ..self.clone() };
        level.gitignores.push(Rc::new((prefix.len(), Patterns::new(text))));
        level
    }

    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let verdicts = (0..self.gitignores.len()).rev().map(|depth| self.verdict(depth, path, is_folder));
        self.is_git_ignored
            || self.verdict(0, path, is_folder).is_ignore()
            || verdicts
                .into_iter()
                .find(|verdict| !verdict.is_none())
                .is_some_and(|verdict| verdict.is_ignore())
    }

    fn verdict(&self, depth: usize, path: &str, is_folder: bool) -> Match<()> {
        let (prefix_length, patterns) = &*self.gitignores[depth];
        patterns.compiled().matched(&path[*prefix_length..], is_folder).map(drop)
    }
}

impl Patterns {
    fn new(text: String) -> Self {
        Self { text, compiled: OnceCell::new() }
    }

    fn compiled(&self) -> &Gitignore {
        self.compiled.get_or_init(|| {
            let mut builder = GitignoreBuilder::new(".");
            for line in self.text.lines() {
                // Like git, pass over a pattern that makes no sense.
                let _ = builder.add_line(None, line.trim_start_matches('\u{feff}'));
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        })
    }

    fn covers(&self, path: &str, is_folder: bool) -> bool {
        !self.text.is_empty() && self.compiled().matched_path_or_any_parents(path, is_folder).is_ignore()
    }
}

/// Only from the user's own configuration: a repository's could name any file.
fn global_excludes(environment: &Environment) -> Option<String> {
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
fn read(file: &Path) -> String {
    match file.symlink_metadata() {
        Ok(found) if found.is_file() && found.len() <= MAX_FILE_BYTES => {
            fs::read_to_string(file).unwrap_or_default()
        }
        _ => String::new(),
    }
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
