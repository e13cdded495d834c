//! What Python code can do that its text does not show, and how it says that it expects a failure.

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{ExceptHandler, Expr as Node, Stmt};

use super::dependencies::unknown_package;
use super::flow::unbound_reads;
use super::imports::import;
use super::library::{is_global, is_special, names_in_standard_module, standard_signature};
use super::reader::{last_name, span_of_block};
use super::syntax::{parse, span};
use crate::checks::{Checks, Inspection, Proves};
use crate::language::Import;
use crate::layout::{Layout, extension, file_name, folder, folders_above, join, stem};
use crate::span::Span;
use crate::words::{has_word, is_among, is_word_character, words};

pub const CHECKS: Checks = Checks {
    proves: Proves::NAMES
        .union(Proves::EXPORTS)
        .union(Proves::MEMBERS)
        .union(Proves::INVENTED_MEMBERS)
        .union(Proves::CALLS)
        .union(Proves::LOAD_ORDER),
    is_global,
    global_objects: "builtins __builtin__ __builtins__",
    is_universal: |name| is_special(name) || is_among("mro getter setter deleter fget fset", name),
    has_closed_scope: |path, outline| !path.ends_with(".pyi") && !makes_globals(outline.source()),
    has_closed_exports: |layout, path, outline| {
        !path.ends_with(".pyi")
            && layout.find(&format!("{path}i")).is_none()
            && !makes_globals(outline.source())
    },
    is_closed_class,
    place_of_import,
    unknown_package,
    names_in_standard_module: Some(names_in_standard_module),
    standard_signature,
    may_be_compiled,
    inspect: |_, text| inspect(text),
    is_silenced,
    ..Checks::NONE
};

const BUILD_FILES: &str = "setup.py pyproject.toml Cargo.toml meson.build CMakeLists.txt";
/// A block that handles one of these expects its body to fail so.
const ERRORS_OF_NAMES: &str = "ImportError ModuleNotFoundError NameError UnboundLocalError";
const ERRORS_OF_OBJECTS: &str = "AttributeError TypeError";
/// A condition with one of these asks which names this Python has.
const PROBES_OF_NAMES: &str = "version_info version PY2 PY3 platform locals dir builtins __builtins__";
/// A condition with one of these asks what an object has.
const PROBES_OF_OBJECTS: &str = "hasattr getattr callable";

fn is_closed_class(text: &str) -> bool {
    const OPENINGS: [&str; 15] = [
        "setattr(self.__class__",
        "setattr(type(self",
        "__setattr__(",
        "self.__dict__[",
        "self.__dict__.update",
        "self.__dict__.setdefault",
        "self.__dict__ =",
        "vars(self",
        "= vars()",
        "locals()",
        "self.__class__ =",
        "def __getattribute__",
        "def __new__",
        "def __get__",
        "def __init_subclass__",
    ];
    // `cls` may also be another class, which a method is given.
    let sets_on_class = text.split("def ").any(|method| {
        method.split_once('(').is_some_and(|it| it.1.trim_start().starts_with("cls"))
            && method.contains("setattr(")
    });
    let has_metaclass =
        text.split("metaclass=").skip(1).any(|it| !it.trim_start_matches("abc.").starts_with("ABCMeta"));
    let sets_on_own = text.split("setattr(").skip(1).any(|it| it.trim_start().starts_with("self,"));
    !(sets_on_class || has_metaclass || sets_on_own || OPENINGS.iter().any(|it| text.contains(it)))
}

fn makes_globals(text: &str) -> bool {
    let writes_to = |table: &str| {
        text.match_indices(table).any(|(at, _)| {
            let rest = text[at + table.len()..].lines().next().unwrap_or_default();
            let is_read = rest.starts_with(".get(") || (rest.starts_with('[') && !rest.contains("] ="));
            !is_read && !text[..at].ends_with(" in ")
        })
    };
    // A last argument that is a plain name or a literal is the table that the text runs in.
    let has_own_table = |line: &str| {
        line.trim_end()
            .rsplit_once(", ")
            .and_then(|it| it.1.strip_suffix(')'))
            .is_some_and(|it| it.chars().all(is_word_character) || it.ends_with('}'))
    };
    let runs_text =
        text.lines().any(|it| (it.starts_with("exec(") || it.starts_with("    exec(")) && !has_own_table(it));
    // As it is loaded, a module may put another object in its own place.
    runs_text
        || text.lines().any(|it| it.starts_with("del sys.modules["))
        || writes_to("globals()")
        || [
            "sys.modules[__name__]",
            "locals().update",
            "locals()[",
            "vars()[",
            "vars().update",
            "meta_path.",
            "global_enum",
            "_convert_(",
        ]
        .iter()
        .any(|it| text.contains(it))
}

/// By custom such a module is private. Any other is named where the build is described.
fn may_be_compiled(layout: &Layout, path: &str) -> bool {
    let name = file_name(path);
    let is_built = || {
        let mut builds = layout.all_paths().filter(|it| is_among(BUILD_FILES, file_name(it)));
        builds.any(|it| layout.read(it).is_some_and(|text| has_word(&text, name)))
    };
    layout.all_paths().any(|it| is_among("c cc cpp pyx rs f90", extension(it)))
        && (name.starts_with('_') || is_built())
}

