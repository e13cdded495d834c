//! How a mention is written: `@path#name`, or `@"path#name"` if the path has a space.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention<'a> {
    pub path: &'a str,
    /// It may be `Owner.name`.
    pub name: &'a str,
}

/// No path is longer. It keeps the time linear in the prompt.
const MAX_BYTES: usize = 1024;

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
    starts(prompt).filter_map(|at| {
        let rest = &prompt[at + 1..prompt.floor_char_boundary(at + MAX_BYTES)];
        let word = rest
            .strip_prefix('"')
            .map_or(rest.split(char::is_whitespace).next(), |quoted| quoted.split('"').next());
        let (path, after) = word?.split_once('#')?;
        let is_in_name = |character: char| character.is_alphanumeric() || "_$#.".contains(character);
        let name = after.split(|character| !is_in_name(character)).next()?.trim_end_matches('.');
        (!path.is_empty() && !name.is_empty()).then_some(Mention { path, name })
    })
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

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn what_is_written_is_read_back_among_any_prose(
            path in "([a-z中][a-z ]{0,4}/(@[a-z]/)?){0,2}[a-z]{1,5}\\.ts", name in "([A-Z][a-z]{0,3}\\.#?)?[a-z_$]{1,6}",
            before in "(mail a@b\\.c#d )?([a-z]{1,4} |\\(|看)?", after in "|\\.|, and|\\)|\\?|。|\n",
        ) {
            let prompt = format!("{before}{}{after}", written(&path, &name));
            prop_assert_eq!(mentions(&prompt).collect::<Vec<_>>(), [Mention { path: &path, name: &name }]);
        }
    }
}
