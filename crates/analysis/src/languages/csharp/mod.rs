mod declarations;
mod expressions;
mod reader;

use std::sync::LazyLock;

use crate::language::{Habits, Import, Language, Library, Rule, Shape, Sharing, mark_after};
use crate::layout::{FileId, Layout, file_name, folders_above};
use crate::outline::Builder;
use crate::tree::Grammar;
use crate::words::{has_word, occurrences, words};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE));

pub static LANGUAGE: Language = Language {
    extensions: "cs",
    family: "dotnet",
    read,
    habits: Habits::IMPLICIT_THIS
        .union(Habits::OVERLOADS)
        .union(Habits::PRIVATE_IMPORTS)
        .union(Habits::EXACT_OVERRIDES),
    sharing: Sharing::Namespaces,
    import: |_, _, _| Import::Root,
    providers: global_usings,
    // The parts of a class share what is private.
    sees_private: |_, _| true,
    marks,
    is_test,
    library: LIBRARY,
    ..Language::PLAIN
};

fn read(b: &Builder) {
    if let Some(tree) = b.parse(&GRAMMAR) {
        reader::Reader { b }.statements(tree.root());
    }
}

fn marks(text: &str, mark: &mut dyn FnMut(&str)) {
    mark_after(text, mark, &["class", "interface", "enum", "record", "struct"]);
    for at in occurrences(text, "this").filter(|&at| text[..at as usize].trim_end().ends_with('(')) {
        words(&text[at as usize..]).skip(1).take(1).for_each(&mut *mark);
    }
    crate::language::mark_lines(text, mark, |line| line.contains("delegate "));
}

fn global_usings(layout: &Layout, path: &str) -> Vec<FileId> {
    let beside = folders_above(path)
        .flat_map(|above| ["GlobalUsings.cs", "Usings.cs"].map(|name| crate::layout::join(above, name)));
    beside.filter(|it| file_name(it) != file_name(path)).filter_map(|it| layout.find(&it)).collect()
}

fn is_test(layout: &Layout, path: &str) -> bool {
    let has_tests = |text: String| {
        ["Fact", "Theory", "Test", "TestCase", "TestMethod"]
            .iter()
            .any(|it| text.contains(&format!("[{it}")) && has_word(&text, it))
    };
    path.to_lowercase().contains("test") && layout.read(path).is_some_and(has_tests)
}

const LIBRARY: Library = Library {
    builtins: "System Microsoft nameof",
    shapes: &[
        (
            Shape::List,
            "List IList IEnumerable ICollection IReadOnlyList IReadOnlyCollection HashSet Queue Stack IQueryable IAsyncEnumerable ImmutableArray Span DbSet",
        ),
        (Shape::Map, "Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary"),
        (Shape::Promise, "Task ValueTask"),
        (Shape::Callback, "Func"),
        (Shape::Consumer, "Action Predicate"),
    ],
    members: "",
    methods: &[
        (
            Rule::Same,
            "Where OrderBy OrderByDescending ThenBy Skip Take Distinct ToList ToArray AsEnumerable ConfigureAwait",
        ),
        (Rule::Item, "First FirstOrDefault Single SingleOrDefault Last LastOrDefault Find Dequeue Pop Peek"),
        (Rule::Mapped, "Select"),
        (Rule::Plain, "Add Any All Contains ForEach"),
    ],
    ..Library::EMPTY
};
