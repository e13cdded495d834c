//! Vue and Svelte. Names in a template stay unread, and so count as possible uses.

use super::script::Script;
use super::syntax::Dialect;
use crate::outline::Builder;
use crate::words::{is_among, occurrences};

/// A template is seldom well-formed HTML, so only the tags of the scripts are looked for.
pub fn read(b: &Builder) {
    let mut rest = b.text;
    while let Some(start) = rest.find("<script") {
        let is_at_margin = start == 0 || rest[..start].ends_with(['\n', '\u{feff}']);
        let Some(tag) = opening_tag(&rest[start..]) else { return };
        rest = &rest[start + tag.len()..];
        if tag.ends_with("/>") || !tag["<script".len()..].starts_with([' ', '\t', '\r', '\n', '>']) {
            continue;
        }
        let Some(end) = rest.find("</script") else { return };
        let is_code = attribute(tag, "type").is_none_or(|it| is_among("module text/javascript", it));
        if let Some(dialect) = Dialect::of(attribute(tag, "lang").unwrap_or("js")).filter(|_| is_code) {
            // `generic` holds types, which may be the project's.
            if attribute(tag, "generic").or(attribute(tag, "generics")).is_none() {
                b.inert(b.span_of(tag));
            }
            // An indented one may be an example, in a comment or a string of the template.
            Script { span: b.span_of(&rest[..end]), dialect, is_certain: is_at_margin }.read(b);
        }
        rest = &rest[end..];
    }
}

/// Up to the first `>` outside quotes.
fn opening_tag(text: &str) -> Option<&str> {
    let mut quote = None;
    let end = text.find(|it: char| {
        if matches!(it, '"' | '\'') && quote.is_none_or(|open| open == it) {
            quote = quote.xor(Some(it));
        }
        it == '>' && quote.is_none()
    })?;
    Some(&text[..=end])
}

fn attribute<'t>(tag: &'t str, name: &'t str) -> Option<&'t str> {
    let value = occurrences(tag, name).find_map(|at| tag[at as usize + name.len()..].strip_prefix('='))?;
    value.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', '>']).next()
}
