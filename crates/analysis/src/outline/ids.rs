//! Positions in an outline's tables.

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct DefinitionId(pub(super) u32);

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct ScopeId(pub(super) u32);

impl ScopeId {
    pub const FILE: Self = Self(0);
}

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Expr(pub(super) u32);

impl Expr {
    /// Not written at all, as a missing annotation is.
    pub const NONE: Self = Self(0);
    pub const UNKNOWN: Self = Self(1);
    pub const NOTHING: Self = Self(2);
    pub const PLAIN: Self = Self(3);

    pub fn exists(self) -> bool {
        self != Self::NONE
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// The constants above stand for many places at once.
    pub(super) fn is_shared(self) -> bool {
        self <= Self::PLAIN
    }
}

/// Several expressions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct List {
    pub(super) start: u32,
    pub(super) end: u32,
}
