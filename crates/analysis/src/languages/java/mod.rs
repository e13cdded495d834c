mod declarations;
mod expressions;
mod lombok;
mod reader;
mod statements;

use std::sync::LazyLock;

use crate::checks::{Checks, Proves};
use crate::language::{Habits, Import, Language, Library, Protocols, Rule, Shape, Sharing, mark_after};
use crate::layout::{Layout, stem};
use crate::outline::Builder;
use crate::tree::Grammar;
use crate::words::is_among;

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_java::LANGUAGE));

pub static LANGUAGE: Language = Language {
    extensions: "java",
    family: "jvm",
    read,
    habits: Habits::IMPLICIT_THIS
        .union(Habits::OVERLOADS)
        .union(Habits::CLOSED_LIBRARY)
        .union(Habits::PRIVATE_IMPORTS)
        .union(Habits::EXACT_OVERRIDES),
    sharing: Sharing::Namespaces,
    import: |_, _, _| Import::Root,
    marks: |text, mark| mark_after(text, mark, &["class", "interface", "enum", "record"]),
    is_test,
    checks: Checks {
        proves: Proves::CALLS,
        is_universal: |name| {
            is_among("clone equals finalize getClass hashCode notify notifyAll toString wait", name)
        },
        ..Checks::NONE
    },
    library: LIBRARY,
    ..Language::PLAIN
};

fn read(b: &Builder) {
    if let Some(tree) = b.parse(&GRAMMAR) {
        reader::Reader { b }.file(tree.root());
    }
}

/// Maven goes by the name and Gradle by the annotations.
pub fn is_test(layout: &Layout, path: &str) -> bool {
    let name = stem(path);
    let is_named = name.starts_with("Test")
        || ["Test", "Tests", "TestCase", "IT", "Spec"].iter().any(|it| name.ends_with(it));
    let is_placed = path.split('/').any(|part| part.starts_with("test") || part.ends_with("Test"));
    let holds_tests = |text: String| {
        let is_abstract = text.contains(&format!("abstract class {name}"));
        !is_abstract && (text.contains("Test\n") && text.contains('@') || text.contains("@Test") || is_named)
    };
    (is_placed || is_named) && !path.contains("src/main/") && layout.read(path).is_some_and(holds_tests)
}

const LIBRARY: Library = Library {
    builtins: "Object String StringBuilder CharSequence Boolean Byte Character Double Float Integer Long Short Number Math \
        System Class Enum Record Iterable Comparable Cloneable Runnable AutoCloseable Thread ThreadLocal Throwable Error \
        Exception RuntimeException IllegalArgumentException IllegalStateException NullPointerException \
        UnsupportedOperationException IndexOutOfBoundsException Override Deprecated SuppressWarnings FunctionalInterface \
        java javax",
    shapes: &[
        (
            Shape::List,
            "List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet Collection Iterable Iterator \
             ListIterator Queue Deque ArrayDeque Stack Vector Stream Optional ThreadLocal AtomicReference WeakReference \
             CompletableFuture Future ImmutableList ImmutableSet",
        ),
        (
            Shape::Map,
            "Map HashMap LinkedHashMap TreeMap SortedMap ConcurrentMap ConcurrentHashMap EnumMap IdentityHashMap ImmutableMap",
        ),
        (Shape::Tuple, "Entry"),
        (Shape::Callback, "Function BiFunction Supplier Callable"),
        (Shape::Consumer, "Consumer Predicate"),
    ],
    members: "",
    methods: &[
        (
            Rule::Same,
            "iterator listIterator stream filter sorted distinct limit skip subList findFirst findAny toList reversed",
        ),
        (
            Rule::Item,
            "get getFirst getLast next previous peek poll pop orElse orElseGet orElseThrow getOrDefault computeIfAbsent",
        ),
        (Rule::Items, "values"),
        (Rule::Keys, "keySet"),
        (Rule::Entries, "entrySet"),
        (Rule::Mapped, "map"),
        (Rule::Plain, "size isEmpty add contains forEach ifPresent anyMatch allMatch noneMatch removeIf"),
    ],
    functions: &[
        (Rule::Same, "requireNonNull unmodifiableList unmodifiableSet unmodifiableMap checkNotNull"),
        (Rule::Wrapped, "Optional.of Optional.ofNullable"),
    ],
    identities: "",
    protocols: Protocols::NONE,
};
