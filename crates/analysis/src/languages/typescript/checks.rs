//! What a script can have that its text does not show, and how it says that it expects a failure.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_span::GetSpan;

use super::dependencies::unknown_package;
use super::syntax::{Dialect, dialect, parse};
use super::walk::{Step, walk};
use crate::checks::{Checks, Inspection, Proves};
use crate::layout::{Layout, extension, folder, join, resolve, stem};
use crate::outline::{Flags, Kind, Outline, ScopeId};
use crate::span::Span;
use crate::words::{has_word, is_among};

pub const CHECKS: Checks = Checks {
    proves: Proves::KNOWN_NAMES
        .union(Proves::EXPORTS)
        .union(Proves::MEMBERS)
        .union(Proves::INVENTED_MEMBERS)
        .union(Proves::CALLS)
        .union(Proves::RECORDS)
        .union(Proves::DECLARATION_ORDER),
    is_global: |name| {
        is_among(OF_TOOLS, name)
            || has_word(OF_THE_STANDARDS, name)
            || name.starts_with('$')
            || name.starts_with("__")
    },
    global_objects: "window global globalThis self",
    is_universal: |name| is_among(OF_EVERY_OBJECT, name),
    // A classic script shares its names with all others, and a component's compiler adds some.
    has_closed_scope: |path, outline| {
        let text = outline.source();
        let is_module = outline
            .in_scope(ScopeId::FILE)
            .iter()
            .any(|&id| outline[id].kind == Kind::Alias || outline[id].is(Flags::EXPORTED));
        (is_module || (extension(path).contains("ts") && !text.contains("namespace ")))
            && is_plain_script(path)
            && !["with (", "/* global", "/*global", "/// <reference"].iter().any(|it| text.contains(it))
    },
    has_closed_exports,
    is_lenient: |path| !extension(path).contains("ts"),
    is_closed_class: |text| {
        !["Object.assign(this", "Object.defineProper", "Proxy(", "this["].iter().any(|it| text.contains(it))
    },
    place_of_import: |layout, from, name| {
        let path = resolve(folder(from), name.split(['?', '#']).next()?)
            .filter(|_| name.starts_with("./") || name.starts_with("../"))?;
        // A framework or a compiler's `rootDirs` lays generated files over the project's.
        let is_laid_over = name.split('/').any(|it| is_among("dist build out generated node_modules", it))
            || name.contains('$')
            || name.contains("+types")
            || layout
                .named("tsconfig.json")
                .any(|it| layout.read(it).is_some_and(|it| it.contains("rootDirs")));
        (!is_laid_over).then_some(path)
    },
    unknown_package,
    inspect,
    is_silenced: |text, line, before| {
        // The linter's other rules are about style.
        let is_about_names = |rules: &str| {
            ["undef", "unresolved", "import/", "redeclare", "before-define", "dupe"]
                .iter()
                .any(|it| rules.contains(it))
                || !rules
                    .trim_start_matches("-next")
                    .trim_start_matches("-line")
                    .contains(char::is_alphabetic)
        };
        let is_marked = |it: &str| {
            ["@ts-expect-error", "@ts-ignore", "$FlowFixMe"].iter().any(|mark| it.contains(mark))
                || it.split_once("eslint-disable").is_some_and(|it| is_about_names(it.1))
        };
        is_marked(line) || is_marked(before) || text.contains("@ts-nocheck")
    },
    ..Checks::NONE
};

/// The names that TypeScript 5.9's own `lib.*.d.ts` declare, and Node's classes.
const OF_THE_STANDARDS: &str = include_str!("globals.txt");
/// Those of Node, other runtimes and test runners.
const OF_TOOLS: &str = "arguments globalThis undefined global module exports setImmediate clearImmediate gc NodeJS \
    BufferEncoding NodeRequire Bun Deno JSX React chrome browser describe it test suite context specify expect expectTypeOf \
    assert assertType should before after beforeAll afterAll beforeEach afterEach setup teardown suiteSetup \
    suiteTeardown fit fdescribe xit xtest xdescribe fail pending spyOn jest vi vitest jasmine cy Cypress QUnit define jQuery";
const OF_EVERY_OBJECT: &str = "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString \
    valueOf __proto__ prototype";

fn is_plain_script(path: &str) -> bool {
    Dialect::of(dialect(path)).is_some_and(|it| it != Dialect::Declarations)
}

/// CommonJS can add exports in too many ways, and declarations beside a script have its types.
fn has_closed_exports(layout: &Layout, path: &str, outline: &Outline) -> bool {
    let exports = outline.in_scope(ScopeId::FILE).iter().filter(|&&id| outline[id].is(Flags::EXPORTED));
    let has_declarations = || {
        let beside =
            |ending| layout.find(&join(folder(path), &format!("{}.d.{ending}", stem(path)))).is_some();
        ["ts", "mts", "cts"].into_iter().any(beside)
    };
    is_plain_script(path)
        && exports.count() > 0
        && (extension(path).contains("ts") || !(has_word(outline.source(), "exports") || has_declarations()))
}

fn inspect(dialect: &str, text: &str) -> Inspection {
    let (arena, mut guarded) = (Allocator::default(), Vec::new());
    let parsed = Dialect::of(dialect).and_then(|it| parse(&arena, text, it)?.program);
    let span = |it: oxc_span::Span| Span { start: it.start, end: it.end };
    let probes = |test: oxc_span::Span| ["typeof ", " in "].iter().any(|it| span(test).of(text).contains(it));
    // Types are checked whether or not a line is run, so there only what `typeof` asks about is excused.
    let is_typed = dialect.contains("ts");
    let mut take = |step| {
        let Step::Enter(node) = step else { return };
        let is_guard = match node {
            AstKind::UnaryExpression(it) => it.operator.is_typeof(),
            AstKind::TryStatement(it) => {
                ["require(", "import("].iter().any(|call| span(it.block.span).of(text).contains(call))
            }
            _ if is_typed => false,
            AstKind::IfStatement(it) => probes(it.test.span()),
            AstKind::ConditionalExpression(it) => probes(it.test.span()),
            AstKind::LogicalExpression(it) => probes(it.left.span()),
            AstKind::CallExpression(it) => span(it.callee.span()).of(text).to_lowercase().contains("throw"),
            _ => false,
        };
        guarded.extend(is_guard.then(|| span(node.span())));
    };
    parsed.and_then(|program| walk(&program, &mut take));
    Inspection { guarded, ..Inspection::default() }
}
