//! codegraph's remarks about its own answer.

use crate::tools::{EXPLORE, KNOWN_TOOLS, PREFIX};

const REFUSAL: &str = "⚠️ CodeGraph cannot answer from this index";
const ALREADY_SENT: &str = "> **Already sent earlier in this conversation";
/// Paragraphs above an answer, on what the watcher has seen.
const BANNERS: [&str; 2] = ["⚠️ Some files referenced below were edited", "⚠️ CodeGraph auto-sync is "];
const FOOTER: &str = "elsewhere in this project are pending index sync";
/// Lines that vouch for all of the source, and forbid reading it again.
const ASSURANCES: [&str; 4] = [
    "> The code below is the **verbatim",
    "> **Complete source for",
    "> **Verbatim source for",
    "> (Trailing ",
];
const TRUNCATED: &str = "... (output truncated to budget";
/// In the heading of a file that is given as signatures.
const BAN: &str = "; do NOT Read";
const ADVISED_SUBCOMMANDS: [&str; 6] = ["daemon", "index", "init", "status", "sync", "unlock"];
const DAMAGE: [&str; 3] = ["malformed", "corrupt", "not a database"];

/// Whether it declines to answer, because files have changed and its watcher has stopped.
pub fn is_refusal(text: &str) -> bool {
    text.starts_with(REFUSAL)
}

/// Whether it leaves out source that the same connection was once sent.
pub fn withholds_sent_source(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(ALREADY_SENT))
}

pub fn found_symbols(text: &str) -> bool {
    text.lines().take(4).any(|line| line.starts_with("Found ") && !line.starts_with("Found 0"))
}

pub fn tells_of_damage(error: &str) -> bool {
    DAMAGE.iter().any(|word| error.contains(word))
}

/// Files whose source it withheld or flagged as changed. It keeps that verdict for two seconds.
pub fn drifted_files(text: &str) -> Vec<&str> {
    let files = text.lines().filter_map(|line| {
        let note = line.strip_prefix("> ⚠ ")?;
        match note.strip_prefix("Changed on disk after the last index sync: ") {
            Some(files) => Some(files.split_once(". Line numbers")?.0),
            None => Some(note.strip_prefix('`')?.split_once("` changed on disk")?.0),
        }
    });
    files.flat_map(|files| files.split(", ")).collect()
}

/// Without what the watcher believes, for a caller that has compared the index with the disk.
pub fn without_watcher_notes(mut text: &str) -> &str {
    if BANNERS.iter().any(|banner| text.starts_with(banner)) {
        text = text.split_once("\n\n").map_or(text, |(_, answer)| answer);
    }
    // Quoted source is numbered, so it cannot pass for a note.
    match text.rsplit_once("\n\n(Note: ") {
        Some((answer, note)) if note.lines().next().is_some_and(|line| line.contains(FOOTER)) => answer,
        _ => text,
    }
}

/// Whether some file's source is shown only in part.
pub fn has_gaps(text: &str) -> bool {
    text.lines().any(|line| {
        line.starts_with("... (gap")
            || line.starts_with(TRUNCATED)
            || (line.starts_with("**`") && line.contains(BAN))
    })
}

pub fn without_assurances(text: &str) -> String {
    let line = |line: &str| match line {
        _ if ASSURANCES.iter().any(|start| line.starts_with(start)) => String::new(),
        _ if line.starts_with(TRUNCATED) => format!("{TRUNCATED})\n"),
        _ if line.starts_with("**`") => line.replace(BAN, ""),
        _ => line.into(),
    };
    text.split_inclusive('\n').map(line).collect()
}

/// An answer whose advice names only tools that the model has.
pub fn advising_only(text: &str, offered: &[String]) -> String {
    let is_advice = |line: &str| line.contains(PREFIX) && line.starts_with(['>', '(', '…']);
    let line = |line: &str| if is_advice(line) { naming_only(line, offered) } else { line.into() };
    text.split_inclusive('\n').map(line).collect()
}

/// Puts explore, or else `read`, in the place of each tool that the model lacks.
pub fn naming_only(advice: &str, offered: &[String]) -> String {
    let is_offered = |name: &str| offered.iter().any(|tool| tool == name);
    let instead = if is_offered(EXPLORE) { EXPLORE } else { "read" };
    let mut advice = advice.to_string();
    for name in KNOWN_TOOLS.map(|short| format!("{PREFIX}{short}")).iter().filter(|name| !is_offered(name)) {
        advice = advice
            .replace(&format!(" (or `{name}`)"), "")
            .replace(&format!(" or {name}"), "")
            .replace(name, instead);
    }
    advice
}

/// With `program` in the place of `codegraph` in each command that it quotes. Source, which is numbered, stays.
pub fn with_program(text: &str, program: &str) -> String {
    let line = |line: &str| {
        let is_source = line.split_once('\t').is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok());
        let mut parts = line.split("codegraph ");
        let mut mended = parts.next().unwrap_or_default().to_string();
        for part in parts {
            let is_command = mended.ends_with(['`', '"', '\''])
                && ADVISED_SUBCOMMANDS.iter().any(|name| part.starts_with(name));
            mended.extend([if is_command && !is_source { program } else { "codegraph" }, " ", part]);
        }
        mended
    };
    text.split_inclusive('\n').map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn only_a_quoted_command_outside_source_gets_the_program(
            prose in "([a-z]{1,5} |/codegraph sync |codegraph index |`codegraph finds` )*", quote in "[`'\"]",
        ) {
            let advice = |program| format!("{prose}{quote}{program} sync{quote}.\n12\t{quote}codegraph sync{quote}");
            prop_assert_eq!(with_program(&advice("codegraph"), "/bin/cg"), advice("/bin/cg"));
        }

        #[test]
        fn notes_go_and_source_that_quotes_them_stays(file in "[a-z中/ ().-]{1,20}", has_banner: bool, has_footer: bool) {
            let banner = format!("{} since:\n  - {file} (edited 1ms ago)\nRead them.\n\n", BANNERS[0]);
            let footer = format!("\n\n(Note: 1 file(s) {FOOTER}:\n  - {file} (edited 1ms ago))");
            let quoted = format!("x\n{banner}{footer}\n{ALREADY_SENT}\n{}\n> codegraph_node", ASSURANCES[0]).replace('\n', "\n7\t");
            let noted = format!("{}{quoted}{}", banner.repeat(has_banner.into()), footer.repeat(has_footer.into()));
            prop_assert_eq!(without_watcher_notes(&noted), &quoted);
            prop_assert_eq!(&advising_only(&without_assurances(&quoted), &[]), &quoted);
            prop_assert!(!withholds_sent_source(&quoted));
        }
    }
}
