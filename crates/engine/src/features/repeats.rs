//! Replaces source that an earlier answer of the same request already holds with a pointer.
//!
//! A line is a repeat only if it equals the *latest* text shown for its project, file and number.
//! So a pointer has one meaning, and each answer depends only on those before it.

use codegraph::prose::source::{self, Line, Source};
use rustc_hash::FxHashMap;

/// Fewer lines than this read better in place.
const MIN_RUN_LINES: usize = 4;

#[derive(Clone, Debug)]
pub struct SentAnswer {
    pub root: String,
    pub text: String,
}

/// For each answer, its shorter text, or `None` when it is unchanged.
pub fn omit(answers: &[SentAnswer]) -> Vec<Option<String>> {
    let mut shown: FxHashMap<(&str, &str), FxHashMap<u32, &str>> = FxHashMap::default();
    let shorten = answers.iter().map(|SentAnswer { root, text }| {
        let lines: Vec<Line> = source::lines(text).collect();
        let mut shorter = String::new();
        for block in lines.chunk_by(are_consecutive) {
            let Some(first) = block[0].source else {
                shorter.push_str(block[0].raw);
                continue;
            };
            let latest = shown.entry((root, first.file)).or_default();
            let sources = block.iter().filter_map(|line| Some((line.raw, line.source?)));
            let marked: Vec<_> = sources
                .map(|(raw, at)| (raw, at, latest.insert(at.number, at.code) == Some(at.code)))
                .collect();
            for run in marked.chunk_by(|a, b| a.2 == b.2) {
                let ((_, first, is_repeat), (last_raw, last, _)) = (run[0], run[run.len() - 1]);
                let pointer = (is_repeat && run.len() >= MIN_RUN_LINES && last_raw.ends_with('\n'))
                    .then(|| pointer(first, last))
                    .filter(|pointer| pointer.len() < run.iter().map(|line| line.0.len()).sum());
                match pointer {
                    Some(pointer) => shorter.push_str(&pointer),
                    None => shorter.extend(run.iter().map(|line| line.0)),
                }
            }
        }
        (shorter.len() < text.len()).then_some(shorter)
    });
    shorten.collect()
}

pub fn characters_saved(answers: &[SentAnswer], shorter: &[Option<String>]) -> usize {
    let saved = |(whole, shorter): (&SentAnswer, &Option<String>)| {
        Some(whole.text.chars().count().saturating_sub(shorter.as_ref()?.chars().count()))
    };
    answers.iter().zip(shorter).filter_map(saved).sum()
}

fn are_consecutive(above: &Line, below: &Line) -> bool {
    above
        .source
        .zip(below.source)
        .is_some_and(|(above, below)| above.number.checked_add(1) == Some(below.number))
}

fn pointer(first: Source, last: Source) -> String {
    format!("[lines {}-{} of {}: unchanged, as shown earlier]\n", first.number, last.number, first.file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Overlapping excerpts of a few files in two projects, whose lines sometimes change, among prose.
    fn answers() -> impl Strategy<Value = Vec<SentAnswer>> {
        let excerpt =
            (0..2u8, 1..30u32, prop::collection::vec(prop::bool::weighted(0.1), 0..25), "[a-z*`中 ]{0,9}")
                .prop_map(|(file, from, edits, prose)| {
                    let line =
                        |(number, edited)| format!("{number}\tconst value{number} = {edited}; // 值\r\n");
                    let code: String = (from..).zip(edits).map(line).collect();
                    format!("**`f{file}.ts`** — x\n```ts\n{code}```\n-{prose}\n")
                });
        let answer = ("[AB]", prop::collection::vec(excerpt, 0..4));
        prop::collection::vec(
            answer.prop_map(|(root, parts)| SentAnswer { root, text: parts.concat() }),
            0..8,
        )
    }

    /// What a reader does with the pointers, knowing nothing but what was sent.
    fn rebuild(sent: &[SentAnswer]) -> Vec<String> {
        let mut known: FxHashMap<(String, String, u32), String> = FxHashMap::default();
        let rebuild_one = |SentAnswer { root, text }: &SentAnswer| {
            let (mut whole, mut file) = (String::new(), "");
            for line in text.split_inclusive('\n') {
                if let Some(pointer) = line.strip_prefix("[lines ") {
                    let parts: Vec<_> = pointer.split(['-', ' ', ':']).collect();
                    for number in parts[0].parse().unwrap()..=parts[1].parse().unwrap() {
                        whole += &known[&(root.clone(), parts[3].into(), number)];
                    }
                    continue;
                }
                if let Some(heading) = line.strip_prefix("**`") {
                    file = heading.split('`').next().unwrap();
                } else if let Some((number, _)) = line.split_once('\t') {
                    known.insert((root.clone(), file.into(), number.parse().unwrap()), line.into());
                }
                whole += line;
            }
            whole
        };
        sent.iter().map(rebuild_one).collect()
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn the_originals_can_be_rebuilt_from_what_was_sent(answers in answers()) {
            let sent: Vec<_> = answers.iter().zip(omit(&answers)).map(|(answer, shorter)| {
                SentAnswer { root: answer.root.clone(), text: shorter.unwrap_or(answer.text.clone()) }
            }).collect();
            prop_assert_eq!(rebuild(&sent), answers.into_iter().map(|answer| answer.text).collect::<Vec<_>>());
        }

        #[test]
        fn a_later_answer_never_changes_an_earlier_one(answers in answers(), cut in 0..8usize) {
            let cut = cut.min(answers.len());
            prop_assert_eq!(&omit(&answers[..cut])[..], &omit(&answers)[..cut]);
        }

        #[test]
        fn unrecognised_text_passes_untouched(text in "([0-9]\t[a-z]{30}\n|\\PC{0,20}\n){0,20}") {
            let answer = SentAnswer { root: "A".into(), text };
            prop_assert_eq!(omit(&[answer.clone(), answer]), [None, None]);
        }
    }

    #[test]
    fn only_the_same_project_makes_a_repeat() {
        let code: String = (5..15).map(|number| format!("{number}\tlet x = {number};\n")).collect();
        let answer = |root: &str| SentAnswer { root: root.into(), text: format!("**`a.rs`**\n{code}end") };
        let pointed = "**`a.rs`**\n[lines 5-14 of a.rs: unchanged, as shown earlier]\nend";
        assert_eq!(omit(&[answer("A"), answer("B"), answer("A")]), [None, None, Some(pointed.into())]);
    }
}
