//! A project's own rules: `.gitignore` files, git's other excludes, and its `codegraph.json`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::rc::Rc;

use ignore::Match;
use serde_json::Value;
use system::Environment;

use super::defaults::{self, Case};
use super::patterns::{Above, Patterns, global_excludes, of_repository, read};

pub struct Rules {
    exclude: Patterns,
    /// What is indexed although git ignores it.
    include: Patterns,
    extensions: Vec<String>,
    /// The user's patterns for all repositories.
    global: String,
    above: Rc<Above>,
    /// For the `.gitignore` of a folder inside, which codegraph leaves to git where there is one.
    inner_case: Case,
    fingerprint: u64,
}

/// The rules in force in one folder.
#[derive(Clone)]
pub struct Level {
    /// Differs if any verdict here may.
    pub fingerprint: u64,
    /// The `.gitignore` files that apply, each with the length of its folder's path. The repository's own is first.
    gitignores: Vec<Rc<(usize, Patterns)>>,
    above: Rc<Above>,
    inner_case: Case,
    /// Git ignores this folder, so only what `include` names counts.
    is_git_ignored: bool,
}

impl Rules {
    /// What codegraph indexes.
    pub fn of(root: &Path, environment: &Environment) -> Self {
        let text = read(&root.join("codegraph.json"));
        let config: Value = serde_json::from_str(&text).unwrap_or_default();
        let patterns = |keys: &[&str]| {
            let lines =
                keys.iter().filter_map(|key| config[key].as_array()).flatten().filter_map(Value::as_str);
            Patterns::new(lines.map(str::trim).collect::<Vec<_>>().join("\n"), Case::Any)
        };
        let extensions = config["extensions"].as_object().into_iter().flatten();
        let repository = root.ancestors().find(|folder| folder.join(".git").exists());
        let above = repository.and_then(|repository| Above::of(repository, root));
        let inner_case = if above.is_some() { Case::Exact } else { Case::Any };
        let above = above.unwrap_or_default();
        Self {
            exclude: patterns(&["exclude"]),
            include: patterns(&["include", "includeIgnored"]),
            extensions: extensions.map(|(name, _)| name.trim().trim_start_matches('.').into()).collect(),
            global: repository.and_then(|_| global_excludes(environment)).unwrap_or_default(),
            fingerprint: hash(&(&text, above.0.iter().map(|(way, it)| (way, &it.text)).collect::<Vec<_>>())),
            above: Rc::new(above),
            inner_case,
        }
    }

    /// The level of the project's root, or of a repository inside it. `prefix` is empty or ends with `/`.
    pub fn repository_level(&self, folder: &Path, prefix: &str) -> Level {
        let text = [self.global.as_str(), &of_repository(folder)].join("\n");
        Level {
            fingerprint: hash(&(self.fingerprint, &text)),
            gitignores: vec![Rc::new((prefix.len(), Patterns::new(text, Case::Any)))],
            above: if prefix.is_empty() { self.above.clone() } else { Rc::default() },
            inner_case: if prefix.is_empty() { self.inner_case } else { Case::Exact },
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

    /// For a folder that is not taken: whether `include` may still name something in it.
    pub fn may_include_from(&self, path: &str, level: &Level) -> bool {
        !self.include.text.is_empty() && !self.shuns(path, level)
    }

    fn shuns(&self, folder: &str, level: &Level) -> bool {
        // Only the repository's own `.gitignore` can take back a default, as with `!vendor/`.
        let is_taken_back =
            || level.gitignores[0].1.text.contains('!') && level.verdict(0, folder, true).is_whitelist();
        (defaults::skips_folder(folder, Case::Any) && !is_taken_back()) || self.exclude.covers(folder, true)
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
        level.gitignores.push(Rc::new((prefix.len(), Patterns::new(text, self.inner_case))));
        level
    }

    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let mut verdicts = (0..self.gitignores.len()).rev().map(|depth| self.verdict(depth, path, is_folder));
        self.is_git_ignored
            || self.verdict(0, path, is_folder).is_ignore()
            || verdicts
                .find(|verdict| !verdict.is_none())
                .map_or_else(|| self.above.ignores(path, is_folder), |verdict| verdict.is_ignore())
    }

    fn verdict(&self, depth: usize, path: &str, is_folder: bool) -> Match<()> {
        let (prefix_length, patterns) = &*self.gitignores[depth];
        patterns.verdict(&path[*prefix_length..], is_folder)
    }
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
