mod declarations;
mod expressions;
mod reader;
mod scanner;

use std::sync::LazyLock;

use crate::language::{Habits, Import, Language, Library, Protocols, Rule, Shape, Sharing, mark_lines};
use crate::languages::java;
use crate::outline::Builder;
use crate::tree::Grammar;
use crate::words::{is_among, words};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(scanner::guarded_grammar()));

pub static LANGUAGE: Language = Language {
    extensions: "kt kts",
    family: "jvm",
    read,
    habits: Habits::IMPLICIT_THIS
        .union(Habits::OVERLOADS)
        .union(Habits::PRIVATE_IMPORTS)
        .union(Habits::EXACT_OVERRIDES),
    sharing: Sharing::Namespaces,
    import: |_, _, _| Import::Root,
    marks,
    is_test: java::is_test,
    accessors: "get set",
    library: LIBRARY,
    ..Language::PLAIN
};

fn read(b: &Builder) {
    if let Some(tree) = b.parse(&GRAMMAR) {
        reader::Reader { b }.file(tree.root());
    }
    if scanner::take_overflow() {
        b.refuse_as_too_deep();
    }
}

fn marks(text: &str, mark: &mut dyn FnMut(&str)) {
    let declares = |line: &str| {
        words(line).any(|word| is_among("class interface object typealias fun", word))
            || (!line.starts_with([' ', '\t']) && !line.starts_with("import"))
    };
    mark_lines(text, mark, declares);
}

const LIBRARY: Library = Library {
    builtins: "Any Unit Nothing String Int Long Short Byte Double Float Boolean Char Array List MutableList Set MutableSet \
        Map MutableMap Collection Iterable Sequence Pair Exception Throwable listOf mutableListOf setOf arrayOf lazy \
        println require check error with java javax kotlin kotlinx android androidx",
    shapes: &[
        (Shape::List, "Array List MutableList ArrayList Set MutableSet Collection Iterable Sequence Flow"),
        (Shape::Map, "Map MutableMap HashMap"),
        (Shape::Tuple, "Pair Triple"),
    ],
    members: "",
    methods: &[
        (
            Rule::Same,
            "filter filterNot filterNotNull sortedBy sortedByDescending take drop distinct reversed toList toSet asSequence",
        ),
        (Rule::Item, "get getValue first firstOrNull last lastOrNull single singleOrNull find"),
        (Rule::Mapped, "map mapNotNull"),
        (Rule::Plain, "add any all none count forEach"),
    ],
    functions: &[(Rule::Wrapped, ".listOf .mutableListOf .setOf .arrayOf"), (Rule::Called, ".lazy")],
    identities: "copy apply also takeIf",
    protocols: Protocols { call: "invoke", index: "get", ..Protocols::NONE },
};
