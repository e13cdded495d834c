//! Finds the numbered source lines in an answer, and which file each is from.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<'a> {
    /// The whole line, with its line break.
    pub raw: &'a str,
    pub source: Option<Source<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source<'a> {
    pub file: &'a str,
    pub number: u32,
    pub code: &'a str,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut file, mut is_fenced) = (None, false);
    with_line_breaks(text).map(move |raw| {
        let line = raw.strip_suffix('\n').unwrap_or(raw);
        if let Some((number, code)) = numbered(line) {
            return Line { raw, source: file.map(|file| Source { file, number, code }) };
        }
        if line.starts_with("```") {
            // Under a heading that we do not know, source must not pass for the previous file's.
            file = file.filter(|_| !is_fenced);
            is_fenced = !is_fenced;
        } else if !is_fenced {
            file = heading(line).or(file);
        }
        Line { raw, source: None }
    })
}

/// As `split_inclusive`, with a faster search for the line breaks.
fn with_line_breaks(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end]).filter(|line| !line.is_empty())
}

/// Whether it quotes code in which [`lines`] finds no source.
pub fn is_unfamiliar(text: &str) -> bool {
    text.contains("\n```") && lines(text).all(|line| line.source.is_none())
}

fn numbered(line: &str) -> Option<(u32, &str)> {
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok().filter(|_| !digits.starts_with('0'))?, rest.strip_prefix('\t')?))
}

fn heading(line: &str) -> Option<&str> {
    if let Some(explored) = line.strip_prefix("**`") {
        // A file's name may hold the same marks, and then we cannot tell where it ends.
        explored.split_once("`**").filter(|(_, rest)| !rest.contains("`**")).map(|(file, _)| file)
    } else if let Some(explored_before_1_0) = line.strip_prefix("#### ") {
        Some(explored_before_1_0.split_once(" — ")?.0)
    } else if let Some(symbol) = line.strip_prefix("**Location:** ") {
        Some(symbol.split(" — ").next()?.rsplit_once(':')?.0)
    } else {
        let (whole_file, facts) = line.strip_prefix("**")?.split_once("** — ")?;
        facts.split_once(" line")?.0.parse::<u32>().ok().map(|_| whole_file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_belongs_to_the_heading_above_it_and_no_further() {
        let text =
            "**`a.ts`** — f\n```ts\n1\tone\n```\nOther\n```\n2\ttwo\n```\n**b.ts** — 9 lines\n3\t```\n4\t";
        let found: Vec<_> =
            lines(text).filter_map(|line| line.source).map(|at| (at.file, at.number)).collect();
        assert_eq!(found, [("a.ts", 1), ("b.ts", 3), ("b.ts", 4)]);
    }
}
