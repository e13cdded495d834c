//! Tells names in code from ordinary words, and finds the names nearest to one.

/// Words that are spelled like identifiers.
const PROPER_NAMES: &str = "ChatGPT CodeGraph CommonJS DevOps DynamoDB FastAPI GitHub GitLab GraphQL gRPC iOS IPv4 IPv6 \
    iPad iPhone JavaScript jQuery LaTeX macOS MariaDB MongoDB MySQL NestJS NextJS NodeJS NoSQL NumPy OpenAI OpenAPI \
    OpenGL OpenID OpenSSL PayPal PostgreSQL PowerShell PyPI PyTorch TensorFlow TypeScript WebAssembly WebGL WebRTC \
    WebSocket WebSockets WordPress YouTube";
/// Of 1, for the same name. Below this a name is no likelier to be meant than any other.
const MIN_LIKENESS: f64 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word<'a> {
    pub text: &'a str,
    /// It is spelled as no ordinary word is, or marked as code.
    pub is_identifier: bool,
}

/// The words of a question that could be names, without those that are parts of a path.
pub fn words(question: &str) -> impl Iterator<Item = Word<'_>> {
    let is_in_name =
        |character: char| character.is_ascii_alphanumeric() || character == '_' || character == '$';
    let spans = question.split(move |character| !is_in_name(character)).filter(|text| text.len() > 1);
    spans.filter_map(move |text| {
        let start = text.as_ptr() as usize - question.as_ptr() as usize;
        let (before, after) = (&question[..start], &question[start + text.len()..]);
        if before.ends_with(['/', '\\'])
            || after.starts_with(['/', '\\'])
            || text.starts_with(|first: char| first.is_ascii_digit())
        {
            return None;
        }
        let has_hump = text
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let is_marked = (before.ends_with('`') && after.starts_with('`')) || after.starts_with("()");
        let is_spelled_so = (has_hump && !PROPER_NAMES.split(' ').any(|name| name == text))
            || text.trim_matches('_').contains('_');
        Some(Word { text, is_identifier: is_marked || is_spelled_so })
    })
}

/// Up to 1, for the same name. `None` for names that are not alike.
pub fn likeness(wanted: &str, name: &str) -> Option<f64> {
    let fold = |name: &str| name.replace('_', "").to_lowercase();
    let may_be_alike = name.len() * 2 >= wanted.len() && name.len() <= wanted.len() * 2;
    may_be_alike
        .then(|| strsim::normalized_levenshtein(&fold(wanted), &fold(name)))
        .filter(|likeness| *likeness >= MIN_LIKENESS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn an_identifier_is_found_among_any_prose_and_prose_holds_none(
            prose in "(([A-Z]?[a-z]{1,8}|[A-Z]{2,4}s?|GitHub|中文|file\\(s\\)|src/myFile\\.ts|2xFast)[ ,.?-] ?){0,8}",
            name in "[a-z]{2,5}([A-Z][a-z]{1,5}|_[a-z]{1,5})", mark in "|`|的",
        ) {
            let identifiers = |text: &str| words(text).filter(|word| word.is_identifier).map(|word| word.text.to_string()).collect::<Vec<_>>();
            prop_assert_eq!(identifiers(&prose), [""; 0]);
            prop_assert_eq!(identifiers(&format!("{prose}{mark}{name}{mark} {prose}")), [name]);
        }
    }
}
