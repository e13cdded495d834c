mod bindings;
mod checks;
mod definitions;
mod dependencies;
mod expressions;
mod flow;
mod imports;
mod library;
mod reader;
mod runner;
mod statements;
mod strings;
mod syntax;

use crate::language::{Habits, Language};
use crate::layout::{folder, stem};
use crate::outline::ALL;
use crate::words::is_among;

pub static LANGUAGE: Language = Language {
    extensions: "py pyi pyw",
    family: "python",
    read: reader::read,
    fingerprints: |_, text| syntax::fingerprints(text),
    is_keyword: |_, word| is_among("match case type", word),
    habits: Habits::DYNAMIC
        .union(Habits::CLASS_BODY_SCOPE)
        .union(Habits::UNCHECKED_TYPES)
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
    reach: runner::REACH,
    checks: checks::CHECKS,
    library: library::LIBRARY,
    ..Language::PLAIN
};
