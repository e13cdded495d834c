//! The literals in a tool's settings, which are read and never run.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, ObjectPropertyKind};

use super::syntax::{Dialect, parse};
use super::walk::{Step, walk};
use crate::layout::extension;

/// No tool's settings are longer.
const MAX_BYTES: usize = 1 << 16;

pub struct Property {
    pub key: String,
    /// The key of the property around it.
    pub outer_key: String,
    /// Its value if that is a string, or the strings in it if it is a list.
    pub strings: Vec<String>,
    /// Its value is or holds something else than strings.
    pub is_computed: bool,
}

#[derive(Default)]
pub struct Literals {
    pub properties: Vec<Property>,
    /// Every string, but those below a key that is to be skipped.
    pub strings: Vec<String>,
    /// An object takes in another's properties.
    pub has_spread: bool,
}

/// `None` if the text has an error.
pub fn literals(path: &str, text: &str, is_skipped: impl Fn(&str) -> bool) -> Option<Literals> {
    let is_json = matches!(extension(path), "json" | "jsonc");
    let (arena, text) = (Allocator::default(), if is_json { format!("({text}\n)") } else { text.into() });
    let dialect = Dialect::of(extension(path)).unwrap_or(Dialect::TypeScript);
    let program = (text.len() < MAX_BYTES).then(|| parse(&arena, &text, dialect))??.program?;
    let (mut found, mut keys) = (Literals::default(), Vec::<String>::new());
    walk(&program, &mut |step| match step {
        Step::Enter(AstKind::ObjectProperty(it)) => {
            let key = it.key.static_name().unwrap_or_default().into_owned();
            let outer_key = keys.last().cloned().unwrap_or_default();
            keys.push(key.clone());
            let items: Vec<_> = match &it.value {
                Expression::ArrayExpression(list) => {
                    list.elements.iter().map(|it| it.as_expression()).collect()
                }
                value => vec![Some(value)],
            };
            let strings: Vec<_> = items.iter().filter_map(|&it| string(it?)).collect();
            found.properties.push(Property {
                key,
                outer_key,
                is_computed: strings.len() < items.len(),
                strings,
            });
        }
        Step::Leave(AstKind::ObjectProperty(_)) => _ = keys.pop(),
        Step::Enter(AstKind::ObjectExpression(it)) => {
            found.has_spread |= it.properties.iter().any(ObjectPropertyKind::is_spread);
        }
        Step::Enter(AstKind::StringLiteral(_) | AstKind::TemplateElement(_))
            if keys.iter().any(|it| is_skipped(it)) => {}
        Step::Enter(AstKind::StringLiteral(it)) => found.strings.push(it.value.as_str().into()),
        Step::Enter(AstKind::TemplateElement(it)) => found.strings.push(it.value.raw.as_str().into()),
        _ => {}
    })?;
    Some(found)
}

fn string(node: &Expression) -> Option<String> {
    if let Expression::StringLiteral(it) = node { Some(it.value.as_str().into()) } else { None }
}
