//! Which code is the same as before, but for names that the change has replaced.

use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use crate::outline::{DefinitionId, Expr, Kind, Outline};
use crate::span::Span;
use crate::words::is_word_character;

/// The names that the changed files have stopped and started to define. Any one may have replaced any other.
#[derive(Default)]
pub struct Renames {
    lost: FxHashSet<String>,
    gained: FxHashSet<String>,
}

impl Renames {
    pub fn add(&mut self, change: &Comparison) {
        let name = |outline: &Outline, id: DefinitionId| {
            (outline[id].kind != Kind::Alias).then(|| outline.name(id).to_owned())
        };
        for pair in change.difference.pairs() {
            match (pair.old.first(), pair.new.first()) {
                (Some(&id), None) => self.lost.extend(name(change.old, id)),
                (None, Some(&id)) => self.gained.extend(name(change.new, id)),
                _ => {}
            }
        }
    }

    /// The members of a renamed class are both lost and gained, and so have kept their names.
    fn replaces(&self, was: &str, is: &str) -> bool {
        self.lost.contains(was)
            && !self.gained.contains(was)
            && self.gained.contains(is)
            && !self.lost.contains(is)
    }

    pub fn are_same(&self, old: &str, new: &str) -> bool {
        let is_same = |(was, is): (&str, &str)| {
            let ((was, after_was), (is, after_is)) = (split_word(was), split_word(is));
            after_was == after_is && (was == is || self.replaces(was, is))
        };
        pieces(old).zip(pieces(new)).all(is_same) && pieces(old).count() == pieces(new).count()
    }

    /// The same mention on a line of the earlier text that reads the same.
    pub fn counterpart(&self, old: &Outline, new: &Outline, mention: Expr) -> Option<Expr> {
        if std::ptr::eq(old, new) {
            return Some(mention);
        }
        let at = new[mention].span.start;
        let line = Span { start: at, end: at }.whole_lines(new.source());
        let text = line.of(new.source()).trim_end();
        let lines = || old.source().lines().map(str::trim_end);
        let same = lines().find(|&it| it == text).or_else(|| lines().find(|it| self.are_same(it, text)))?;
        let before = pieces(Span { end: at, ..line }.of(new.source())).count();
        let at = Span::within(old.source(), pieces(same).nth(before)?).start;
        old.mentions_at(at)
            .iter()
            .copied()
            .find(|&it| std::mem::discriminant(&old[it].form) == std::mem::discriminant(&new[mention].form))
    }
}

/// Each is a word, which may be empty, and the character after it.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|it| !is_word_character(it))
}

fn split_word(piece: &str) -> (&str, &str) {
    piece.split_at(piece.find(|it| !is_word_character(it)).unwrap_or(piece.len()))
}
