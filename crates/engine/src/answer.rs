//! What the model and the user get from a call.

use std::path::Path;
use std::time::{Duration, Instant};

use codegraph::prose::source;
use text::{count, display_path, list_at_most, one_line};

/// How many files the collapsed line names.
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

/// Something that the model must know about an answer, and that codegraph does not say.
pub struct Caveat {
    /// A few words for the user, if the answer may be wrong.
    pub warning: Option<&'static str>,
    pub sentence: String,
}

impl Caveat {
    /// For an answer that is read from the disk while other tools of its message may be writing.
    pub fn of_unfinished(tools: &[String]) -> Option<Self> {
        let sentence = format!("{} was still running, so its changes may be missing.", tools.first()?);
        Some(Self { warning: Some("may be out of date"), sentence })
    }
}

/// Where an answer is from, and for whom.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub root: &'a Path,
    /// The git worktree that was asked about, when `root` is the checkout around it.
    pub worktree: Option<&'a Path>,
    pub session_folder: &'a Path,
    pub began: Instant,
}

impl Answer {
    /// The text, under one line of ours when there is something to say.
    pub(crate) fn new(text: String, mut caveats: Vec<Caveat>, origin: Origin) -> Self {
        let root = display_path(origin.root);
        if let Some(worktree) = origin.worktree {
            let sentence = format!(
                "{} is a git worktree with no index of its own. This code is from the checkout at {root} and may \
                 differ here; read and edit the worktree's own files.",
                display_path(worktree),
            );
            caveats.push(Caveat { warning: Some("other checkout"), sentence });
        }
        if origin.root != origin.session_folder {
            caveats.push(Caveat {
                warning: None,
                sentence: format!("File paths below are relative to {root}."),
            });
        }
        let mut warnings: Vec<_> = caveats.iter().filter_map(|caveat| caveat.warning).collect();
        warnings.dedup();
        let details = Details {
            format: 1,
            root: origin.root.to_string_lossy().into(),
            summary: summary(&text, origin.began.elapsed()),
            warning: (!warnings.is_empty()).then(|| warnings.join(", ")),
        };
        let sentences: Vec<_> = caveats.iter().map(|caveat| one_line(&caveat.sentence)).collect();
        let text = if sentences.is_empty() { text } else { format!("[{}]\n\n{text}", sentences.join(" ")) };
        Self { text, details }
    }
}

/// As few of the path's last parts as tell it from the others.
fn shortest_name<'a>(file: &'a str, all: &[&str]) -> &'a str {
    let is_shared = |ending: &str| {
        all.iter().any(|other| {
            *other != file
                && other.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        })
    };
    file.rmatch_indices('/')
        .map(|(slash, _)| &file[slash + 1..])
        .find(|ending| !is_shared(ending))
        .unwrap_or(file)
}

fn summary(text: &str, took: Duration) -> String {
    let mut files: Vec<&str> = Vec::new();
    for file in source::lines(text).filter_map(|line| Some(line.source?.file)) {
        if !files.iter().rev().any(|known| *known == file) {
            files.push(file);
        }
    }
    let names: Vec<String> = files.iter().map(|file| shortest_name(file, &files).into()).collect();
    let content = match files.len() {
        0 => text.lines().next().unwrap_or_default().replace("**", "").chars().take(120).collect(),
        number => format!("{}: {}", count(number, "file"), list_at_most(&names, NAMED_FILES)),
    };
    one_line(&format!("{:.1} KB · {:.1} s · {content}", text.len() as f64 / 1024.0, took.as_secs_f64()))
}
