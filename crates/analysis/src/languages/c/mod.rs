//! C and C++. The preprocessor is not run: every branch of an `#if` is read, and a macro is not expanded.

mod attributes;
mod declarations;
mod expressions;
mod preprocessor;
mod reader;
mod types;

use crate::language::{Habits, Import, Language, Library, Protocols, Reach, Rule, Shape, Sharing};
use crate::languages::other::is_among_tests;
use crate::layout::{Layout, file_name, folder, nearness, resolve, stem};
use crate::outline::Builder;
use crate::span::Span;
use crate::tree::{Fragment, Tree};
use crate::words::{has_word, is_among, occurrences, words};

pub static LANGUAGE: Language = Language {
    extensions: "c h cc cpp cxx c++ hh hpp hxx inl ipp",
    family: "c",
    read,
    habits: Habits::IMPLICIT_THIS.union(Habits::OVERLOADS).union(Habits::EXACT_OVERRIDES),
    sharing: Sharing::Headers(reader::is_header),
    import,
    spellings: |_, path| vec![stem(path).into()],
    sees_private: |owner, user| owner == user || reader::is_header(owner),
    marks,
    is_test,
    reach: Reach::NATIVE,
    library: LIBRARY,
    ..Language::PLAIN
};

fn read(b: &Builder) {
    let mut reader = reader::Reader::new(b);
    let Some(mut tree) = parse(&reader) else { return };
    // A header that is no C may be C++ without any of the words that give that away.
    if !reader.is_cpp && b.extension == "h" && !tree.errors.is_empty() {
        let other = reader::Reader::of_cpp(b);
        if let Some(better) = parse(&other).filter(|it| it.errors.is_empty()) {
            (reader, tree) = (other, better);
        }
    }
    b.accept(&tree);
    reader.statements(tree.root());
}

fn parse<'a>(reader: &reader::Reader<'a>) -> Option<Tree<'a>> {
    let b = reader.b;
    let parse = |text: &str| {
        b.attempt(reader.grammar, &Fragment { before: "", span: Span::new(0, b.text.len()), text, after: "" })
    };
    let tree = parse(b.text)?;
    // In C++, a macro before a class's name makes it read as a function, with no error.
    let blanked = (reader.is_cpp || !tree.errors.is_empty()).then(|| attributes::blanked(b.text)).flatten();
    let better = blanked.as_deref().and_then(parse).filter(|it| it.errors.len() <= tree.errors.len());
    Some(better.unwrap_or(tree))
}

/// The compiler's search path is not known, so a header is found by the end of its path.
fn import(layout: &Layout, from: &str, name: &str) -> Import {
    if name.is_empty() {
        return Import::Root;
    }
    let beside = resolve(folder(from), name).and_then(|path| layout.find(&path));
    let ending = || {
        layout
            .named(file_name(name))
            .filter(|path| {
                path.ends_with(name)
                    && (name.contains('/') || is_among("include inc src", file_name(folder(path))))
            })
            .max_by_key(|path| nearness(path, from))
    };
    beside.or_else(|| layout.find(ending()?)).map_or(Import::Foreign, Import::File)
}

/// The types that a file defines, and those whose methods it does.
fn marks(text: &str, mark: &mut dyn FnMut(&str)) {
    for at in ["struct", "union", "enum", "class"].into_iter().flat_map(|keyword| occurrences(text, keyword))
    {
        let head = &text[at as usize..];
        let end = head.bytes().take(200).position(|byte| b"{;,)=*".contains(&byte));
        end.filter(|&end| head[end..].starts_with('{'))
            .into_iter()
            .flat_map(|end| words(&head[..end]))
            .for_each(&mut *mark);
    }
    crate::language::mark_lines(text, mark, |line| !line.starts_with([' ', '\t']) && line.contains("::"));
}

fn is_test(layout: &Layout, path: &str) -> bool {
    let runs = |text: String| {
        ["main", "TEST", "TEST_F", "TEST_P", "TEST_CASE", "START_TEST", "BOOST_AUTO_TEST_CASE"]
            .iter()
            .any(|it| has_word(&text, it))
    };
    is_among_tests(path) && !reader::is_header(path) && layout.read(path).is_some_and(runs)
}

const LIBRARY: Library = Library {
    builtins: "std boost absl static_cast dynamic_cast const_cast reinterpret_cast",
    shapes: &[
        (
            Shape::List,
            "vector list deque set unordered_set array span optional queue stack initializer_list weak_ptr",
        ),
        (Shape::Map, "map unordered_map multimap"),
        (Shape::Tuple, "pair tuple"),
        (Shape::Same, "unique_ptr shared_ptr reference_wrapper"),
    ],
    members: "",
    methods: &[
        (Rule::Same, "begin end cbegin rbegin lock"),
        (Rule::Item, "at front back top value data"),
        (Rule::Plain, "size empty push_back"),
    ],
    functions: &[
        (Rule::Instance, "static_cast dynamic_cast const_cast reinterpret_cast make_unique make_shared"),
        (Rule::Same, "std.move"),
    ],
    identities: "get",
    protocols: Protocols { call: "operator()", index: "operator[]", ..Protocols::NONE },
};
