//! Strings, and the code that some of them hold or name.

use ruff_python_ast::{
    self as ast, Expr as Node, InterpolatedStringElement, StringFlags, StringLike, StringLikePart,
};
use ruff_python_parser::parse_parenthesized_expression_range;
use ruff_text_size::TextRange;

use super::reader::{Reader, quoted};
use super::syntax::span;
use crate::outline::{Expr, Form, Space};
use crate::span::Span;

/// No type is written in a longer string.
const MAX_QUOTED_TYPE_BYTES: usize = 2000;

impl Reader<'_> {
    pub fn string(&self, node: &Node) -> Expr {
        let (b, content) = (self.b, quoted(node));
        if let Some(content) =
            content.filter(|it| self.is_in_annotation.get() && it.range().len() <= MAX_QUOTED_TYPE_BYTES)
            && let Ok(parsed) = parse_parenthesized_expression_range(
                b.text,
                TextRange::new(content.start.into(), content.end.into()),
            )
        {
            return self.expression(parsed.expr());
        }
        for part in StringLike::try_from(node).iter().flat_map(StringLike::parts) {
            let (whole, flags) = (span(part), part.flags());
            // The string of a half-written file may lack its end.
            let start = (whole.start + u32::from(flags.opener_len())).min(whole.end);
            let end = whole.end.saturating_sub(flags.closer_len().into()).max(start);
            b.string(Span { end: start, ..whole });
            match part {
                StringLikePart::FString(ast::FString { elements, .. })
                | StringLikePart::TString(ast::TString { elements, .. }) => {
                    self.interpolated(elements);
                }
                StringLikePart::String(_) | StringLikePart::Bytes(_) => _ = b.string(Span { start, end }),
            }
            b.string(Span { start: end, ..whole });
        }
        content.into_iter().for_each(|content| self.dotted_path(content.of(b.text)));
        Expr::PLAIN
    }

    fn interpolated(&self, elements: &[InterpolatedStringElement]) {
        for element in elements {
            match element {
                InterpolatedStringElement::Literal(text) => _ = self.b.string(span(text)),
                InterpolatedStringElement::Interpolation(code) => {
                    self.expression(&code.expression);
                    code.format_spec.iter().for_each(|format| self.interpolated(&format.elements));
                }
            }
        }
    }

    /// Settings and patches name code by its dotted path.
    fn dotted_path(&self, path: &str) {
        let b = self.b;
        let is_name = |part: &str| {
            !part.is_empty()
                && !part.starts_with(|it: char| it.is_ascii_digit())
                && part.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        if path.contains('.') && path.split(['.', ':']).all(is_name) {
            let mut parts = path.split(['.', ':']).map(|part| b.span_of(part));
            let top = b.add(Form::Module, parts.next().unwrap_or_default());
            parts.fold(top, |owner, name| b.member(owner, name, Space::Any));
        }
    }
}
