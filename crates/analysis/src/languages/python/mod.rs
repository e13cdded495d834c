mod definitions;
mod expressions;
mod imports;
mod reader;
mod runner;
mod statements;

use std::sync::LazyLock;

use crate::language::{Habits, Language, Library, Protocols, Rule, Shape};
use crate::layout::{folder, stem};
use crate::outline::{ALL, Builder};

pub static LANGUAGE: Language = Language {
    extensions: "py pyi pyw",
    family: "python",
    read,
    habits: Habits::DYNAMIC
        .union(Habits::CLASS_BODY_SCOPE)
        .union(Habits::LAZY_ASYNC)
        .union(Habits::MAPS_YIELD_KEYS),
    import: imports::import,
    submodule: imports::submodule,
    spellings: |_, path| vec![if stem(path) == "__init__" { stem(folder(path)) } else { stem(path) }.into()],
    providers: runner::conftests,
    marks: |text, mark| {
        if text.contains("import *") {
            mark(ALL);
        }
    },
    is_test: runner::is_test,
    library: LIBRARY,
    ..Language::PLAIN
};

fn read(builder: &Builder) {
    if let Some(tree) = builder.parse(LazyLock::force(&reader::GRAMMAR)) {
        reader::Reader::new(builder).block(tree.root());
    }
}

const LIBRARY: Library = Library {
    builtins: "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile \
        complex delattr dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash \
        help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord \
        pow print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple type \
        vars zip BaseException Exception ArithmeticError AssertionError AttributeError EOFError ImportError IndexError \
        KeyError LookupError NameError NotImplementedError OSError IOError OverflowError RuntimeError StopIteration \
        SyntaxError SystemExit TypeError ValueError UnicodeError UnicodeDecodeError UnicodeEncodeError ConnectionError \
        TimeoutError FileNotFoundError PermissionError KeyboardInterrupt Warning UserWarning DeprecationWarning \
        PendingDeprecationWarning RuntimeWarning FutureWarning NotImplemented",
    shapes: &[
        (
            Shape::List,
            "list List set Set frozenset FrozenSet Sequence MutableSequence Iterable Iterator Collection deque Deque \
             Generator AsyncIterator AsyncIterable AsyncGenerator AbstractSet ContextManager AsyncContextManager",
        ),
        (Shape::Map, "dict Dict Mapping MutableMapping OrderedDict defaultdict DefaultDict ChainMap"),
        (Shape::Promise, "Awaitable Future Task"),
        (Shape::Tuple, "tuple Tuple"),
        (Shape::Union, "Union Optional"),
        (Shape::Same, "ClassVar Final Annotated Required NotRequired ReadOnly InitVar Mapped"),
        (Shape::Class, "type Type"),
        (Shape::Callback, "Callable"),
        (Shape::Any, "Any object TypeAlias Coroutine SimpleNamespace ModuleType"),
    ],
    methods: &[
        (Rule::Same, "copy union intersection difference"),
        (Rule::Item, "get pop popleft setdefault"),
        (Rule::Items, "values"),
        (Rule::Keys, "keys"),
        (Rule::Entries, "items"),
        (Rule::Plain, "append add count index"),
    ],
    functions: &[
        (Rule::Same, "copy.copy copy.deepcopy dataclasses.replace contextlib.closing .dict"),
        (Rule::Item, ".next"),
        (Rule::Iterated, ".list .set .tuple .frozenset .sorted .reversed .iter"),
        (Rule::Enumerated, ".enumerate"),
        (Rule::Zipped, ".zip"),
        (Rule::Instance, "cast"),
        (Rule::Class, ".type"),
        (Rule::Plain, ".str .int .float .bool .bytes .len .repr .range .format .isinstance .hash .open"),
    ],
    identities: "",
    protocols: Protocols {
        call: "__call__",
        index: "__getitem__",
        iterate: "__iter__",
        enter: "__enter__",
        fallback: "__getattr__",
    },
};
