use proptest::prelude::*;

use super::*;

const FIXED: &str = "> **Complete source for 2 files is included above.** Do not read them.\n";
const WARNING: &str = "> ⚠ Changed on disk after the last index sync: f0.ts.\n";

fn answer(root: &str, text: String) -> SentAnswer {
    SentAnswer { root: root.into(), text, read_from: None }
}

fn excerpt(question: &str, file: &str, first: usize, lines: &[String]) -> String {
    let code: String =
        lines.iter().zip(first..).map(|(code, number)| format!("{number}\t{code}\n")).collect();
    format!("**Exploration: {question}**\n\n**`{file}`** — x\n```ts\n{code}```\n")
}

fn functions(names: &[&str]) -> Vec<String> {
    let lines = |name: &&str| {
        let body = (0..5).map(|step| format!("  const step{step} = compute(\"{name}\", {step}); // 值\r"));
        [format!("function {name}() {{")].into_iter().chain(body).chain(["}".into()]).collect::<Vec<_>>()
    };
    names.iter().flat_map(lines).collect()
}

/// Questions and reads on a few files in two projects, whose lines come, go and change in between.
fn sessions() -> impl Strategy<Value = Vec<SentAnswer>> {
    let step = (0..6u8, 0..2usize, 0..2usize, 0..30usize, 0..40usize, "[a-e]");
    prop::collection::vec(step, 0..24).prop_map(|steps| {
        let mut files = vec![functions(&["a", "b", "c", "a", "d", "e"]); 4];
        let mut sent = Vec::new();
        for (action, project, file, at, length, asked) in steps {
            let lines = &mut files[project * 2 + file];
            let at = at.min(lines.len() - 1);
            let (root, name) = (format!("/{project}"), format!("f{file}.ts"));
            let range = at..lines.len().min(at + length + 1);
            match action {
                0 => lines.insert(at, format!("  inserted({length});")),
                1 => drop(lines.splice(at..=at, (length > 20).then(|| format!("  changed({length});")))),
                2 => sent.push(SentAnswer {
                    root: format!("{root}/{name}"),
                    text: lines[range].join("\n") + "\n\n[9 more lines in file. Use offset=1 to continue.]",
                    read_from: Some(at as u32 + 1),
                }),
                _ => {
                    sent.push(answer(&root, excerpt(&asked, &name, at + 1, &lines[range]) + WARNING + FIXED))
                }
            }
        }
        sent
    })
}

/// What a reader does with the pointers, knowing nothing but what was sent.
fn rebuild(sent: &[SentAnswer]) -> Vec<String> {
    let mut known: FxHashMap<(String, u32), String> = FxHashMap::default();
    let rebuild_one = |SentAnswer { root, text, read_from }: &SentAnswer| {
        if let Some(first) = read_from {
            let lines = text.split("\n\n[").next().unwrap().split('\n').zip(*first..);
            known.extend(lines.map(|(code, number)| ((root.clone(), number), format!("{code}\n"))));
            return text.clone();
        }
        let file = format!("{root}/{}", text.split('`').nth(1).unwrap());
        let span = |text: &str| {
            let mut numbers = text.split(['-', ' ', ']']).map(|number| number.parse::<u32>().unwrap());
            numbers.next().unwrap()..=numbers.next().unwrap()
        };
        let mut whole = String::new();
        for line in text.split_inclusive('\n') {
            let Some(now) = line.strip_prefix("[lines ") else {
                whole += line;
                continue;
            };
            let then = line.split_once("as last shown at lines ").map_or(now, |(_, then)| then);
            whole.extend(
                span(now)
                    .zip(span(then))
                    .map(|(now, then)| format!("{now}\t{}", known[&(file.clone(), then)])),
            );
        }
        for (number, code) in whole.split_inclusive('\n').filter_map(|line| line.split_once('\t')) {
            known.insert((file.clone(), number.parse().unwrap()), code.into());
        }
        whole
    };
    sent.iter().map(rebuild_one).collect()
}

proptest! {
    #![proptest_config(testing::seeded())]
    #[test]
    fn all_but_the_fixed_paragraphs_can_be_rebuilt_from_what_was_sent(answers in sessions()) {
        let sent: Vec<_> = answers.iter().zip(omit(&answers)).map(|(answer, shorter)| {
            SentAnswer { text: shorter.unwrap_or(answer.text.clone()), ..answer.clone() }
        }).collect();
        let with_paragraph = |answers: &[SentAnswer]| answers.iter().filter(|it| it.text.contains(FIXED)).count();
        prop_assert_eq!(with_paragraph(&sent), with_paragraph(&answers).min(1));
        for (rebuilt, answer) in rebuild(&sent).iter().zip(&answers) {
            prop_assert_eq!(rebuilt.replace(FIXED, ""), answer.text.replace(FIXED, ""));
        }
    }

    #[test]
    fn a_later_answer_never_changes_an_earlier_one(answers in sessions(), cut in 0..24usize) {
        let cut = cut.min(answers.len());
        prop_assert_eq!(&omit(&answers[..cut])[..], &omit(&answers)[..cut]);
    }

    #[test]
    fn unrecognised_text_passes_untouched(text in "([0-9]\t[a-z]{30}\n|\\PC{0,20}\n){0,20}") {
        prop_assert_eq!(omit(&[answer("A", text.clone()), answer("A", text)]), [None, None]);
    }
}

/// The pointers in the last of some excerpts of one file, each from its first line.
fn last_pointers(excerpts: &[(&str, &str, &[String])]) -> Vec<String> {
    let answers: Vec<_> = excerpts
        .iter()
        .map(|(root, question, lines)| answer(root, excerpt(question, "a.ts", 1, lines)))
        .collect();
    let last = omit(&answers).pop().flatten().unwrap_or_default();
    last.lines().filter(|line| line.starts_with('[')).map(String::from).collect()
}

#[test]
fn only_the_same_project_makes_a_repeat() {
    let lines = functions(&["one", "two"]);
    assert_eq!(last_pointers(&[("A", "", &lines), ("B", "", &lines)]), [""; 0]);
    let pointers = last_pointers(&[("A", "", &lines), ("B", "", &lines), ("A", "two", &lines)]);
    assert_eq!(pointers, ["[lines 1-14 of a.ts (one, two): as last shown]"]);
}

#[test]
fn a_pointer_survives_a_shift_and_does_not_cut_what_was_asked_for() {
    let before = functions(&["one", "two"]);
    let mut after = before.clone();
    after.insert(1, "  begin();".into());
    let asking = |question| last_pointers(&[("A", "", &before), ("A", question, &after)]);
    assert_eq!(asking("two"), ["[lines 3-15 of a.ts (part of one, two): as last shown at lines 2-14]"]);
    assert_eq!(asking("one"), ["[lines 9-15 of a.ts (two): as last shown at lines 8-14]"]);
}

#[test]
fn entries_that_say_nothing_go() {
    let text =
        "**`a.ts`** — calls(calls), run(calls), imports(imports), +2 more\n**`b.ts`** — calls(calls)\n";
    let shorter = "**`a.ts`** — run(calls), +2 more\n**`b.ts`**\n";
    assert_eq!(omit(&[answer("A", text.into())]), [Some(shorter.into())]);
}

#[test]
fn a_repeated_paragraph_still_says_what_was_trimmed() {
    let text =
        "> **Verbatim source for 2 files is above.** Trimmed for size: `a.ts`. For those, ask again.\n";
    let answers = [answer("A", text.into()), answer("A", text.into())];
    assert_eq!(omit(&answers), [None, Some("> Trimmed for size: `a.ts`.\n".into())]);
}
