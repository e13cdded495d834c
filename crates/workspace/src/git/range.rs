//! Which two states of a repository are compared.

use std::path::PathBuf;

use text::one_line;

use super::process::Git;
use crate::error::{Error, Result};

/// The earlier state is always `HEAD`, or its merge base with a named commit.
#[derive(Clone, Debug, PartialEq)]
pub enum Range {
    /// The files on disk, with the untracked ones.
    WorkingTree { base: Option<String> },
    /// What a commit would hold. In a commit hook, git names the index that it has made for it.
    Staged { base: Option<String>, index_file: Option<PathBuf> },
    /// What `head` has changed since it branched off from `base`.
    Commits { base: String, head: String },
}

impl Range {
    /// `typed` is a commit, `A..B` or `A...B`. As in git, a side that is left out is `HEAD`.
    pub fn parse(typed: Option<&str>) -> Self {
        let or_head = |name: &str| if name.is_empty() { "HEAD" } else { name }.to_owned();
        match typed.and_then(|it| it.split_once("...").or_else(|| it.split_once(".."))) {
            Some((base, head)) => Self::Commits { base: or_head(base), head: or_head(head) },
            None => Self::WorkingTree { base: typed.map(String::from) },
        }
    }

    pub fn staged(self, index_file: Option<PathBuf>) -> Result<Self> {
        match self {
            Self::WorkingTree { base } | Self::Staged { base, .. } => Ok(Self::Staged { base, index_file }),
            Self::Commits { .. } => {
                Err(Error::WrongCall("Give --staged or two commits, but not both.".into()))
            }
        }
    }

    /// As it was typed.
    pub fn base(&self) -> Option<&str> {
        match self {
            Self::WorkingTree { base } | Self::Staged { base, .. } => base.as_deref(),
            Self::Commits { base, .. } => Some(base),
        }
    }

    /// The earlier commit, which a new repository lacks; and the later one, if the range ends in a commit.
    pub(super) fn commits(&self, git: &Git) -> Result<(Option<String>, Option<String>)> {
        let (head_name, end) = match self {
            Self::Commits { head, .. } => (head.as_str(), Some(existing_commit(git, head)?)),
            _ => ("HEAD", None),
        };
        let head = if end.is_some() { end.clone() } else { git.commit_named("HEAD")? };
        let Some(name) = self.base() else { return Ok((head, end)) };
        let other = existing_commit(git, name)?;
        let base = git.run(&["merge-base", head.as_deref().unwrap_or(&other), &other])?.ok_or_else(|| {
            let (head, name) = (one_line(head_name), one_line(name));
            Error::Unfinished(format!(
                "{head:.100} and {name:.100} have no commit in common here. In a shallow clone, run git fetch --unshallow."
            ))
        })?;
        Ok((Some(base.trim().into()), end))
    }
}

fn existing_commit(git: &Git, name: &str) -> Result<String> {
    let found = if name.starts_with('-') { None } else { git.commit_named(name).ok().flatten() };
    found.ok_or_else(|| {
        Error::WrongCall(format!(
            "git knows no commit {:.100}. Name a branch, a tag or a commit, and fetch it first.",
            one_line(name)
        ))
    })
}
