//! What the rest of the crate asks of a language.

use rustc_hash::FxHashMap;

use crate::checks::Checks;
use crate::layout::{FileId, Layout, extension};
use crate::outline::Builder;
use crate::span::Span;
use crate::words::{is_among, words};

pub type Mark<'a> = &'a mut dyn FnMut(&str);

pub struct Language {
    pub extensions: &'static str,
    /// Languages of one family can name each other's definitions.
    pub family: &'static str,
    /// The part of a path that says how its text is to be read.
    pub dialect: fn(&str) -> &str,
    pub read: fn(&Builder),
    /// Of a dialect and a text. `None` if the language has no exact parser, or the text has a syntax error.
    pub fingerprints: fn(&str, &str) -> Option<Fingerprints>,
    /// Of a path and a word that the reader passed over: whether it is a keyword there, though it may be a name elsewhere.
    pub is_keyword: fn(&str, &str) -> bool,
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
    pub reach: Reach,
    pub checks: Checks,
    pub library: Library,
}

impl Language {
    pub const PLAIN: Self = Self {
        extensions: "",
        family: "",
        dialect: extension,
        read: |_| {},
        fingerprints: |_, _| None,
        is_keyword: |_, _| false,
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
        reach: Reach::WHOLE_FAMILY,
        checks: Checks::NONE,
        library: Library::EMPTY,
    };

    /// Whether it has any of them.
    pub fn has(&self, habits: Habits) -> bool {
        self.habits.intersects(habits)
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
        /// A program runs whatever its types say.
        const UNCHECKED_TYPES = 1 << 13;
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

/// Hashes of a file's syntax trees, which no layout, comment or choice of quotes changes.
#[derive(Default)]
pub struct Fingerprints {
    /// Every statement at any depth, by its place.
    pub statements: FxHashMap<Span, u64>,
    /// The imports at the top level, in their order.
    pub imports: Vec<u64>,
    /// The other statements at the top level, in their order.
    pub others: Vec<u64>,
}

/// How a test comes to run a file's code.
pub struct Reach {
    pub bound: Bound,
    /// Whether the file at a path is a manifest or a runner's settings, which bear on every test below its folder.
    pub is_settings: fn(&str) -> bool,
    /// Of such a file's path and text: the part that may name files to load before the tests. `None` for all of it.
    pub loading_part: fn(&str, &str) -> Option<String>,
    /// Of the text before a module's name: whether only types are imported.
    pub is_for_types: fn(&str) -> bool,
    /// Code with one of these words builds paths from its own place, so a bare word in a string may be a folder.
    pub own_place_words: &'static str,
    /// The files that run before the one at a path, whenever it is imported.
    pub loaded_before: fn(&Layout, &str) -> Vec<FileId>,
    /// Whether a text loads modules by names that it computes.
    pub loads_by_name: fn(&str) -> bool,
    /// A test with one of these words starts a program or a browser, which may run any of the project.
    pub program_words: &'static str,
    /// The names of modules that a string may hold, the longest first.
    pub modules_in_string: fn(&str) -> Vec<&str>,
    /// A package's modules are its members.
    pub has_submodules: bool,
    /// The runner takes a test's folder, and not its file.
    pub is_run_by_folder: bool,
}

/// Which tests can run a file's code.
#[derive(Clone, Copy)]
pub enum Bound {
    /// Those that import it, through any number of other files.
    Imports,
    /// Any test of its family of languages, since reflection and injection need no import.
    Family,
    /// Any test at all, since other languages link to it.
    None,
}

impl Reach {
    pub const WHOLE_FAMILY: Self = Self {
        bound: Bound::Family,
        is_settings: |_| false,
        loading_part: |_, _| None,
        is_for_types: |_| false,
        own_place_words: "",
        loaded_before: |_, _| Vec::new(),
        loads_by_name: |_| false,
        program_words: "",
        modules_in_string: |_| Vec::new(),
        has_submodules: false,
        is_run_by_folder: false,
    };
    pub const NATIVE: Self = Self { bound: Bound::None, ..Self::WHOLE_FAMILY };
}

/// What the types and functions that come with a language do to the project's types.
pub struct Library {
    pub builtins: &'static str,
    pub shapes: &'static [(Shape, &'static str)],
    /// Of a dynamic language: every member of its strings, numbers and containers.
    pub members: &'static str,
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
        members: "",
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
    /// Several, with spaces between them.
    pub enter: &'static str,
    /// It answers for any member that the class or module lacks.
    pub fallback: &'static str,
    /// A class's field that holds an object with it gives its result, and not that object.
    pub descriptor: &'static str,
}

impl Protocols {
    pub const NONE: Self =
        Self { call: "()", index: "[]", iterate: "", enter: "", fallback: "", descriptor: "" };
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
    /// A map, from a map or from pairs.
    Paired,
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
