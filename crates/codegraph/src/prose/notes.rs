//! Reads from codegraph's prose which files its index is behind on.

/// How far the index is behind the files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lag {
    pub files: Vec<String>,
    /// It is behind on something that nobody has named.
    pub has_unnamed: bool,
}

const PENDING_IN_ANSWER: &str = "were edited since the last index sync";
const PENDING_ELSEWHERE: &str = "elsewhere in this project are pending index sync";
const WATCHER_RECOVERING: &str = "⚠️ CodeGraph auto-sync is RECOVERING";
const WATCHER_DISABLED: &str = "⚠️ CodeGraph auto-sync is DISABLED";

/// Whether the server has stopped watching files, so that waiting for it is of no use.
pub fn is_unsynced(text: &str) -> bool {
    text.starts_with(WATCHER_DISABLED)
}

pub fn lag(text: &str) -> Lag {
    let mut lag = Lag { files: Vec::new(), has_unnamed: text.starts_with(WATCHER_RECOVERING) };
    let mut is_in_list = false;
    // Quoted source is numbered, so it cannot pass for a note.
    for line in text.lines() {
        if let Some(item) = line.strip_prefix("  - ").filter(|_| is_in_list) {
            match item.rsplit_once(" (edited ") {
                Some((file, _)) => lag.files.push(file.into()),
                None => lag.has_unnamed = true,
            }
            continue;
        }
        is_in_list = (line.starts_with('⚠') && line.contains(PENDING_IN_ANSWER))
            || (line.starts_with("(Note: ") && line.contains(PENDING_ELSEWHERE));
        lag.files.extend(drifted(line).into_iter().flat_map(|files| files.split(", ")).map(String::from));
    }
    lag.files.sort();
    lag.files.dedup();
    lag
}

/// Files whose source codegraph withheld or flagged, because they no longer match the index.
fn drifted(line: &str) -> Option<&str> {
    let note = line.strip_prefix("> ⚠ ")?;
    match note.strip_prefix("Changed on disk after the last index sync: ") {
        Some(files) => Some(files.split_once(". Line numbers")?.0),
        None => Some(note.strip_prefix('`')?.split_once("` changed on disk")?.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_note_names_its_files_unless_it_is_quoted_source(
            files in prop::collection::btree_set("[a-z中/ ().-]{1,20}", 1..6),
            has_unnamed: bool,
        ) {
            let items: String = files.iter().map(|file| format!("\n  - {file} (edited 12ms ago)")).collect();
            let more = if has_unnamed { "\n  - …and 3 more" } else { "" };
            let note = format!("  - not a file\n\n(Note: 9 file(s) {PENDING_ELSEWHERE}:{items}{more})");
            prop_assert_eq!(lag(&note), Lag { files: files.into_iter().collect(), has_unnamed });
            prop_assert_eq!(lag(&note.replace('\n', "\n7\t")), Lag::default());
        }
    }
}
