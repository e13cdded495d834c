mod declarations;
mod expressions;
mod imports;
mod reader;
mod statements;

use std::sync::LazyLock;

use crate::checks::{Checks, Proves};
use crate::language::{Bound, Habits, Language, Library, Reach, Rule, Shape, Sharing};
use crate::layout::{file_name, folder, stem};
use crate::outline::Builder;
use crate::tree::Grammar;
use crate::words::{is_among, words};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE));

pub static LANGUAGE: Language = Language {
    extensions: "go",
    family: "go",
    dialect,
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
    reach: Reach {
        bound: Bound::Imports,
        is_settings: |path| is_among("go.mod go.sum go.work", file_name(path)),
        program_words: "exec testscript",
        is_run_by_folder: true,
        ..Reach::WHOLE_FAMILY
    },
    checks: Checks {
        has_closed_scope: |_, outline| outline.package.is_some(),
        proves: Proves::KNOWN_NAMES.union(Proves::EXPORTS).union(Proves::MEMBERS).union(Proves::CALLS),
        is_global: |name| is_among("_ iota nil true false", name),
        place_of_import: imports::place_of_import,
        unknown_package: imports::unknown_package,
        head_of_imports,
        ..Checks::NONE
    },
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

/// The dialect of a file whose name ends in a system or a processor.
const FOR_ONE_PLATFORM: &str = "platform.go";
const PLATFORMS: &str = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 \
    windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm";

fn dialect(path: &str) -> &str {
    let mut endings = stem(path).trim_end_matches("_test").split('_').skip(1);
    if endings.any(|it| is_among(PLATFORMS, it)) { FOR_ONE_PLATFORM } else { "go" }
}

fn read(b: &Builder) {
    if let Some(tree) = b.parse(&GRAMMAR) {
        reader::Reader {
            b,
            is_built: !is_ignored(b.text),
            is_conditional: (is_tagged(b.text) || b.extension == FOR_ONE_PLATFORM) && !is_ignored(b.text),
        }
        .statements(tree.root());
    }
}

fn head_of_imports<'a>(path: &str, text: &'a str) -> Option<&'a str> {
    let declarations = ["\nfunc ", "\ntype ", "\nvar ", "\nconst "].iter().filter_map(|it| text.find(it));
    let head = &text[..declarations.min().map_or(text.len(), |it| it + 1)];
    (!path.ends_with("_test.go") && dialect(path) != FOR_ONE_PLATFORM && !is_tagged(head)).then_some(head)
}

fn is_tagged(text: &str) -> bool {
    text.contains("//go:build") || text.contains("// +build")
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
