mod crates;
mod expressions;
mod items;
mod macros;
mod patterns;
mod reader;
mod types;

use crate::checks::{Checks, Proves};
use crate::language::{Habits, Language, Library, Protocols, Reach, Rule, Shape, mark_after};
use crate::layout::{file_name, folder, stem};
use crate::outline::{ALL, Builder, Expr, Space};
use crate::words::{occurrences, words};

pub static LANGUAGE: Language = Language {
    extensions: "rs",
    family: "rust",
    read,
    habits: Habits::EXPLICIT_IMPLS.union(Habits::LAZY_ASYNC).union(Habits::EXACT_OVERRIDES),
    import: crates::import,
    global: crates::dependency,
    spellings: |_, path| vec![if stem(path) == "mod" { file_name(folder(path)) } else { stem(path) }.into()],
    sees_private: crates::is_inside_module,
    marks,
    is_test: crates::is_test,
    inline_tests: "test",
    reach: Reach::NATIVE,
    checks: Checks { proves: Proves::CALLS, ..Checks::NONE },
    library: LIBRARY,
    ..Language::PLAIN
};

fn read(b: &Builder) {
    if let Some(tree) = b.parse(&reader::GRAMMAR) {
        reader::Reader::new(b).block(tree.root());
        tree.comments.iter().for_each(|comment| doc_links(b, comment.of(b.text)));
    }
}

/// A doc comment links to code by its path in brackets.
fn doc_links(b: &Builder, comment: &str) {
    if !comment.starts_with("///") && !comment.starts_with("//!") {
        return;
    }
    for link in comment.split(['[', '(']).skip(1).filter_map(|rest| rest.split_once([']', ')'])) {
        let path = link.0.trim_matches('`');
        if path.split("::").all(|part| words(part).next() == Some(part))
            && (path.len() < link.0.len() || path.contains("::"))
        {
            path.split("::").fold(Expr::NONE, |owner, part| match part {
                _ if owner.exists() => b.member(owner, b.span_of(part), Space::Any),
                "crate" | "super" | "self" => b.module(part),
                "Self" => Expr::UNKNOWN,
                _ => b.name(b.span_of(part), Space::Any),
            });
        }
    }
}

fn marks(text: &str, mark: &mut dyn FnMut(&str)) {
    const LONGEST_HEADER: usize = 40;
    if text.contains("::*") || text.contains("*,") || text.contains("*}") {
        mark(ALL);
    }
    mark_after(text, mark, &["macro_rules"]);
    for at in occurrences(text, "impl") {
        let rest = &text[at as usize..];
        let header =
            rest.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_').take(4 * LONGEST_HEADER);
        let mut is_open = false;
        header
            .take_while(|part| !std::mem::replace(&mut is_open, part.ends_with(['{', ';'])))
            .flat_map(words)
            .for_each(&mut *mark);
    }
}

const LIBRARY: Library = Library {
    builtins: "Option Some None Result Ok Err Vec String Box Default Clone Copy Send Sync Sized Drop Fn FnMut FnOnce From \
        Into TryFrom TryInto AsRef AsMut Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Extend FromIterator \
        ToString ToOwned PartialEq Eq PartialOrd Ord drop bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 \
        isize f32 f64 assert assert_eq assert_ne debug_assert debug_assert_eq cfg concat dbg env eprint eprintln format \
        format_args include_str matches panic print println stringify todo unimplemented unreachable vec write writeln",
    shapes: &[
        (
            Shape::List,
            "Vec VecDeque HashSet BTreeSet BinaryHeap FxHashSet IndexSet SmallVec ArrayVec Option Result Iterator \
             IntoIterator DoubleEndedIterator ExactSizeIterator Iter IterMut IntoIter Weak OnceCell OnceLock",
        ),
        (Shape::Map, "HashMap BTreeMap FxHashMap IndexMap DashMap"),
        (Shape::Promise, "Future"),
        (
            Shape::Same,
            "Box Rc Arc Cow Pin Ref RefMut RefCell Mutex RwLock MutexGuard LazyLock Lazy ManuallyDrop Peekable",
        ),
    ],
    members: "",
    methods: &[
        (
            Rule::Same,
            "iter iter_mut into_iter drain rev skip take filter peekable chain cloned copied by_ref as_ref as_mut \
             as_deref as_slice to_vec ok ok_or ok_or_else map_err context with_context or or_else next next_back peek \
             first last last_mut pop pop_front pop_back find take_while skip_while min_by_key max_by_key nth upgrade",
        ),
        (
            Rule::Item,
            "unwrap expect unwrap_or unwrap_or_else unwrap_or_default get_or_insert_with get_or_init or_default or_insert or_insert_with",
        ),
        (Rule::Items, "get get_mut values values_mut into_values entry"),
        (Rule::Keys, "keys into_keys"),
        (Rule::Enumerated, "enumerate"),
        (Rule::Zipped, "zip"),
        (Rule::Mapped, "map"),
        (Rule::Chained, "and_then filter_map flat_map find_map"),
        (
            Rule::Plain,
            "len is_empty is_some is_none is_ok is_err contains any all for_each position push retain sort_by_key is_some_and count",
        ),
    ],
    functions: &[
        (
            Rule::Same,
            "Box.new Rc.new Arc.new RefCell.new Mutex.new RwLock.new Arc.clone Rc.clone mem.take mem.replace",
        ),
        (Rule::Wrapped, ".Some .Ok"),
        (Rule::Plain, "String.new String.from"),
    ],
    identities: "clone to_owned borrow borrow_mut lock read write unwrap expect as_ref as_mut default new with_capacity",
    protocols: Protocols { index: "index", iterate: "next", ..Protocols::NONE },
};
