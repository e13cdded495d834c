//! What a language tells the diagnostics: how far its reader can be trusted, and where its code can evade it.

use crate::layout::Layout;
use crate::outline::Outline;
use crate::span::Span;

pub struct Checks {
    pub proves: Proves,
    /// Whether a name needs no import, beyond the builtins whose types we follow.
    pub is_global: fn(&str) -> bool,
    /// The objects whose members are global names.
    pub global_objects: &'static str,
    /// Whether every object and module has a member.
    pub is_universal: fn(&str) -> bool,
    /// Of a path and its outline: whether the file has no other names than those that it spells out.
    pub has_closed_scope: fn(&str, &Outline) -> bool,
    /// The same, of the names that it offers to other files.
    pub has_closed_exports: fn(&Layout, &str, &Outline) -> bool,
    /// Whether the file at a path may read a member that is not there, and leave out any argument or field.
    pub is_lenient: fn(&str) -> bool,
    /// Of a class's text: whether it has no other members than those that it and its bases spell out.
    pub is_closed_class: fn(&str) -> bool,
    /// Of a file and an import of it that leads nowhere: where in the project its module would have to be, as a path
    /// with no extension. `None` if something else may supply it.
    pub place_of_import: fn(&Layout, &str, &str) -> Option<String>,
    /// Of a file and an import of it that is not of the project: its package, if nothing is known to supply that.
    pub unknown_package: for<'a> fn(&Layout, &str, &'a str) -> Option<UnknownPackage<'a>>,
    /// The public names of a module of the standard library, as words with spaces between them.
    pub names_in_standard_module: Option<fn(&str) -> Option<&'static str>>,
    /// Of a builtin's name, or the dotted name of a function of the standard library.
    pub standard_signature: fn(&str) -> Option<StandardSignature>,
    /// Whether a module at a path may be compiled from source of another name.
    pub may_be_compiled: fn(&Layout, &str) -> bool,
    /// Of a path and its text, where packages may not import each other in a cycle: the start of the text, with all of
    /// its imports. `None` if some build of its package leaves the file out.
    pub head_of_imports: for<'a> fn(&str, &'a str) -> Option<&'a str>,
    /// Of a dialect and a text.
    pub inspect: fn(&str, &str) -> Inspection,
    /// Of a text, a line of it and the line before: whether the project has told its checkers to pass over the line.
    pub is_silenced: fn(&str, &str, &str) -> bool,
}

impl Checks {
    pub const NONE: Self = Self {
        proves: Proves::empty(),
        is_global: |_| false,
        global_objects: "",
        is_universal: |_| false,
        has_closed_scope: |_, _| true,
        has_closed_exports: |_, _, _| true,
        is_lenient: |_| false,
        is_closed_class: |_| true,
        place_of_import: |_, _, _| None,
        unknown_package: |_, _, _| None,
        names_in_standard_module: None,
        standard_signature: |_| None,
        may_be_compiled: |_, _| false,
        head_of_imports: |_, _| None,
        inspect: |_, _| Inspection::default(),
        is_silenced: |_, _, _| false,
    };
}

/// What any version of a function may take. `None` sets no limit.
pub struct StandardSignature {
    pub fewest: usize,
    pub most_positional: Option<usize>,
    /// As words with spaces between them.
    pub keywords: Option<&'static str>,
}

pub struct UnknownPackage<'a> {
    pub name: &'a str,
    /// Whether all that could supply it was seen.
    pub is_proved: bool,
}

bitflags::bitflags! {
    /// What is an error in new code. Anything else counts only where it was sound before.
    #[derive(Clone, Copy)]
    pub struct Proves: u16 {
        /// Any name that leads nowhere.
        const NAMES = 1;
        /// Such a name, if the project has it elsewhere. Others may come from files that we do not see.
        const KNOWN_NAMES = 1 << 1;
        const EXPORTS = 1 << 2;
        const MEMBERS = 1 << 3;
        const CALLS = 1 << 4;
        /// A literal that lacks a required field.
        const RECORDS = 1 << 5;
        /// An import runs its module at once, so a cycle can ask for a name too early.
        const LOAD_ORDER = 1 << 6;
        /// A use of a block's variable before its declaration.
        const DECLARATION_ORDER = 1 << 7;
        /// A member that nothing defines, on a string or a container. On an object that is not followed it is possible.
        const INVENTED_MEMBERS = 1 << 8;
    }
}

/// What only a file's whole tree tells, and only a changed file is asked.
#[derive(Default)]
pub struct Inspection {
    /// Code that expects a name, an import or a call to fail, or that may never be run as it stands.
    pub guarded: Vec<Span>,
    /// Code that first asks what an object has, or expects a member or a call to fail. Its names must still exist.
    pub probed: Vec<Span>,
    /// Variables that are read before any path has bound them.
    pub unbound: Vec<Span>,
}
