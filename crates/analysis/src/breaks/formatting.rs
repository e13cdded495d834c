//! Tells a formatter's work from a change of code. No break is ruled out by it.

use crate::outline::Outline;
use crate::span::Span;

/// `code` has no spacing or comments already. This also evens out quotes and the marks that end things.
pub fn evened(code: &str) -> String {
    let unquoted: String = code.chars().filter(|it| !"\"'\\;".contains(*it)).collect();
    [",)", ",]", ",}", ",>"].iter().fold(unquoted, |code, ending| code.replace(ending, &ending[1..]))
}

fn code_of(outline: &Outline) -> String {
    evened(&outline.code(Span::new(0, outline.source().len())))
}

/// Formatters add and drop brackets too. A person who only adds a pair leaves the spacing as it is.
pub fn is_reformatted(old: &Outline, new: &Outline) -> bool {
    let spacing = |outline: &Outline| outline.source().replace(|it: char| !it.is_whitespace(), "");
    let unbracketed = |code: &str| code.replace("()", "\0").replace(['(', ')', '{', '}', ','], "");
    let (was, is) = (code_of(old), code_of(new));
    was == is || (unbracketed(&was) == unbracketed(&is) && spacing(old) != spacing(new))
}

/// By the texts alone, for when there is no time to parse them.
pub fn looks_reformatted(before: &str, after: &str) -> bool {
    let code = |text: &str| evened(&text.replace(char::is_whitespace, ""));
    code(before) == code(after)
}

/// As when imports are sorted.
pub fn is_reordered(old: &Outline, new: &Outline) -> bool {
    fn words(outline: &Outline) -> Vec<&str> {
        let is_break = |it: char| it.is_whitespace() || "\"'(){},;".contains(it);
        let mut words: Vec<_> = outline.source().split(is_break).filter(|it| !it.is_empty()).collect();
        words.sort_unstable();
        words
    }
    words(old) == words(new)
}
