//! TypeScript and JavaScript, also as the scripts of Vue and Svelte.

mod auto_imports;
mod checks;
mod components;
mod declarations;
mod dependencies;
mod expressions;
mod fingerprints;
mod functions;
mod imports;
mod jsdoc;
mod jsx;
mod members;
mod modules;
mod objects;
mod patterns;
mod reader;
mod runner;
mod script;
mod settings;
mod statements;
mod syntax;
mod types;
mod walk;

use self::script::Script;
use self::syntax::Dialect;
use crate::language::{Habits, Import, Language, Library, Protocols, Rule, Shape};
use crate::layout::extension;
use crate::outline::{ALL, Builder};
use crate::span::Span;
use crate::words::{is_among, words};

/// A member may have any of them as its name.
const KEYWORDS: &str = "abstract accessor any as asserts async await bigint boolean break case catch class const \
    continue declare default delete do else enum export extends false finally for from function get global if \
    implements import in infer instanceof interface is keyof let module namespace never new null number object of out \
    override private protected prototype public readonly return satisfies set static string super switch symbol this \
    throw true try type typeof undefined unique unknown using var void while with yield";

pub static LANGUAGE: Language = Language {
    extensions: "ts tsx mts cts js jsx mjs cjs vue svelte",
    family: "javascript",
    dialect: syntax::dialect,
    read,
    fingerprints: fingerprints::fingerprints,
    is_keyword: |path, word| is_among(KEYWORDS, word) && Dialect::of(extension(path)).is_some(),
    habits: Habits::DYNAMIC.union(Habits::EXPLICIT_EXPORTS),
    import: imports::import,
    // Any other name may then be imported, from a place that we cannot tell.
    global: |layout, from, name| {
        let is_standard = || is_among(LIBRARY.builtins, name) || (checks::CHECKS.is_global)(name);
        (auto_imports::are_added_to(layout, from) && !is_standard()).then_some(Import::Lost)
    },
    spellings: imports::spellings,
    stands_in_for: runner::mocked_module,
    marks,
    is_test: runner::is_test,
    reach: runner::REACH,
    checks: checks::CHECKS,
    library: LIBRARY,
    ..Language::PLAIN
};

fn read(b: &Builder) {
    match Dialect::of(b.extension) {
        Some(dialect) => Script { span: Span::new(0, b.text.len()), dialect, is_certain: true }.read(b),
        None => components::read(b),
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
        parseInt performance process require setInterval setTimeout structuredClone",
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
    members: "add at catch charAt charCodeAt clear codePointAt concat constructor copyWithin delete difference \
        dotAll drop endsWith entries every exec fill filter finally find findIndex findLast findLastIndex \
        flags flat flatMap forEach get global has hasIndices hasOwnProperty ignoreCase includes indexOf \
        intersection isDisjointFrom isPrototypeOf isSubsetOf isSupersetOf isWellFormed join keys lastIndexOf \
        length localeCompare map match matchAll multiline next normalize padEnd padStart pop \
        propertyIsEnumerable push reduce reduceRight repeat replace replaceAll return reverse search set \
        shift size slice some sort source splice split startsWith sticky substr substring \
        symmetricDifference take test then throw toArray toExponential toFixed toLocaleLowerCase \
        toLocaleString toLocaleUpperCase toLowerCase toPrecision toReversed toSorted toSpliced toString \
        toUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart unicode unicodeSets union unshift \
        valueOf values with",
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
        (Rule::Paired, "Object.fromEntries"),
        (Rule::Promised, "Promise.resolve"),
        (Rule::Plain, ".String .Number .Boolean .parseInt .parseFloat JSON.stringify Object.keys"),
    ],
    identities: "",
    protocols: Protocols { fallback: "[]", ..Protocols::NONE },
};
