mod declarations;
mod expressions;
mod imports;
mod reader;
mod statements;

use std::sync::LazyLock;

use crate::language::{Habits, Language, Library, Rule, Shape, Sharing};
use crate::layout::{file_name, folder};
use crate::outline::Builder;
use crate::tree::Grammar;
use crate::words::words;

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE));

pub static LANGUAGE: Language = Language {
    extensions: "go",
    family: "go",
    read,
    habits: Habits::STRUCTURAL
        .union(Habits::SEVERAL_RESULTS)
        .union(Habits::CLOSED_LIBRARY)
        .union(Habits::PRIVATE_IMPORTS)
        .union(Habits::EXACT_OVERRIDES),
    sharing: Sharing::Folder,
    import: imports::import,
    spellings: |_, path| vec![file_name(folder(path)).into()],
    sees_private: |owner, user| folder(owner) == folder(user),
    marks,
    is_test: |_, path| path.ends_with("_test.go") && !path.contains("testdata/"),
    library: Library {
        builtins: "any append bool byte cap clear close comparable complex complex64 complex128 copy delete error \
            float32 float64 imag int int8 int16 int32 int64 len make max min new panic print println real recover rune \
            string uint uint8 uint16 uint32 uint64 uintptr",
        shapes: &[(Shape::Any, "any"), (Shape::List, "Seq"), (Shape::Map, "Seq2")],
        functions: &[
            (Rule::Instance, ".make .new"),
            (Rule::Same, ".append slices.Clone maps.Clone"),
            (Rule::Plain, ".len .cap"),
        ],
        ..Library::EMPTY
    },
    ..Language::PLAIN
};

fn read(b: &Builder) {
    if let Some(tree) = b.parse(&GRAMMAR) {
        reader::Reader { b, is_conditional: b.text.contains("//go:build") && !is_ignored(b.text) }
            .statements(tree.root());
    }
}

/// A program of its own that lies in a package's folder.
fn is_ignored(text: &str) -> bool {
    text.contains("//go:build ignore") || text.contains("// +build ignore")
}

fn marks(text: &str, mark: &mut dyn FnMut(&str)) {
    if is_ignored(text) {
        return;
    }
    let mut is_in_group = false;
    for line in text.lines() {
        let code = line.trim();
        let declares = ["func", "type", "var", "const"].iter().any(|keyword| code.starts_with(keyword));
        if declares || is_in_group {
            words(code).for_each(&mut *mark);
        }
        is_in_group = if is_in_group {
            !line.starts_with(')')
        } else {
            declares && code.contains(" (") && !code.starts_with("func")
        };
    }
}
