//! What the model and the user get from a call.

use std::path::Path;
use std::time::Instant;

use crate::lines::{display_path, one_line};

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
    pub session_folder: &'a Path,
    pub began: Instant,
}

impl Answer {
    /// The text, under one line of ours when there is something to say.
    pub fn new(text: String, summary: String, mut caveats: Vec<Caveat>, origin: Origin) -> Self {
        let root = display_path(origin.root);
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
            summary,
            warning: (!warnings.is_empty()).then(|| warnings.join(", ")),
        };
        let sentences: Vec<_> = caveats.iter().map(|caveat| one_line(&caveat.sentence)).collect();
        let text = if sentences.is_empty() { text } else { format!("[{}]\n\n{text}", sentences.join(" ")) };
        Self { text, details }
    }
}
