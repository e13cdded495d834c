//! What the model and the user get from a call.

use std::path::Path;
use std::time::Duration;

use codegraph::prose::notes::Lag;
use codegraph::prose::source;
use text::{count, display_path, list_at_most, one_line};

/// How many late files the first line names.
const NAMED_FILES: usize = 10;

#[derive(Debug)]
pub struct Answer {
    pub text: String,
    pub details: Details,
}

/// Stored with the result in pi's session files, so a field is never renamed or reused.
#[derive(Debug)]
pub struct Details {
    pub format: u32,
    pub root: String,
    /// The collapsed line.
    pub summary: String,
    pub warning: Option<String>,
}

/// What we know about an answer that codegraph does not say.
pub struct AnswerContext<'a> {
    pub root: &'a Path,
    /// The git worktree that was asked about, when `root` is the checkout around it.
    pub worktree: Option<&'a Path>,
    pub session_folder: &'a Path,
    pub lag: Lag,
    pub is_unsynced: bool,
    pub took: Duration,
}

impl Answer {
    /// codegraph's text, whole, under one line of ours when there is something to say.
    pub(crate) fn new(text: String, about: &AnswerContext) -> Self {
        let root = about.root;
        let (warnings, mut sentences): (Vec<_>, Vec<_>) = warnings(about).into_iter().unzip();
        if root != about.session_folder {
            sentences.push(format!("File paths below are relative to {}.", display_path(root)));
        }
        let details = Details {
            format: 1,
            root: root.to_string_lossy().into(),
            summary: summary(&text, about.took),
            warning: (!warnings.is_empty()).then(|| warnings.join(", ")),
        };
        let text = if sentences.is_empty() { text } else { format!("[{}]\n\n{text}", sentences.join(" ")) };
        Self { text, details }
    }
}

/// Each warning as a few words for the user and a sentence for the model.
fn warnings(about: &AnswerContext) -> Vec<(&'static str, String)> {
    let mut warnings = Vec::new();
    if let Some(worktree) = about.worktree {
        let sentence = format!(
            "{} is a git worktree with no index of its own. This code is from the checkout at {} and may \
             differ here; read and edit the worktree's own files.",
            display_path(worktree),
            display_path(about.root)
        );
        warnings.push(("other checkout", sentence));
    }
    let Lag { files, has_unnamed } = &about.lag;
    if !files.is_empty() {
        let names = one_line(&list_at_most(files, NAMED_FILES));
        let others = if *has_unnamed { ", and maybe others" } else { "" };
        warnings
            .push(("index behind", format!("The index is behind on {names}{others}: read those directly.")));
    } else if *has_unnamed {
        warnings.push((
            "index behind",
            "The index is still being updated, so recent edits may be missing.".into(),
        ));
    }
    if about.is_unsynced {
        warnings.push((
            "not syncing",
            "The index is not being updated now, so recent edits may be missing.".into(),
        ));
    }
    warnings
}

fn summary(text: &str, took: Duration) -> String {
    let mut files: Vec<&str> = Vec::new();
    for file in source::lines(text).filter_map(|line| Some(line.source?.file)) {
        if !files.iter().rev().any(|known| *known == file) {
            files.push(file);
        }
    }
    let names: Vec<String> =
        files.iter().map(|file| file.rsplit('/').next().unwrap_or(file).into()).collect();
    let content = match files.len() {
        0 => text.lines().next().unwrap_or_default().replace("**", "").chars().take(120).collect(),
        number => format!("{}: {}", count(number, "file"), list_at_most(&names, NAMED_FILES)),
    };
    one_line(&format!("{:.1} KB · {:.1} s · {content}", text.len() as f64 / 1024.0, took.as_secs_f64()))
}
