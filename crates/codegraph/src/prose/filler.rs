//! The parts of an answer that say nothing, or the same in every answer.

/// How each fixed paragraph begins, and what of it is about the answer at hand.
const FIXED: [(&str, &str); 9] = [
    ("> The code below is the **verbatim, current on-disk source**", ""),
    ("> **Complete source for ", ""),
    ("> **Exploration guidance", ""),
    ("> **Explore budget", ""),
    ("> Full source for these symbols is below", ""),
    (
        "> These sites choose their call target at runtime",
        "> These sites choose their call target at runtime.\n",
    ),
    ("> The method above is dispatched at runtime", "> The method above is dispatched at runtime.\n"),
    ("> Some file sections were trimmed for size.", "> Some file sections were trimmed for size.\n"),
    ("> (Trailing pointer list omitted for size.", "> (Trailing pointer list omitted for size.)\n"),
];
/// Its middle names what was trimmed from this answer.
const TRIMMED: &str = "> **Verbatim source for ";
const EDGE_KINDS: [&str; 13] = [
    "contains",
    "calls",
    "imports",
    "exports",
    "extends",
    "implements",
    "references",
    "type_of",
    "returns",
    "instantiates",
    "overrides",
    "decorates",
    "navigates",
];

/// For a fixed paragraph: a name for it, and what to say in its place once it has been said.
pub fn fixed_paragraph(line: &str) -> Option<(&'static str, String)> {
    if !line.starts_with("> ") || line.contains('⚠') {
        return None;
    }
    if line.starts_with(TRIMMED) {
        let (what_was_trimmed, _) = line.split_once(".** ")?.1.split_once(" For those, ")?;
        return Some((TRIMMED, format!("> {what_was_trimmed}\n")));
    }
    FIXED.into_iter().find(|(start, _)| line.starts_with(start)).map(|(start, rest)| (start, rest.into()))
}

/// A file's heading without entries such as `calls(calls)`, if it has any.
pub fn without_empty_entries(line: &str) -> Option<String> {
    let (file, list) = line.strip_prefix("**`").filter(|_| !line.contains('⚠'))?.split_once("`** — ")?;
    let is_empty = |entry: &str| {
        let parts = entry.strip_suffix(')').and_then(|entry| entry.split_once('('));
        parts.is_some_and(|(name, kind)| name == kind && EDGE_KINDS.contains(&kind))
    };
    let list = list.strip_suffix('\n')?;
    list.split(", ").find(|entry| is_empty(entry))?;
    let kept: Vec<_> = list.split(", ").filter(|entry| !is_empty(entry)).collect();
    Some(format!("**`{file}`**{}{}\n", if kept.is_empty() { "" } else { " — " }, kept.join(", ")))
}

/// The name in a heading of ours, each of which stands for one thing that was asked for.
pub fn asked_for_in(line: &str) -> Option<&str> {
    Some(line.strip_prefix("**`")?.split_once("`** — ")?.1.split_once(", lines ")?.0)
}

/// The line that repeats the question, or names the symbol that was asked for.
pub fn title(text: &str) -> &str {
    text.lines().take(8).find(|line| line.starts_with("**") || line.starts_with("## ")).unwrap_or_default()
}
