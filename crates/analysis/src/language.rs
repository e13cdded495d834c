//! What the rest of the crate asks of a language.

use crate::layout::{FileId, Layout};
use crate::outline::Builder;
use crate::words::{is_among, words};

pub type Mark<'a> = &'a mut dyn FnMut(&str);

pub struct Language {
    pub extensions: &'static str,
    /// Languages of one family can name each other's definitions.
    pub family: &'static str,
    pub read: fn(&Builder),
    pub habits: Habits,
    pub sharing: Sharing,
    /// What the name in a [`crate::outline::Form::Module`] means, seen from a file.
    pub import: fn(&Layout, &str, &str) -> Import,
    /// A module that is a member of the module at a path, though no code says so.
    pub submodule: fn(&Layout, &str, &str) -> Option<Import>,
    /// What a name means that nothing in a file defines or imports.
    pub global: fn(&Layout, &str, &str) -> Option<Import>,
    /// Names, one of which any file holds, as a word or a mark, that imports the file at a path.
    pub spellings: fn(&Layout, &str) -> Vec<String>,
    /// Files whose definitions or effects a file gets without an import, from the nearest.
    pub providers: fn(&Layout, &str) -> Vec<FileId>,
    /// Whether the second file can name what is `PRIVATE` in the first.
    pub sees_private: fn(&str, &str) -> bool,
    /// The path of the module that a file replaces in tests.
    pub stands_in_for: fn(&str) -> Option<String>,
    /// Gives the names that a text may declare or extend for other files, and `*` if it may pass on any name.
    pub marks: fn(&str, Mark),
    /// Whether the project's test runner would run the file.
    pub is_test: fn(&Layout, &str) -> bool,
    /// Words, one of which a file holds if it has tests among its other code.
    pub inline_tests: &'static str,
    /// Prefixes, such as `get`, of the methods that it reads and writes as properties.
    pub accessors: &'static str,
    pub library: Library,
}

impl Language {
    pub const PLAIN: Self = Self {
        extensions: "",
        family: "",
        read: |_| {},
        habits: Habits::empty(),
        sharing: Sharing::Imports,
        import: |_, _, _| Import::Lost,
        submodule: |_, _, _| None,
        global: |_, _, _| None,
        spellings: |_, _| Vec::new(),
        providers: |_, _| Vec::new(),
        sees_private: |owner, user| owner == user,
        stands_in_for: |_| None,
        marks: |_, _| {},
        is_test: |_, _| false,
        inline_tests: "",
        accessors: "",
        library: Library::EMPTY,
    };

    pub fn has(&self, habit: Habits) -> bool {
        self.habits.contains(habit)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Habits: u32 {
        /// A method names its class's members without a receiver.
        const IMPLICIT_THIS = 1;
        /// Statements in a class's body see its members, though its methods do not.
        const CLASS_BODY_SCOPE = 1 << 1;
        /// Any object may be a module, or have any member.
        const DYNAMIC = 1 << 2;
        /// Functions of one name are told apart by their parameters.
        const OVERLOADS = 1 << 3;
        /// A type implements an interface by having its methods.
        const STRUCTURAL = 1 << 4;
        /// Other modules see only what is `EXPORTED`.
        const EXPLICIT_EXPORTS = 1 << 5;
        /// A call gives several results, which must all be taken.
        const SEVERAL_RESULTS = 1 << 6;
        /// A library's function gives one of the project's types only if it was given one.
        const CLOSED_LIBRARY = 1 << 7;
        /// An extension's members implement the bases that it names, and no others.
        const EXPLICIT_IMPLS = 1 << 8;
        /// An async function does nothing until it is awaited.
        const LAZY_ASYNC = 1 << 9;
        /// A loop over a map gives its keys.
        const MAPS_YIELD_KEYS = 1 << 10;
        /// An override must take the same parameters as what it overrides.
        const EXACT_OVERRIDES = 1 << 11;
        /// A file's imports are not members of its module.
        const PRIVATE_IMPORTS = 1 << 12;
    }
}

/// What a file can name without importing it.
#[derive(Clone, Copy)]
pub enum Sharing {
    Imports,
    /// The definitions of the files beside it.
    Folder,
    /// Those of the namespaces that it is in, wherever their files are.
    Namespaces,
    /// As `Namespaces`, but only from the files that the function says can be included.
    Headers(fn(&str) -> bool),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Import {
    File(FileId),
    Folder(String),
    /// The namespace that holds all others.
    Root,
    /// Proved not to be the project's.
    Foreign,
    Lost,
}

/// What the types and functions that come with a language do to the project's types.
pub struct Library {
    pub builtins: &'static str,
    pub shapes: &'static [(Shape, &'static str)],
    /// Those of containers.
    pub methods: &'static [(Rule, &'static str)],
    /// As `name` or `Owner.name`. The rule applies to the first argument.
    pub functions: &'static [(Rule, &'static str)],
    /// Methods that every value has, and that give it back.
    pub identities: &'static str,
    pub protocols: Protocols,
}

impl Library {
    pub const EMPTY: Self = Self {
        builtins: "",
        shapes: &[],
        methods: &[],
        functions: &[],
        identities: "",
        protocols: Protocols::NONE,
    };
}

/// The methods through which a class takes part in the language's syntax.
pub struct Protocols {
    pub call: &'static str,
    pub index: &'static str,
    pub iterate: &'static str,
    pub enter: &'static str,
    /// It answers for any member that the class or module lacks.
    pub fallback: &'static str,
}

impl Protocols {
    pub const NONE: Self = Self { call: "()", index: "[]", iterate: "", enter: "", fallback: "" };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    List,
    Map,
    Promise,
    Tuple,
    Union,
    /// It has the members of its first argument.
    Same,
    /// As `Same`, and none of them is required.
    Loose,
    /// The class of its argument.
    Class,
    /// A function that takes its arguments, and gives the last.
    Callback,
    /// A function that takes its first argument.
    Consumer,
    /// What its argument returns.
    Result,
    /// It may be anything.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Same,
    Item,
    /// A container of the items, or of a map's values.
    Items,
    Keys,
    Entries,
    /// A container of what a loop gives.
    Iterated,
    Enumerated,
    Zipped,
    /// A container of what the callback returns.
    Mapped,
    /// What the callback returns.
    Chained,
    /// What the value gives when it is called.
    Called,
    /// A container of the value.
    Wrapped,
    Promised,
    /// A value of the type that is passed or applied.
    Instance,
    Class,
    /// A number, a string or the like.
    Plain,
}

pub fn look_up<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|(_, names)| is_among(names, name)).map(|(found, _)| *found)
}

/// Marks each word of the lines that `is_headline` picks.
pub fn mark_lines(text: &str, mark: &mut dyn FnMut(&str), is_headline: impl Fn(&str) -> bool) {
    text.lines().filter(|line| is_headline(line)).flat_map(words).for_each(mark);
}

/// Marks each word that follows one of the keywords.
pub fn mark_after(text: &str, mark: &mut dyn FnMut(&str), keywords: &[&str]) {
    for keyword in keywords {
        for at in crate::words::occurrences(text, keyword) {
            if let Some(name) = words(&text[at as usize..]).nth(1) {
                mark(name);
            }
        }
    }
}
