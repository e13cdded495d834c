use proptest::prelude::*;

use crate::Language::{self, Go, Java, Python, Rust, Script};
use crate::{Arguments, Imported, Signature, Source, Value};

fn read(language: Language, text: &str) -> Source {
    Source::new(language, text.into())
}

fn outline(language: Language, text: &str) -> String {
    let source = read(language, text);
    assert!(source.tokens.is_balanced);
    let names = source.definitions.iter().filter(|found| !found.is_local);
    let names = names.map(|found| found.full_name() + if found.parameters.is_some() { "()" } else { "" });
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_language_has_its_definitions_found() {
    let script = "export const a = <T>(x: T): { y: T } => { function inner() {} }\n\
        export default async function b(x) { return /[}'\"]/.test(`${x}}`) }\n\
        class C extends D<E> { #f = 1; static async g<T>(x): Promise<{}> {} get h() {} i = (x) => x\n @j() k() {} }\n\
        interface L { m(x): void\n n: (x) => void }\nexports.o = function () { return <p>don't</p> }";
    assert_eq!(outline(Script, script), "a() b() C C.#f C.g() C.h C.i() C.k() L L.m() L.n() o()");
    let python = "A = 1\nclass B(c.D):\n    '''def no(): pass'''\n    @property\n    def e(self): return f'{x:#x}{{'\n\
        \n    async def f(self,\nx):\n        def inner(): pass\nif g:\n    def h(): pass\n";
    assert_eq!(outline(Python, python), "A B B.e B.f() h()");
    let go = "package a\ntype (\n B struct {\n  *C\n  d int\n }\n E interface {\n  F(x int)\n }\n)\n\
        func (b *B[T]) G() string { return `\\` }\nfunc H[T any](x T) {}\nconst I = '}'\n";
    assert_eq!(outline(Go, go), "B B.d E E.F() B.G() H() I");
    let rust = "pub struct A<'a> { b: &'a str }\nimpl<'a> C for A<'a> { fn d(&self) -> char { '}' } }\n\
        /* /* fn no() {} */ */ trait E { fn f(); }\nconst G: &str = r#\"\"}\"#;\nmod tests { fn h() {} }";
    assert_eq!(outline(Rust, rust), "A A.b A.d() E E.f() G");
    let java = "class A<T> extends B { int c = d(); A() {} @Override public List<T> e(int x) throws F { \
        new G() { void h() {} }; } }";
    assert_eq!(outline(Java, java), "A A.c A.A() A.e()");
}

#[test]
fn each_language_has_its_imports_found() {
    let imports = |language, text| {
        let describe = |import: &crate::Import| match &import.imported {
            Imported::Name(name) => format!("{}#{name}={}", import.module, import.alias),
            Imported::Module => format!("{}={}", import.module, import.alias),
            Imported::Everything => format!("{}#*", import.module),
        };
        read(language, text).imports.iter().map(describe).collect::<Vec<_>>().join(" ")
    };
    let script = "import a, { type b, c as d } from 'm'; export * from 'n'; const { e: f } = await import('o')\n\
        const g = require('p'); export { a as h }";
    assert_eq!(imports(Script, script), "m#default=a m#b=b m#c=d n#* o#e=f p=g #a=h");
    assert_eq!(
        imports(Python, "import a.b as c, d.e\nfrom ..f import (g,\n h as i)"),
        "a.b=c d=d ..f#g=g ..f#h=i"
    );
    assert_eq!(imports(Go, "import (\n\"a/b/v2\"\nc \"d\"\n)\nimport \"e\""), "a/b/v2=b d=c e=e");
    assert_eq!(
        imports(Rust, "use a::{b::{self, c as d}, *}; mod e { use super::f; }"),
        "a#b=b a::b#c=d a#* self#f=f"
    );
    assert_eq!(imports(Java, "import a.B; import static a.B.c; import d.*;"), "a#B=B a.B#c=c d#*");
}

fn signature(language: Language, parameters: &str) -> Signature {
    let text = match language {
        Script => format!("function f({parameters}) {{}}"),
        Python => format!("def f({parameters}): pass"),
        Go => format!("func f({parameters}) {{}}"),
        Rust => format!("fn f({parameters}) {{}}"),
        Java => format!("class A {{ void f({parameters}) {{}} }}"),
    };
    let source = read(language, &text);
    Signature::of(&source.tokens, source.definitions.last().unwrap()).unwrap()
}

#[test]
fn only_parameters_that_an_old_call_may_not_fit_count_as_other() {
    for (language, old, new, is_harmless) in [
        (Script, "a: A", "b: A | B, c?: C, { d } = {}, ...e: E[]", true),
        (Script, "a: Map<K, V>", "a: Map<K, V>, b: B", false),
        (Script, "a, b", "b, a", false),
        (Script, "a: string", "a: number", false),
        (Python, "a, b=1", "a: int, b=2, *, c=3, **d", true),
        (Python, "a, b=1", "a, c=1", false),
        (Python, "a, b=1", "a, *, b=1", false),
        (Go, "a, b int", "c, d int, e ...E", true),
        (Rust, "a: &str", "mut b: &'a str", true),
        (Java, "List<A> a", "@B final List<A> c", true),
        (Java, "int a", "String a", false),
    ] {
        let takes_all = signature(language, new).takes_every_call_of(&signature(language, old), language);
        assert_eq!(takes_all, is_harmless, "{old} to {new}");
    }
}

#[test]
fn commas_inside_an_argument_do_not_part_it() {
    for (language, call) in [
        (Script, "f<A, B>(new Map<C, D>(), a < b, `${c},${d}`)"),
        (Python, "f(lambda a, b: a, [c, d], e, g=1)"),
        (Rust, "f::<A, B>(|a, b| a | b, c::<D, E>(), ',')"),
    ] {
        assert_eq!(Arguments::after(&read(language, call).tokens, 0).unwrap().0.positional, 3, "{call}");
    }
}

#[test]
fn a_receiver_has_the_type_that_its_declaration_gives() {
    for (language, text) in [
        (Script, "function f(a: Other) { const g = (a: Cart | null) => a?.total() }"),
        (Script, "function f() { const a = new Cart<B>(); const b = a; b.total() }"),
        (Python, "def f(a: t.Optional[m.Cart]):\n    a.total()"),
        (Go, "func (a *Cart) f() {\n a.total()\n}"),
        (Go, "func f() {\n a := &Cart{}\n a.total()\n}"),
        (Rust, "fn f(a: &mut Box<Cart>) { a.total() }"),
        (Java, "class A { void f() { Cart<B> a = g(); a.total(); } }"),
    ] {
        let source = read(language, text);
        let receiver = source.receiver_of(source.tokens.occurrences("total").next().unwrap());
        assert!(
            matches!(receiver, Value::Typed(at) | Value::Named(at) if source.tokens.at(at) == "Cart"),
            "{text}"
        );
    }
}

const LANGUAGES: [Language; 5] = [Script, Python, Go, Rust, Java];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..testing::seeded() })]
    #[test]
    fn any_text_is_read_without_a_panic(
        language in prop::sample::select(&LANGUAGES[..]),
        text in "((function|class|def|fn|func|impl|use|import|from|export|const|let|type|new|self|as|a|f|r|中|1) ?|[-(){}<>,.:;=*@#|&?!$'\"`/\\\\\\[\\]\n ]|::|=>){0,40}",
    ) {
        let source = read(language, &text);
        for definition in &source.definitions {
            let _ = (Signature::of(&source.tokens, definition), source.value_of(definition), source.has_same_code(definition, &source, &source.definitions[0]));
        }
        for at in source.tokens.occurrences("a") {
            prop_assert!(source.tokens.line_around(at, 5).contains('a'));
            let _ = (source.receiver_of(at), source.path_before(at), source.is_label(at), source.is_local(at), Arguments::after(&source.tokens, at));
        }
        let _ = source.package();
    }

    #[test]
    fn comments_strings_and_line_ends_hide_no_call_and_make_none(
        language in prop::sample::select(&LANGUAGES[..]), noise in "(total\\(\\)|[a-z(){}'` 中]){0,12}", end in "\n|\r\n",
    ) {
        let comment = if language == Python { "#" } else { "//" };
        let source = read(language, &format!("{comment} {noise}{end}f(\"{noise}\"){end}total(){end}"));
        let lines: Vec<_> = source.tokens.occurrences("total").map(|at| source.tokens.line(at)).collect();
        prop_assert_eq!((lines, source.tokens.is_balanced), (vec![3], true));
    }
}
