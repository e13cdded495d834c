use super::ids::{Expr, List, ScopeId};
use crate::span::Span;

/// The name of an alias that brings in every member of its value.
pub const ALL: &str = "*";
/// The name of the export that each importer names as it likes.
pub const DEFAULT: &str = "default";
/// The name of the export that stands for its whole module.
pub const WHOLE: &str = "=";

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Kind {
    Namespace,
    Class,
    Interface,
    TypeAlias,
    /// A value with members of its own.
    Object,
    /// Members that are added to the `declared` type from outside it. It has no name.
    Extension,
    Function,
    Constructor,
    Field,
    Variant,
    Variable,
    Parameter,
    TypeParameter,
    /// Another name for its value: an import or an export.
    Alias,
    Macro,
    /// A type that a variable is known to have within `reach`. It defines no name.
    Narrowing,
}

impl Kind {
    pub fn has_members(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Object | Self::Extension | Self::Variant)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Constructor)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Eq, PartialEq)]
    pub struct Flags: u32 {
        const EXPORTED = 1;
        /// Others can name it, but its own scope cannot.
        const UNBOUND = 1 << 1;
        /// Out of reach of other files, or of other packages in a language that shares by folder.
        const PRIVATE = 1 << 2;
        const STATIC = 1 << 3;
        /// A member that subtypes must supply, or a class that need not supply them.
        const ABSTRACT = 1 << 4;
        /// It says that it replaces an inherited member.
        const OVERRIDE = 1 << 5;
        const ASYNC = 1 << 6;
        /// A function that is read like a field.
        const GETTER = 1 << 7;
        const SETTER = 1 << 8;
        const OPTIONAL = 1 << 9;
        /// A parameter that takes the remaining arguments.
        const REST = 1 << 10;
        const KEYWORD_ONLY = 1 << 11;
        /// The parameter that takes the object of a method.
        const RECEIVER = 1 << 12;
        /// A field whose members count as its owner's.
        const EMBEDDED = 1 << 13;
        /// It announces a definition that is elsewhere.
        const PROTOTYPE = 1 << 14;
        /// One of the parts of a type that several files define.
        const PARTIAL = 1 << 15;
        /// A test that stands among other code.
        const TEST = 1 << 16;
        /// A framework passes its result to parameters of its name.
        const INJECTED = 1 << 17;
        /// A decorator or a macro may change how it is called, or give it more members.
        const WRAPPED = 1 << 18;
        /// It exists only within `reach`.
        const ORDERED = 1 << 19;
        /// A type that is called with its fields as arguments.
        const RECORD = 1 << 20;
        /// Defined by an assignment, which may be one of many.
        const ASSIGNED = 1 << 21;
        /// The compiler writes it, from the definition at the same place.
        const IMPLIED = 1 << 22;
        /// A function whose callers may leave out any argument.
        const LENIENT = 1 << 23;
        const GENERATOR = 1 << 24;
        /// It runs before every test that its file provides for.
        const AMBIENT = 1 << 25;
        /// Only some builds have it, so its namesake in another file is no replacement.
        const CONDITIONAL = 1 << 26;
        /// No other such definition in its scope may have its name.
        const UNIQUE = 1 << 27;
        /// It always runs, so it takes the place of an earlier such definition of its name.
        const HIDING = 1 << 28;
        const POSITIONAL_ONLY = 1 << 29;
    }
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Span,
    pub kind: Kind,
    pub flags: Flags,
    pub scope: ScopeId,
    /// That of its members, or of its parameters and locals.
    pub inner: Option<ScopeId>,
    /// All of it, with its decorators.
    pub extent: Span,
    /// Where a variable surely has this value, or exists at all if it is `ORDERED`.
    pub reach: Span,
    /// Its type, or that of its result.
    pub declared: Expr,
    /// Its value, or what it returns.
    pub value: Expr,
    pub bases: List,
    /// The expression that it is, if it is written as one.
    pub literal: Expr,
}

impl Definition {
    pub fn is(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }
}
