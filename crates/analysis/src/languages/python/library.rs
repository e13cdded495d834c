//! Python's own names, and what its types and functions do to the project's types.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::checks::StandardSignature;
use crate::language::{Library, Protocols, Rule, Shape};
use crate::words::is_among;

pub const LIBRARY: Library = Library {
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
    members: "aclose add add_done_callback append appendleft as_integer_ratio asend athrow bit_count bit_length \
        buffer cancel cancelled cancelling capitalize casefold center clear close closed conjugate copy \
        count decode default_factory denominator detach difference difference_update discard done encode \
        encoding endswith errors exception expandtabs extend extendleft fileno find flush format format_map \
        from_bytes fromhex fromkeys get get_coro get_loop get_name get_stack hex imag index insert \
        intersection intersection_update is_integer isalnum isalpha isascii isatty isdecimal isdigit \
        isdisjoint isidentifier islower isnumeric isprintable isspace issubset issuperset istitle isupper \
        items join keys line_buffering ljust lower lstrip maketrans maxlen mode move_to_end name new_child \
        newlines numerator parents partition peek pop popitem popleft print_stack raw read read1 readable \
        readinto readinto1 readline readlines real reconfigure remove remove_done_callback removeprefix \
        removesuffix replace result reverse rfind rindex rjust rotate rpartition rsplit rstrip seek seekable \
        send set_exception set_name set_result setdefault sort split splitlines start startswith step stop \
        strip swapcase symmetric_difference symmetric_difference_update tell throw title to_bytes translate \
        truncate uncancel union update upper values writable write write_through writelines zfill",
    methods: &[
        (Rule::Same, "copy union intersection difference"),
        (Rule::Item, "get pop popleft setdefault"),
        (Rule::Items, "values"),
        (Rule::Keys, "keys"),
        (Rule::Entries, "items"),
        (Rule::Plain, "append add count index"),
    ],
    functions: &[
        (Rule::Same, "copy.copy copy.deepcopy dataclasses.replace contextlib.closing"),
        (Rule::Paired, ".dict"),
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
        enter: "__enter__ __aenter__",
        fallback: "__getattr__",
        descriptor: "__get__",
    },
};

/// The rest of the builtins, of every version and platform, and what IPython adds.
const GLOBALS: &str = "BaseExceptionGroup BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError \
    ConnectionAbortedError ConnectionRefusedError ConnectionResetError Ellipsis EncodingWarning EnvironmentError \
    ExceptionGroup FileExistsError FloatingPointError GeneratorExit ImportWarning IndentationError InterruptedError \
    IsADirectoryError MemoryError ModuleNotFoundError NotADirectoryError ProcessLookupError PythonFinalizationError \
    RecursionError ReferenceError ResourceWarning StopAsyncIteration SyntaxWarning SystemError TabError \
    UnboundLocalError UnicodeTranslateError UnicodeWarning WindowsError ZeroDivisionError copyright credits display \
    exit frozendict get_ipython license quit reveal_locals reveal_type";

pub fn is_special(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

pub fn is_global(name: &str) -> bool {
    is_special(name) || is_among(GLOBALS, name) || is_among(LIBRARY.builtins, name)
}

/// A line for each module, from typeshed and Python 3.8 to 3.14. `scripts/python-names.py` writes it.
const STANDARD_NAMES: &str = include_str!("standard.txt");

pub fn names_in_standard_module(module: &str) -> Option<&'static str> {
    static MODULES: LazyLock<FxHashMap<&str, &str>> =
        LazyLock::new(|| STANDARD_NAMES.lines().filter_map(|line| line.split_once(": ")).collect());
    MODULES.get(module).copied()
}

/// A line for each function and class. `scripts/python-signatures.py` writes it, and gives its format.
const STANDARD_SIGNATURES: &str = include_str!("signatures.txt");

pub fn standard_signature(name: &str) -> Option<StandardSignature> {
    static LINES: LazyLock<FxHashMap<&str, &str>> =
        LazyLock::new(|| STANDARD_SIGNATURES.lines().filter_map(|line| line.split_once(": ")).collect());
    let mut parts = LINES.get(name)?.splitn(3, ' ');
    Some(StandardSignature {
        fewest: parts.next()?.parse().ok()?,
        most_positional: parts.next()?.parse().ok(),
        keywords: Some(parts.next().unwrap_or_default()).filter(|&it| it != "**"),
    })
}
