//! The definitions in an excerpt, told by single lines and their indentation. An excerpt may begin and end
//! anywhere, in any language, so the real outline cannot be used.

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub struct Glimpse<'a> {
    pub name: &'a str,
    pub is_function: bool,
    /// Positions among the excerpt's lines.
    pub lines: Range<usize>,
}

/// Leaves out what is defined inside a function.
pub fn glance<'a>(lines: &[&'a str]) -> Vec<Glimpse<'a>> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        let first = at;
        at += 1;
        let Some((name, is_function)) = defined(lines[first]) else { continue };
        if is_function {
            let is_inside = |line: &&&str| {
                let code = line.trim_start();
                let closes = indent(line) == indent(lines[first]) && code.starts_with([')', '}', '{']);
                code.is_empty() || indent(line) > indent(lines[first]) || closes
            };
            let inside = lines[at..].iter().take_while(is_inside).count();
            at += lines[at..at + inside]
                .iter()
                .rposition(|line| !line.trim().is_empty())
                .map_or(0, |last| last + 1);
        }
        found.push(Glimpse { name, is_function, lines: first..at });
    }
    found
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// The name, and whether it is a function's.
fn defined(line: &str) -> Option<(&str, bool)> {
    let mut rest = line.trim_ascii();
    let mut words_before = 0;
    loop {
        let (word, after) = split_word(rest)?;
        let next = after.trim_ascii_start();
        let name = || split_word(next).map(|(name, _)| name);
        match word {
            "func" if next.starts_with('(') => return Some((split_word(next.split_once(") ")?.1)?.0, true)),
            "fn" | "def" | "func" | "fun" | "function" if name().is_some() => return Some((name()?, true)),
            "class" | "struct" | "enum" | "trait" | "interface" | "type" if name().is_some() => {
                return Some((name()?, false));
            }
            "const" | "let" | "var" if name() != Some("fn") => {
                return Some((
                    name().filter(|_| indent(line) == 0)?,
                    next.contains("=>") || next.contains("function"),
                ));
            }
            "if" | "else" | "for" | "while" | "switch" | "catch" | "match" | "return" | "await" | "new"
            | "throw" | "yield" | "try" | "impl" | "import" | "defer" | "go" | "raise" | "assert"
            | "with" | "case" => return None,
            "pub" if after.starts_with('(') => rest = after.split_once(") ")?.1,
            _ if after.starts_with('(') => {
                // A call that takes a callback also ends in a brace.
                let has_body =
                    after.ends_with('{') && after.matches('(').count() == after.matches(')').count();
                return (has_body || (words_before > 0 && after == "(")).then_some((word, true));
            }
            _ if after.starts_with('<') => rest = after.split_once("> ")?.1,
            _ => rest = next,
        }
        words_before += 1;
    }
}

fn split_word(text: &str) -> Option<(&str, &str)> {
    let length =
        text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_$#".contains(byte)).count();
    (length > 0 && &text[..length] != "#").then(|| text.split_at(length))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn definitions_are_told_from_calls_in_each_language() {
        let excerpt = "  run(() => {\n  if (a) {\n  send(\n# note(x) {\nclass A:\n  def b(self):\n    def inner(): pass\n\n\
            pub(crate) async fn c(\n) {\n}\nfunc (s *S) D() {\n  public List<T> e(int x) {\n}\nconst f = () => 1;\n}";
        let lines: Vec<_> = excerpt.lines().collect();
        let found: Vec<_> = glance(&lines).into_iter().map(|it| (it.name, it.lines)).collect();
        assert_eq!(found, [("A", 4..5), ("b", 5..7), ("c", 8..11), ("D", 11..14), ("f", 14..16)]);
        assert_eq!(glance(&lines[12..13])[0].name, "e");
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn extents_are_in_order_and_hold_their_names(
            lines in prop::collection::vec("( |\t|fn |func |class |const |pub|a|中|\\(|\\) |<|> |\\{|\\}|\r){0,8}", 0..12),
        ) {
            let lines: Vec<_> = lines.iter().map(String::as_str).collect();
            let mut end = 0;
            for Glimpse { name, lines: extent, .. } in glance(&lines) {
                prop_assert!(end <= extent.start && extent.end <= lines.len() && lines[extent.start].contains(name));
                end = extent.end;
            }
        }
    }
}
