//! How a mention is written: `@path#name`, `@"path#name"` if the path has a space, or `@name` alone.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention<'a> {
    pub path: Option<&'a str>,
    /// It may be `Owner.name`.
    pub name: &'a str,
}

/// No path is longer. It keeps the time linear in the prompt.
const MAX_BYTES: usize = 1024;
/// Of doc comments and style sheets. People write them in prose too.
const TAGS: &str = "arg author brief default deprecated example import inheritdoc internal keyframes link media \
    override param private property public raises return returns see since template throws todo type typedef version";
const COMMENT_MARKS: [&str; 4] = ["*", "/*", "//", "#"];

pub fn written(path: &str, name: &str) -> String {
    if path.contains(char::is_whitespace) { format!("@\"{path}#{name}\"") } else { format!("@{path}#{name}") }
}

/// Chinese has no space before a mention, but an address has a letter.
fn starts(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let is_start =
        |at: &usize| !text[..*at].ends_with(|before: char| before.is_ascii_alphanumeric() || before == '/');
    text.match_indices('@').map(|(at, _)| at).filter(is_start)
}

pub fn mentions(prompt: &str) -> impl Iterator<Item = Mention<'_>> {
    let (mut is_fenced, has_lines) = (false, prompt.trim().contains('\n'));
    prompt.lines().flat_map(move |line| {
        is_fenced ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        let is_code = is_fenced || (has_lines && looks_like_code(line));
        starts(line).filter_map(move |at| {
            let rest = &line[at + 1..line.floor_char_boundary(at + MAX_BYTES)];
            let is_marked = is_code || line[..at].ends_with(['`', '_', '-', '.', '+', '@', '"', '\'']);
            with_path(rest).or_else(|| alone(rest).filter(|_| !is_marked))
        })
    })
}

fn leading_name<'a>(text: &'a str, marks: &str) -> &'a str {
    let is_in_name = |character: char| character.is_alphanumeric() || marks.contains(character);
    text.split(|character| !is_in_name(character)).next().unwrap_or_default().trim_end_matches('.')
}

fn with_path(rest: &str) -> Option<Mention<'_>> {
    let word =
        rest.strip_prefix('"').map_or(rest.split(char::is_whitespace).next(), |it| it.split('"').next())?;
    let (path, after) = split(word)?;
    let name = leading_name(after, "_$#.");
    (!name.is_empty()).then_some(Mention { path: Some(path), name })
}

/// At the `#` that ends the file's name. A folder may have one, and so may a private member.
pub fn split(word: &str) -> Option<(&str, &str)> {
    let is_in_folder = |at: usize| {
        word[at..].contains('/') && !word[..at].rsplit('/').next().is_some_and(|name| name.contains('.'))
    };
    let (at, _) = word.match_indices('#').find(|&(at, _)| at > 0 && !is_in_folder(at))?;
    Some((&word[..at], &word[at + 1..]))
}

fn alone(rest: &str) -> Option<Mention<'_>> {
    let name = leading_name(rest, "_$.");
    // Chinese prose may follow with no space.
    let name = name.split(|it: char| !it.is_ascii()).next().filter(|it| !it.is_empty()).unwrap_or(name);
    let after = &rest[name.len()..];
    // A path, a package, a decorator's call, or a word such as `@ts-ignore`.
    let goes_on = after.starts_with(['/', '\\', '@', '#'])
        || (after.starts_with('(') && !after.starts_with("()"))
        || after.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphanumeric));
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first));
    (is_name && !goes_on && !TAGS.split(' ').any(|tag| tag == name)).then_some(Mention { path: None, name })
}

/// For a line among others: a decorator, a comment or a statement that was pasted.
fn looks_like_code(line: &str) -> bool {
    let text = line.trim();
    let is_decorator = text.strip_prefix('@').is_some_and(|rest| {
        let after = &rest[leading_name(rest, "_$.").len()..];
        after.is_empty() || after.starts_with('(') || line.starts_with(char::is_whitespace)
    });
    let is_bullet = line.starts_with("* ");
    let is_diff =
        line.starts_with(['+', '-']) && line[1..].trim_start().starts_with('@') && !line.starts_with("- @");
    is_decorator
        || is_diff
        || text.ends_with([';', '{', '}'])
        || line.starts_with("    ") && !text.starts_with("- ")
        || line.starts_with('\t')
        || (!is_bullet && COMMENT_MARKS.iter().any(|mark| text.starts_with(mark)))
}

/// The mention that ends the line, from its `@` on.
pub fn being_typed(line: &str) -> Option<&str> {
    let typed = &line[starts(line).next_back()?..];
    let is_open = typed
        .strip_prefix("@\"")
        .map_or(!typed.contains(char::is_whitespace), |quoted| !quoted.contains('"'));
    (is_open && typed.len() < MAX_BYTES).then_some(typed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn tags_addresses_packages_and_pasted_code_hold_no_mention() {
        for prompt in [
            "Add a @param and a @returns, then mail a@b.org or a_@b_c.org",
            "Install @types/node, drop the @ts-ignore and keep `@login_required`",
            "Why does @pytest.mark.skip(reason) not work at 5 @ 3 or @10?",
            "Look:\n@login_required\n@app.route(\"/\")\ndef home(): pass",
            "Look:\nclass A {\n  @Input() name\n  void f(@NotNull String s) {\n}",
            "Look:\n/**\n * @customTag x\n */\n+@traced\n-    @traced",
            "Look:\n```\nx = a @other_matrix\n```",
        ] {
            assert_eq!(mentions(prompt).next(), None, "{prompt}");
        }
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn what_is_written_is_read_back_among_any_prose(
            path in "([a-z中][a-z #]{0,4}/(@[a-z]/)?){0,2}[a-z]{1,5}\\.ts", name in "([A-Z][a-z]{0,3}\\.#?)?[a-z_$]{1,6}",
            before in "(mail a@b\\.c#d )?([a-z]{1,4} |\\(|看)?", after in "|\\.|, and|\\)|\\?|。|\n|/or",
        ) {
            let prompt = format!("{before}{}{after}", written(&path, &name));
            prop_assert_eq!(mentions(&prompt).collect::<Vec<_>>(), [Mention { path: Some(&path), name: &name }]);
        }

        #[test]
        fn a_name_alone_is_read_among_any_prose(
            name in "([A-Z][a-z]{0,3}\\.)?[a-z]{1,4}_[a-z]{1,4}", before in "(One\\.\n(- |\\* )?)?([a-z]{1,4} |\\(|看)",
            after in "|\\.|, and|\\(\\)|\\?|呢| - no|\nTwo",
        ) {
            let prompt = format!("{before}@{name}{after}");
            prop_assert_eq!(mentions(&prompt).collect::<Vec<_>>(), [Mention { path: None, name: &name }]);
        }
    }
}
