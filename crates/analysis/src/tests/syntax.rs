//! Syntax errors, what a grammar cannot read, and what counts as the same code.

use super::memory::Memory;
use super::uses::ask;
use crate::breaks::{Change, Judgement, judge};
use crate::coverage::Gap;
use crate::project::{Cache, Workspace};
use crate::references::{Query, Verdict, uses};

fn judged(path: &str, before: &str, after: &str, others: &str) -> Judgement {
    let (mut project, cache) = (Memory::of(others), Cache::default());
    project.files.insert(path.into(), after.into());
    judge(&Workspace::new(project.shared(), &cache), &[Change { path, before }], &|_, _| false, &|_| {})
}

#[test]
fn a_new_syntax_error_is_told_with_its_line_in_a_body_or_a_new_file() {
    let conflict = "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> other\n";
    for (path, before, after, line, words) in [
        ("a.py", "class A:\n    def f(self): pass\n", "class A:\ndef f(self): pass\n", 2, "indented block"),
        (
            "a.py",
            "def f():\n    n = 1\n    return n\n",
            "def f():\n    n = 1\n      return n\n",
            3,
            "indentation",
        ),
        ("a.py", "", "try:\n    f()\n\n\n", 2, "except"),
        ("a.py", "a = 1\n", conflict, 1, "merge conflict"),
        ("a.ts", "a = 1\n", conflict, 1, "merge conflict"),
        ("a.ts", "", "export function add(a) {\n  if (a) {\n    return a +\n", 3, "Unexpected"),
        ("a.js", "", "const a = 1;\nconst b = <p>{a</p>;\n", 2, ""),
        ("a.ts", "const a = 1;\n", "const a = 1;\nconst b;\n", 2, "initializer"),
        ("a.vue", "", "<template />\n<script setup>\nconst = 1;\n</script>\n", 3, "Unexpected"),
        ("a.go", "package a\nfunc f() {\n}\n", "package a\nfunc f() {\n  g(\n}\n", 3, "bracket"),
    ] {
        let coverage = judged(path, before, after, "").coverage;
        let (found, message) = coverage.syntax_errors.get(path).expect(after);
        assert!(*found == line && message.contains(words), "{after}: {found}: {message}");
        assert!(coverage.gaps.contains_key(&Gap::HalfWritten));
    }
}

#[test]
fn valid_code_that_a_grammar_cannot_read_is_no_error_and_hides_no_break() {
    let after = "export function gross() {}\nexport const last: import('./box').Box<number> = { item: 1 };\n";
    let found = judged(
        "price.ts",
        "export function net() {}\n",
        after,
        "-- cart.ts --\nimport { net } from './price';\n-- box.ts --\nexport interface Box<T> { item: T }",
    );
    assert_eq!((found.breaks.len(), found.breaks[0].sites[0].verdict), (1, Verdict::Sure));
    assert!(found.coverage.syntax_errors.is_empty() && found.coverage.unjudged.is_empty());

    let after = "class Unit {\npublic:\n  FIELD(Editable, Group = \"Stats\")\n  int armour = 0;\n};\n";
    let coverage = judged("unit.h", "class Unit {\npublic:\n};\n", after, "").coverage;
    assert_eq!((coverage.gaps.keys().collect::<Vec<_>>(), coverage.unjudged.len()), (vec![&Gap::Misread], 0));
}

#[test]
fn valid_scripts_have_no_error_and_no_gap() {
    for (path, text) in [
        ("a.tsx", "export const a = <p title='b & c'>d & e</p>;"),
        ("a.ts", "export type * from './b';\ninterface A<out T> { a: import('m').T[] }\nconst b = <T>c;"),
        ("a.d.ts", "export const a: number;\ndeclare module 'b' { declare const c: 1; }"),
        ("a.js", "await ready();"),
        ("a.js", "#!/usr/bin/env node\nif (done) return;\nvar await = 010;\nwith (a) { b(); }"),
        ("a.js", "// @flow\nexport function f(a: number): string { return (a: any); }"),
        ("a.vue", "<template><script type='application/ld+json'>{ a: 1, b: 2 }</script></template>"),
        (
            "a.svelte",
            "<script context=module lang='ts'>export let a: 1;</script>\n<script>$: b = a;</script>",
        ),
    ] {
        let coverage = judged(path, "", text, "").coverage;
        let is_flow = text.contains("@flow") && coverage.gaps.keys().eq([&Gap::Misread]);
        assert!(
            coverage.syntax_errors.is_empty() && (coverage.is_whole() || is_flow),
            "{text}: {coverage:?}"
        );
    }
}

