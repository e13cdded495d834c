use super::value::{Callable, Symbol, Value};

/// What else a name may mean, besides the symbols that were found. Later ones leave more open.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub enum Rest {
    #[default]
    Nothing,
    /// Something of a library's.
    Outside,
    /// It is not in the project's code, but a library may supply it there: by a base class, or a wildcard import.
    Unlisted,
    /// It is not where it must be.
    Absent,
    /// Its import could not be followed.
    Lost,
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub symbols: Vec<Symbol>,
    /// The imports and exports on the way to them.
    pub route: Vec<Symbol>,
    /// The types in which it was looked for.
    pub owners: Vec<Symbol>,
    pub rest: Rest,
    /// A symbol's value is worked out only if it is asked for, since that may take more files.
    pub(super) parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    Symbol(Callable),
    Value(Value),
}

impl Meaning {
    pub(super) fn open(rest: Rest, value: Value) -> Self {
        Self { rest, parts: vec![Part::Value(value)], ..Self::default() }
    }

    pub fn of(symbol: Symbol) -> Self {
        Self { symbols: vec![symbol], ..Self::default() }
    }

    pub(super) fn unknown() -> Self {
        Self::open(Rest::Unknown, Value::Unknown)
    }

    pub(super) fn missing(rest: Rest) -> Self {
        Self { rest, ..Self::default() }
    }

    /// A value that is no symbol, such as a module.
    pub(super) fn of_value(value: Value) -> Self {
        let rest = |branch: &Value| match branch {
            Value::Unknown => Rest::Unknown,
            Value::Lost => Rest::Lost,
            Value::Outside(_) | Value::Foreign => Rest::Outside,
            _ => Rest::Nothing,
        };
        Self::open(value.branches().iter().map(rest).max().unwrap_or_default(), value)
    }

    pub(super) fn add(&mut self, found: Callable) {
        self.symbols.push(found.symbol);
        self.parts.push(Part::Symbol(found));
    }

    pub(super) fn merge(&mut self, other: &Self) {
        fn extend(known: &mut Vec<Symbol>, more: &[Symbol]) {
            let count = known.len();
            for symbol in more {
                if !known[..count].contains(symbol) {
                    known.push(*symbol);
                }
            }
        }
        let is_new = |part: &&Part| !self.parts.contains(part);
        let parts: Vec<_> = other.parts.iter().filter(is_new).cloned().collect();
        self.parts.extend(parts);
        extend(&mut self.symbols, &other.symbols);
        extend(&mut self.route, &other.route);
        extend(&mut self.owners, &other.owners);
        self.rest = self.rest.max(other.rest);
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(Symbol) -> bool) {
        self.symbols.retain(|&symbol| is_kept(symbol));
        self.parts.retain(|part| !matches!(part, Part::Symbol(it) if !is_kept(it.symbol)));
    }

    pub fn is_resolved(&self) -> bool {
        !self.symbols.is_empty() || self.rest <= Rest::Outside
    }

    /// Whether the search can end here: an import ends it, wherever it leads.
    pub fn is_found(&self) -> bool {
        !self.symbols.is_empty()
            || !self.route.is_empty()
            || (self.rest <= Rest::Outside && !self.parts.is_empty())
    }
}
