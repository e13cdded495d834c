//! Tells a formatter's work from a change of code. No break is ruled out by it.

use std::sync::OnceLock;

use crate::language::{Fingerprints, Language};
use crate::outline::{DefinitionId, Outline};
use crate::span::Span;
use crate::threads::in_parallel;

/// A file before and after. With an exact parser their trees are compared, and otherwise their texts.
pub struct Versions<'a> {
    old: &'a Outline,
    new: &'a Outline,
    trees: Option<(Fingerprints, Fingerprints)>,
}

#[derive(PartialEq)]
enum Code {
    Tree(u64),
    Text(String),
}

impl<'a> Versions<'a> {
    pub fn new(language: &Language, path: &str, old: &'a Outline, new: &'a Outline) -> Self {
        let of = |outline: &Outline| (language.fingerprints)((language.dialect)(path), outline.source());
        let both = [old, new].map(|it| (it, OnceLock::new()));
        in_parallel(&both, |(outline, tree)| drop(tree.set(of(outline))));
        let [was, is] = both.map(|it| it.1.into_inner().flatten());
        Self { old, new, trees: was.zip(is) }
    }

    pub fn is_reformatted(&self) -> bool {
        if let Some((old, new)) = &self.trees {
            return old.others == new.others && old.imports == new.imports;
        }
        // Formatters add and drop brackets too. A person who only adds a pair leaves the spacing as it is.
        let code_of = |outline: &Outline| evened(&outline.code(Span::new(0, outline.source().len())));
        let spacing = |outline: &Outline| outline.source().replace(|it: char| !it.is_whitespace(), "");
        let unbracketed = |code: &str| code.replace("()", "\0").replace(['(', ')', '{', '}', ','], "");
        let (was, is) = (code_of(self.old), code_of(self.new));
        was == is || (unbracketed(&was) == unbracketed(&is) && spacing(self.old) != spacing(self.new))
    }

    /// As when imports are sorted.
    pub fn is_reordered(&self) -> bool {
        fn words(outline: &Outline) -> Vec<String> {
            let is_break = |it: char| it.is_whitespace() || "(){},;".contains(it);
            let mut words: Vec<_> =
                outline.source().split(is_break).filter(|it| !it.is_empty()).map(evened).collect();
            words.sort_unstable();
            words
        }
        self.trees.as_ref().is_none_or(|(old, new)| old.others == new.others)
            && words(self.old) == words(self.new)
    }

    /// Whether the definitions of one name have the same code in both.
    pub fn are_same(&self, old: &[DefinitionId], new: &[DefinitionId]) -> bool {
        let code = |outline: &Outline, tree: Option<&Fingerprints>, id: DefinitionId| {
            let extent = outline[id].extent;
            let hash = tree.and_then(|it| it.statements.get(&extent));
            hash.map_or_else(|| Code::Text(evened(&outline.code(extent))), |&hash| Code::Tree(hash))
        };
        let (old_tree, new_tree) = self.trees.as_ref().map(|(old, new)| (old, new)).unzip();
        old.iter()
            .map(|&id| code(self.old, old_tree, id))
            .eq(new.iter().map(|&id| code(self.new, new_tree, id)))
    }
}

/// `code` has no spacing or comments already. This also evens out the kinds of quotes, and the marks that end things.
fn evened(code: &str) -> String {
    let code = code.replace('\'', "\"").replace("\\\"", "\"").replace(';', "");
    [",)", ",]", ",}", ",>"].iter().fold(code, |code, ending| code.replace(ending, &ending[1..]))
}

/// By the texts alone, for when there is no time to parse them.
pub fn looks_reformatted(before: &str, after: &str) -> bool {
    let code = |text: &str| evened(&text.replace(char::is_whitespace, ""));
    code(before) == code(after)
}
