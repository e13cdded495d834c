//! Vue and Svelte. Names in a template stay unread, and so count as possible uses.

use std::sync::LazyLock;

use super::reader::Reader;
use crate::outline::Builder;
use crate::span::Span;
use crate::tree::{Fragment, Grammar};

static HTML: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_html::LANGUAGE));

pub fn read(b: &Builder) {
    // A template is seldom well-formed HTML, so each script is parsed from its own tag on.
    let starts = b.text.match_indices("<script").map(|(at, _)| at);
    let mut read_to = 0;
    for start in starts {
        let end = b.text[start..].find("</script>").map_or(b.text.len(), |at| start + at + "</script>".len());
        if start < std::mem::replace(&mut read_to, end) {
            continue;
        }
        let span = Span::new(start, end);
        let Some(tree) = b.attempt(&HTML, &Fragment { before: "", span, text: span.of(b.text), after: "" })
        else {
            return;
        };
        let script = tree.root().first();
        let language = script.first().all("attribute").find(|it| it.first().text() == "lang");
        let language = language.map_or("js", |it| it.last().text().trim_matches(['"', '\'']));
        b.inert(script.first());
        Reader::read(
            b,
            script.child("raw_text").span(),
            if language == "typescript" { "ts" } else { language },
        );
    }
}