#[test]
fn a_half_written_script_keeps_the_definitions_and_uses_around_its_error() {
    let text = "-- a.ts --\nexport class A {\n  f() {\n    const = this.g();\n  }\n  g() { this.g(); }\n}\n\n\
        function open() {\n  if (new A().g()) {\n\nexport const a = new A().g();";
    let found = ask(Memory::of(text), "A.g");
    let verdicts: Vec<_> = found.sites.iter().map(|it| (it.line, it.verdict == Verdict::Sure)).collect();
    assert_eq!((found.defined.len(), verdicts), (1, vec![(3, false), (5, true), (9, false), (11, true)]));
}

#[test]
fn an_old_syntax_error_does_not_keep_a_file_from_being_checked() {
    let found = judged(
        "a.py",
        "def f(): pass\nprint 'a'\n",
        "def g(): pass\nprint 'a'\n",
        "-- b.py --\nfrom a import f",
    );
    assert!(found.coverage.is_whole() && found.breaks.len() == 1, "{found:?}");
}

#[test]
fn a_header_is_read_as_what_it_is_written_in() {
    let header =
        |name| format!("struct Shape {{}};\nstruct {name} : Shape {{ int area() const {{ return 1; }} }};\n");
    let found = judged(
        "shape.h",
        &header("Circle"),
        &header("Disc"),
        "-- main.cpp --\n#include \"shape.h\"\nCircle wheel;",
    );
    assert!(found.coverage.is_whole() && found.breaks[0].sites[0].verdict == Verdict::Sure, "{found:?}");
}

#[test]
fn the_same_code_is_the_same_tree() {
    let function = |body: &str| format!("def f(xs):\n{body}\n");
    let is_changed = |path, before: &str, after: &str| !judged(path, before, after, "").changed.is_empty();
    for (before, after, differs) in [
        ("  for x in xs:\n    g(x)\n  return 1", "  for x in xs:\n    g(x)\n    return 1", true),
        ("  return 1", "  return '1'", true),
        ("  return r'd+'", "  return r'\\d+'", true),
        ("  return (1,)", "  return (1)", true),
        (
            "  'Old.'\n  return g('a', 0xff)",
            "    \"\"\"New.\"\"\"\n    return g(  # why\n        \"a\", 0xFF,\n    )",
            false,
        ),
    ] {
        assert_eq!(is_changed("a.py", &function(before), &function(after)), differs, "{after}");
    }
    for (before, after, differs) in [
        ("1", "'1'", true),
        ("/d+/", "/\\d+/", true),
        ("(b + c) * d", "b +\n c * d", true),
        ("() => { return b }", "() => { return\n b }", true),
        ("`${b} c`", "`${d} c`", true),
        ("`${b} c`", "`${b}  c`", true),
        ("async () => b", "() => b", true),
        ("f(require('./b'))", "f(require('./c'))", true),
        ("'it\\'s'", "\"it's\"", false),
        ("b => f(b as C | D, 0xff)", "(b) =>\n  f( // why\n    b as\n | C\n | D,\n    0xFF,\n  )", false),
    ] {
        assert_eq!(
            is_changed("a.ts", &format!("const a = {before};"), &format!("const a = {after};")),
            differs,
            "{after}"
        );
    }
}

#[test]
fn a_script_of_any_depth_is_searched_as_text() {
    let nested =
        ["(", "[", "{a:", "!", "a=>", "a?b:", "a=", "new ", "`${", "<a>", "if(a)", "('))'+", "a<", "a as A<"];
    let chained = ["()", "+a", ".a", "&&a", " as A"];
    let starts = nested.map(|it| (it, "")).into_iter().chain(chained.map(|it| ("", it)));
    for (before, after) in starts {
        let (mut project, cache) = (Memory::default(), Cache::default());
        project
            .files
            .insert("a.tsx".into(), format!("{}levy{}", before.repeat(100_000), after.repeat(100_000)));
        let found = uses(&Workspace::new(project.shared(), &cache), &Query::parse("levy").unwrap());
        assert_eq!(found.sites.len(), 1, "{before}{after}");
    }
}

#[test]
fn the_longest_chain_that_a_file_can_hold_is_searched_as_text() {
    for link in ["()", "+a", ".a", "[0]"] {
        for links in [3000, 40_000, 600_000] {
            let (mut project, cache) = (Memory::default(), Cache::default());
            project.files.insert("a.py".into(), format!("with (levy{}): pass\n", link.repeat(links)));
            let found = uses(&Workspace::new(project.shared(), &cache), &Query::parse("levy").unwrap());
            assert!(
                found.sites.len() == 1 && found.coverage.gaps.contains_key(&Gap::NotParsed),
                "{links} of {link}"
            );
        }
    }
}
