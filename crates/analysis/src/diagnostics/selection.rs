use std::collections::BTreeSet;

use crate::span::Span;

/// The part of a file to look at: whatever is in these spans, or has one of these names.
pub struct Selection<'a> {
    /// In order, and apart.
    pub spans: &'a [Span],
    pub names: &'a BTreeSet<String>,
}

impl Selection<'_> {
    pub fn has(&self, at: u32, name: &str) -> bool {
        let before = &self.spans[..self.spans.partition_point(|it| it.start <= at)];
        before.last().is_some_and(|it| it.contains(at)) || self.names.contains(name)
    }
}
