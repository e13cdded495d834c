use crate::languages::other::is_among_tests;
use crate::references::{Defined, Site, Uses};
use crate::resolve::{Resolver, Symbol};

/// Something whose tests are wanted. It belongs to the workspace that gave it.
#[derive(Clone, Debug)]
pub struct Seed {
    pub path: String,
    /// Empty for a whole file.
    pub name: String,
    pub(super) symbol: Option<Symbol>,
    /// Files that are known to use it.
    pub(super) users: Vec<String>,
}

impl Seed {
    pub fn of_file(path: &str) -> Self {
        Self { path: path.into(), name: String::new(), symbol: None, users: Vec::new() }
    }

    pub fn is_test(&self) -> bool {
        is_among_tests(&self.path)
    }

    pub fn of_uses(uses: &Uses) -> Vec<Self> {
        let seed = |(defined, &symbol): (&Defined, _)| Self {
            name: defined.full_name(),
            symbol: Some(symbol),
            ..Self::of_file(&defined.path)
        };
        if uses.defined.is_empty() {
            vec![Self::of_sites("", "?", &uses.sites)]
        } else {
            uses.defined.iter().zip(&uses.symbols).map(seed).collect()
        }
    }

    pub(crate) fn of_symbol(r: &Resolver, symbol: Symbol) -> Self {
        Self {
            name: r.outline(symbol.file).qualified_name(symbol.id),
            symbol: Some(symbol),
            ..Self::of_file(r.path(symbol.file))
        }
    }

    pub(crate) fn of_sites(path: &str, name: &str, sites: &[Site]) -> Self {
        let mut users: Vec<_> = sites.iter().map(|it| it.path.clone()).collect();
        users.dedup();
        Self { name: name.into(), users, ..Self::of_file(path) }
    }
}