fn place_of_import(layout: &Layout, from: &str, name: &str) -> Option<String> {
    let dotted = name.trim_start_matches('.');
    let dots = name.len() - dotted.len();
    let mut package = match dots.checked_sub(1) {
        Some(up) => folders_above(from).nth(up)?.to_owned(),
        None => match import(layout, from, dotted.split_once('.')?.0) {
            Import::File(file) if stem(layout.path(file)) == "__init__" => folder(layout.path(file)).into(),
            _ => return None,
        },
    };
    for part in dotted.split('.').skip(usize::from(dots == 0)) {
        // A package can have its modules elsewhere, and a plain module can pose as a package.
        let text = layout.read(&join(&package, "__init__.py"))?;
        if ["sys.modules", "__path__", "meta_path", "declare_namespace"].iter().any(|it| text.contains(it)) {
            return None;
        }
        package = join(&package, part);
        if !layout.is_folder(&package) {
            return layout.find(&format!("{package}.py")).is_none().then_some(package);
        }
    }
    None
}

fn is_silenced(text: &str, line: &str, _: &str) -> bool {
    let remark = line.split_once('#').map_or("", |it| it.1).to_lowercase();
    // A code other than these is about style, such as an import that is not used.
    let is_noqa = remark
        .split_once("noqa")
        .is_some_and(|it| !it.1.starts_with(':') || it.1.contains("f82") || it.1.contains("f811"));
    let is_all_silenced = || {
        text.lines()
            .take(20)
            .any(|it| matches!(it.trim_end(), "# flake8: noqa" | "# ruff: noqa" | "# type: ignore"))
            || text.contains("# ruff: noqa: F821")
    };
    is_noqa
        || remark.contains(": ignore")
        || remark.contains(":ignore")
        || remark.contains("pylint: disable")
        || is_all_silenced()
}

fn inspect(text: &str) -> Inspection {
    let Some(parsed) = parse(text) else { return Inspection::default() };
    let mut guards = Guards { text, found: Inspection::default(), never_run: Vec::new() };
    guards.visit_body(parsed.suite());
    let mut unbound = unbound_reads(parsed.suite());
    unbound.retain(|read| !guards.never_run.iter().any(|it| it.contains(read.start)));
    Inspection { unbound, ..guards.found }
}

struct Guards<'a> {
    text: &'a str,
    found: Inspection,
    /// What only a type checker reads, to which the order of definitions is nothing.
    never_run: Vec<Span>,
}

impl Guards<'_> {
    fn holds(&self, node: &Node, table: &str) -> bool {
        words(span(node).of(self.text)).any(|word| is_among(table, word))
    }

    /// Marks what stands behind a condition, or before a handler, by the words in it.
    fn mark(&mut self, code: Span, sign: &Node, of_names: &str, of_objects: &str) {
        if self.holds(sign, of_names) {
            self.found.guarded.push(code);
        } else if self.holds(sign, of_objects) {
            self.found.probed.push(code);
        }
    }

    fn expects_failure(&self, node: &Node) -> bool {
        let name = last_name(node).to_lowercase();
        node.is_call_expr() && (name.contains("raises") || name == "suppress")
    }
}

impl Visitor<'_> for Guards<'_> {
    fn visit_stmt(&mut self, node: &Stmt) {
        match node {
            // What a handler imports in its place is for another version.
            Stmt::Try(it)
                if !it.handlers.is_empty()
                    && it.body.iter().any(|it| it.is_import_stmt() || it.is_import_from_stmt()) =>
            {
                self.found.guarded.push(span(node));
            }
            Stmt::Try(it) => {
                for ExceptHandler::ExceptHandler(handler) in &it.handlers {
                    if let Some(errors) = &handler.type_ {
                        self.mark(span_of_block(&it.body), errors, ERRORS_OF_NAMES, ERRORS_OF_OBJECTS);
                    }
                }
            }
            Stmt::With(it) if it.items.iter().any(|it| self.expects_failure(&it.context_expr)) => {
                self.found.guarded.push(span(node));
            }
            Stmt::If(it) => {
                self.never_run
                    .extend((last_name(&it.test) == "TYPE_CHECKING").then(|| span_of_block(&it.body)));
                for test in it.elif_else_clauses.iter().filter_map(|it| it.test.as_ref()).chain([&*it.test]) {
                    self.mark(span(node), test, PROBES_OF_NAMES, PROBES_OF_OBJECTS);
                }
            }
            _ => {}
        }
        walk_stmt(self, node);
    }

    fn visit_expr(&mut self, node: &Node) {
        match node {
            Node::If(it) => self.mark(span(node), &it.test, PROBES_OF_NAMES, PROBES_OF_OBJECTS),
            Node::BoolOp(it) if has_word(span(&it.values[0]).of(self.text), "hasattr") => {
                self.found.probed.push(span(node));
            }
            // The string of an annotation need not be a type.
            _ if node.is_string_literal_expr() || self.expects_failure(node) => {
                self.found.guarded.push(span(node));
            }
            _ => {}
        }
        walk_expr(self, node);
    }
}
