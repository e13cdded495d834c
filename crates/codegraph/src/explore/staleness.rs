//! Says how far behind the index was when it answered.

use std::collections::BTreeMap;

use text::answer::Caveat;
use text::{count, list_at_most};

use crate::database::ReadResult;
use crate::freshness::{Change, Observation};
use crate::index::SyncLock;
use crate::prose::notes;

/// How many of the answer's own files a sentence names…
const NAMED_FILES: usize = 10;
/// …and how many others.
const NAMED_OTHERS: usize = 3;

/// `looks` are from before the answer and, if the index moved, after it.
pub fn caveats(looks: &[ReadResult<Observation>], unfinished_tools: &[String], text: &str) -> Vec<Caveat> {
    let seen = || looks.iter().flatten();
    let drifted = notes::drifted_files(text).into_iter().map(|file| (file, Change::Modified));
    let differences = seen().flat_map(|seen| &seen.differences).map(|file| (file.path.as_str(), file.change));
    let (outside, behind): (BTreeMap<_, _>, BTreeMap<_, _>) =
        drifted.chain(differences).partition(|(_, change)| *change == Change::Outside);

    let mut caveats = Vec::new();
    let mut warn = |warning, sentence: String| caveats.push(Caveat { warning: Some(warning), sentence });
    if !behind.is_empty() {
        warn("index behind", describe(&behind, text));
        if seen().any(|seen| seen.lock == SyncLock::Stale) {
            warn(
                "index behind",
                "A stale lock keeps it from syncing; the user can run /codegraph doctor.".into(),
            );
        }
    } else if seen().any(|seen| seen.is_halfway) {
        warn(
            "index behind",
            "The index was in the middle of a sync, so symbols and callers may be missing.".into(),
        );
    }
    if !unfinished_tools.is_empty() {
        let tools = list_at_most(unfinished_tools, NAMED_OTHERS);
        warn("index behind", format!("What {tools} writes may be missing, since it was still running."));
    }
    let reason = looks.iter().find_map(|look| match look {
        Ok(seen) => (!seen.is_complete).then(|| "that took too long".into()),
        Err(error) => Some(error.to_string()),
    });
    let linked: Vec<_> = outside.into_keys().filter(|file| mentions(text, file)).map(String::from).collect();
    if let Some(reason) = reason {
        warn(
            "not checked",
            format!("The index was not compared with the disk ({reason}), so edits may be missing."),
        );
    } else if !linked.is_empty() {
        let names = list_at_most(&linked, NAMED_OTHERS);
        warn(
            "not checked",
            format!("Not checked for edits, since a link leads out of the project: {names}."),
        );
    }
    caveats
}

fn describe(behind: &BTreeMap<&str, Change>, text: &str) -> String {
    let mut changed = Vec::new();
    let mut deleted = Vec::new();
    let mut others = Vec::new();
    for (file, change) in behind {
        match (mentions(text, file), change) {
            (true, Change::Removed) => deleted.push(file.to_string()),
            (true, _) => changed.push(file.to_string()),
            (false, Change::Removed) => {}
            (false, _) => others.push(file.to_string()),
        }
    }
    let mut sentence = format!("The index is behind on {}.", count(behind.len(), "file"));
    if !changed.is_empty() {
        sentence += &format!(
            " In this answer but changed since, so read directly: {}.",
            list_at_most(&changed, NAMED_FILES)
        );
    }
    if !deleted.is_empty() {
        sentence += &format!(" In this answer but deleted: {}.", list_at_most(&deleted, NAMED_FILES));
    }
    if !others.is_empty() {
        sentence +=
            &format!(" Changed or new, and not in this answer: {}.", list_at_most(&others, NAMED_OTHERS));
    }
    sentence
}

/// Whether `text` has the path itself, rather than a longer one around it.
fn mentions(text: &str, path: &str) -> bool {
    let is_in_path = |character: char| character.is_alphanumeric() || "/_-".contains(character);
    text.match_indices(path).any(|(at, _)| {
        !text[..at].ends_with(|before| is_in_path(before) || before == '.')
            && !text[at + path.len()..].starts_with(is_in_path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answers_own_files_are_told_apart_and_nobody_is_sent_to_a_deleted_one() {
        let behind = [
            ("a.ts", Change::Modified),
            ("b.ts", Change::Removed),
            ("c.ts", Change::Added),
            ("ci.yml", Change::Removed),
        ];
        assert_eq!(
            describe(&behind.into(), "**`a.ts`** calls b.ts:3, src/c.ts and c.tsx"),
            "The index is behind on 4 files. In this answer but changed since, so read directly: a.ts. \
             In this answer but deleted: b.ts. Changed or new, and not in this answer: c.ts."
        );
    }
}
