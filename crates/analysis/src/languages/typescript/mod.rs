//! TypeScript and JavaScript, also as the scripts of Vue and Svelte.

mod components;
mod declarations;
mod expressions;
mod imports;
mod jsdoc;
mod modules;
mod objects;
mod reader;
mod runner;
mod statements;
mod types;

use crate::language::{Habits, Language, Library, Protocols, Rule, Shape};
use crate::outline::{ALL, Builder};
use crate::span::Span;
use crate::words::words;

pub static LANGUAGE: Language = Language {
    extensions: "ts tsx mts cts js jsx mjs cjs vue svelte",
    family: "javascript",
    read,
    habits: Habits::DYNAMIC.union(Habits::EXPLICIT_EXPORTS),
    import: imports::import,
    spellings: imports::spellings,
    stands_in_for: runner::mocked_module,
    marks,
    is_test: runner::is_test,
    library: LIBRARY,
    ..Language::PLAIN
};

fn read(builder: &Builder) {
    match builder.extension {
        "vue" | "svelte" => components::read(builder),
        extension => reader::Reader::read(builder, Span::new(0, builder.text.len()), extension),
    }
}

fn marks(text: &str, mark: &mut dyn FnMut(&str)) {
    let find = |needle: &'static str| memchr::memmem::find_iter(text.as_bytes(), needle);
    if ["export *", "export type *", "export =", "module.exports"]
        .into_iter()
        .any(|it| find(it).next().is_some())
    {
        mark(ALL);
    }
    if ["/\"", "/'", ".\"", ".'"]
        .into_iter()
        .any(|it| find(it).any(|at| text[..at].ends_with(['.', '"', '\''])))
    {
        mark(imports::BARE_FOLDER);
    }
    for at in find(".prototype") {
        text[..at]
            .rsplit(|it: char| !it.is_alphanumeric() && it != '_')
            .take(1)
            .flat_map(words)
            .for_each(&mut *mark);
    }
}

const LIBRARY: Library = Library {
    builtins: "Array ArrayBuffer AsyncGenerator AsyncIterable Awaited BigInt Boolean Buffer Date Error Exclude Extract \
        Function Generator InstanceType Intl Iterable IterableIterator Iterator JSON Map Math NonNullable Number Object \
        Omit Parameters Partial Pick Promise PromiseLike Proxy RangeError Readonly ReadonlyArray ReadonlyMap ReadonlySet \
        Record Reflect RegExp Required ReturnType Set String Symbol SyntaxError TypeError URL URLSearchParams Uint8Array \
        WeakMap WeakSet clearInterval clearTimeout console document fetch isNaN localStorage navigator parseFloat \
        parseInt performance process setInterval setTimeout structuredClone",
    shapes: &[
        (
            Shape::List,
            "Array ReadonlyArray Set ReadonlySet WeakSet Iterable IterableIterator Iterator Generator AsyncIterable AsyncGenerator",
        ),
        (Shape::Map, "Map ReadonlyMap WeakMap Record"),
        (Shape::Promise, "Promise PromiseLike"),
        (Shape::Same, "Readonly NonNullable Required Awaited PropsWithChildren"),
        (Shape::Loose, "Partial Pick Omit Exclude Extract"),
        (Shape::Consumer, "FC FunctionComponent ComponentType"),
        (Shape::Result, "ReturnType InstanceType"),
        (Shape::Any, "Object Function Proxy Parameters"),
    ],
    methods: &[
        (Rule::Same, "filter slice concat sort reverse toSorted toReversed splice catch finally"),
        (Rule::Item, "find findLast at pop shift get"),
        (Rule::Items, "values"),
        (Rule::Keys, "keys"),
        (Rule::Entries, "entries"),
        (Rule::Mapped, "map then"),
        (Rule::Plain, "forEach some every findIndex includes indexOf join has push unshift add set"),
    ],
    functions: &[
        (
            Rule::Same,
            "Object.freeze Object.seal .structuredClone memo forwardRef useCallback observer reactive readonly",
        ),
        (Rule::Called, "useMemo"),
        (Rule::Item, "useContext"),
        (Rule::Wrapped, "createContext"),
        (Rule::Items, "Object.values"),
        (Rule::Entries, "Object.entries"),
        (Rule::Promised, "Promise.resolve"),
        (Rule::Plain, ".String .Number .Boolean .parseInt .parseFloat JSON.stringify Object.keys"),
    ],
    identities: "",
    protocols: Protocols { fallback: "[]", ..Protocols::NONE },
};
