//! A symbol whose uses are looked for.

use syntax::Kind;

use super::meaning::{Key, Symbol};

#[derive(Clone)]
pub struct Target {
    pub key: Key,
    /// Its definition, in the version of the file that has it. A re-export has none.
    pub symbol: Option<Symbol>,
}

impl Target {
    pub fn of(symbol: Symbol) -> Self {
        Self { key: symbol.key(), symbol: Some(symbol) }
    }

    pub(super) fn is_constructor(&self) -> bool {
        self.symbol.as_ref().is_some_and(|symbol| symbol.is(Kind::Constructor))
    }

    /// What its uses call it.
    pub(super) fn spoken_name(&self) -> &str {
        self.key.owner.as_deref().filter(|_| self.is_constructor()).unwrap_or(&self.key.name)
    }

    pub(super) fn is_default_export(&self) -> bool {
        let Some(source) = self.symbol.as_ref().map(Symbol::source) else { return false };
        source.top_level(self.spoken_name()).is_some_and(|it| source.exported_names(it).contains(&"default"))
    }
}
