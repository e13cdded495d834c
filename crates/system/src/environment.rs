//! pi's environment variables, copied: reading the real ones from another thread races with Node's writes.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Environment(BTreeMap<String, String>);

impl<Text: Into<String>> FromIterator<(Text, Text)> for Environment {
    fn from_iter<I: IntoIterator<Item = (Text, Text)>>(variables: I) -> Self {
        let fold = |name: String| if cfg!(windows) { name.to_uppercase() } else { name };
        Self(variables.into_iter().map(|(name, value)| (fold(name.into()), value.into())).collect())
    }
}

impl Environment {
    /// A variable's value, unless it is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn all(&self) -> &BTreeMap<String, String> {
        &self.0
    }

    /// PATH without its relative entries, through which a repository could choose what runs.
    pub fn search_path(&self) -> OsString {
        let folders = env::split_paths(self.get("PATH").unwrap_or_default());
        env::join_paths(folders.filter(|folder| folder.is_absolute())).unwrap_or_default()
    }

    pub fn find_program(&self, name: &Path) -> Option<PathBuf> {
        which::which_in(name, Some(self.search_path()), "/").ok()
    }

    /// As [`Self::find_program`], but never a program of `folder`'s: `npx` puts a project's own on PATH.
    pub fn find_program_outside(&self, name: &Path, folder: &Path) -> Option<PathBuf> {
        let is_outside = |program: &PathBuf| {
            let home = program.parent().and_then(|it| dunce::canonicalize(it).ok());
            home.is_some_and(|home| !home.starts_with(folder))
        };
        which::which_in_all(name, Some(self.search_path()), "/").ok()?.find(is_outside)
    }

    pub fn home(&self) -> Option<PathBuf> {
        dunce::canonicalize(self.get(if cfg!(windows) { "USERPROFILE" } else { "HOME" })?).ok()
    }

    /// The home folder, a folder above it, or a root: too broad to index or to search.
    pub fn is_too_broad(&self, folder: &Path) -> bool {
        folder.parent().is_none() || self.home().is_some_and(|home| home.starts_with(folder))
    }

    pub fn expand_home(&self, path: &str) -> PathBuf {
        if let Ok(rest) = Path::new(path).strip_prefix("~")
            && let Some(home) = self.home()
        {
            return home.join(rest);
        }
        path.into()
    }
}
