//! Each kind of entry, in each language of `__test__/cases/show.txt`.

use super::memory::{Memory, cases, stated};
use crate::excerpts::{Excerpt, Found, Row, Shape, Wishes, show};
use crate::project::{Cache, Workspace};

struct Shop {
    name: &'static str,
    case: String,
    path: String,
    text: String,
}

/// `change` rewrites each case first.
fn shops(change: impl Fn(&str) -> String) -> Vec<Shop> {
    let shop = |(name, case)| {
        let case = change(case);
        let (path, text) = Memory::of(&case).files.into_iter().find(|it| it.1.contains(" from\n")).unwrap();
        Shop { name, case, path, text }
    };
    cases(include_str!("../../../../__test__/cases/show.txt")).into_iter().map(shop).collect()
}

fn ask(case: &str, entries: &[&str], is_brief: bool) -> Vec<Found> {
    let (cache, entries) = (Cache::default(), entries.iter().map(|it| it.to_string()).collect::<Vec<_>>());
    let wishes = Wishes { is_brief, is_narrow: false, indexed: &|_| Vec::new() };
    show(&Workspace::new(Memory::of(case).shared(), &cache), &entries, &wishes).found
}

fn numbers(excerpt: &Excerpt) -> Vec<u32> {
    excerpt
        .rows
        .iter()
        .filter_map(|row| if let Row::Code(number, _) = row { Some(*number) } else { None })
        .collect()
}

impl Shop {
    fn ask(&self, entry: &str) -> Found {
        ask(&self.case, &[entry], false).remove(0)
    }

    fn line(&self, mark: &str) -> u32 {
        self.text
            .lines()
            .position(|line| line.contains(mark))
            .unwrap_or_else(|| panic!("{}: {mark}", self.name)) as u32
            + 1
    }

    fn has_methods(&self) -> bool {
        stated(&self.case, "spelled").next().is_some()
    }

    /// Exactly the lines between two marks.
    fn assert_first(&self, found: &Found, from: &str, to: &str) {
        let lines = (self.line(from)..=self.line(to))
            .map(|it| Row::Code(it, self.text.lines().nth(it as usize - 1).unwrap().into()));
        let first = found.excerpts.first().map(|it| (&it.path, it.rows.clone()));
        assert_eq!(first, Some((&self.path, lines.collect())), "{}: {found:?}", self.name);
    }

    fn assert_total(&self, found: &Found) {
        self.assert_first(found, &self.mark("from"), &self.mark("to"));
    }

    fn mark(&self, word: &str) -> String {
        format!("{} {word}", if self.text.contains("// members") { "//" } else { "#" })
    }
}

#[test]
fn a_name_gives_its_whole_definition_however_it_is_written() {
    for shop in shops(str::to_string) {
        let owned = shop.has_methods().then_some("Cart.total");
        let in_file = format!("{}#total", shop.path);
        for entry in ["total", &in_file].into_iter().chain(owned).chain(stated(&shop.case, "spelled")) {
            let found = shop.ask(entry);
            shop.assert_total(&found);
            assert!(!found.is_near_miss, "{}: {entry}", shop.name);
        }
    }
}

#[test]
fn an_inherited_method_is_found_through_its_class() {
    for shop in shops(str::to_string).into_iter().filter(Shop::has_methods) {
        let found = shop.ask("Cart.reset");
        let names: Vec<_> = found.excerpts.iter().map(|it| it.name.as_str()).collect();
        assert_eq!((names, found.is_near_miss), (vec!["Base.reset"], false), "{}", shop.name);
    }
}

fn with_members(case: &str) -> String {
    let member = stated(case, "member").next().unwrap().replace("\\n", "\n");
    let members =
        (0..110).map(|number| format!("\n    {}", member.replace("stepN", &format!("step{number}"))));
    case.replace(" members", &format!(" members\n{}", members.collect::<String>()))
}

#[test]
fn a_class_is_whole_and_a_long_one_gives_its_head_and_members() {
    for shop in shops(str::to_string) {
        shop.assert_first(&shop.ask("Cart"), &shop.mark("class"), &shop.mark("end"));
    }
    for shop in shops(with_members) {
        let class = shop.ask("Cart").excerpts.remove(0);
        let wanted = [&shop.mark("class"), "items", "step0", "step109"].map(|mark| shop.line(mark));
        assert_eq!(class.shape, Shape::Outline, "{}", shop.name);
        assert!(wanted.iter().all(|line| numbers(&class).contains(line)), "{}: {class:?}", shop.name);
        assert!(!numbers(&class).contains(&(shop.line("step0") + 2)), "{}", shop.name);
    }
}

fn with_long_bodies(case: &str) -> String {
    let line = case.lines().find(|line| line.contains("is not called")).unwrap();
    case.replace(line, &[line; 150].join("\n"))
}

#[test]
fn namesakes_are_all_shown_if_short_with_source_first_and_else_get_a_line() {
    let is_test = |path: &str| path.to_lowercase().contains("test");
    for shop in shops(str::to_string) {
        let found = shop.ask("total");
        assert!(
            found.listed.is_empty() && is_test(&found.excerpts.last().unwrap().path),
            "{}: {found:?}",
            shop.name
        );
    }
    for shop in shops(with_long_bodies) {
        let found = shop.ask("total");
        shop.assert_total(&found);
        assert!(found.excerpts.len() == 1 && is_test(&found.listed.last().unwrap().path), "{}", shop.name);
        let twice = format!("{}\n-- other/{} --\n{}", shop.case, shop.path, shop.text);
        let found = ask(&twice, &["total"], false).remove(0);
        assert!(found.excerpts.is_empty() && found.listed.len() >= 3, "{}", shop.name);
    }
}

#[test]
fn a_near_miss_gives_the_nearest_and_says_so() {
    for shop in shops(str::to_string) {
        for (entry, name) in
            [("flush", "_flush"), ("Basket.total", "total"), ("Total", "total"), ("cART", "Cart")]
        {
            let found = shop.ask(entry);
            let is_it = found.excerpts.first().is_some_and(|it| it.name.ends_with(name));
            assert!(found.is_near_miss && is_it, "{}: {entry}: {found:?}", shop.name);
        }
    }
}

#[test]
fn a_file_gives_its_outline() {
    for shop in shops(str::to_string) {
        let outline = shop.ask(&shop.path).excerpts.remove(0);
        let lines = numbers(&outline);
        assert_eq!(outline.shape, Shape::FileOutline);
        assert!(
            lines.contains(&shop.line("items")) && lines.contains(&(shop.line("not called") - 1)),
            "{}",
            shop.name
        );
        assert!(!lines.contains(&shop.line("too many")), "{}", shop.name);
    }
}

#[test]
fn a_line_gives_its_definition_or_a_window_and_a_range_gives_itself() {
    for shop in shops(str::to_string) {
        shop.assert_total(&shop.ask(&format!("{}:{}", shop.path, shop.line("too many"))));
        assert_eq!(numbers(&shop.ask(&format!("{}:2-4", shop.path)).excerpts[0]), [2, 3, 4]);
        assert!(shop.ask(&format!("{}:900", shop.path)).problem.unwrap().starts_with("The file ends"));
    }
    for shop in shops(with_long_bodies) {
        let line = shop.line("not called") + 60;
        let part = shop.ask(&format!("{}:{line}", shop.path)).excerpts.remove(0);
        assert!(matches!(part.shape, Shape::Part(..)) && part.name.ends_with("total"), "{}", shop.name);
        assert_eq!(numbers(&part), (line - 15..line + 15).collect::<Vec<_>>());
    }
}

#[test]
fn anything_else_gives_the_lines_with_that_text_and_their_functions_and_counts_docs() {
    for shop in shops(|case| format!("{case}\n-- A.md --\ntoo many items\nonly in prose\n")) {
        for entry in ["too many items", "oo many it"] {
            let matches = shop.ask(entry).matches;
            let sites = matches.sites;
            assert_eq!((sites.len(), &sites[0].path, sites[0].line), (2, &shop.path, shop.line("too many")));
            assert_eq!(matches.others, [("A.md".into(), 1)]);
            assert!(sites[0].within.as_ref().is_some_and(|it| it.ends_with("total")), "{}", shop.name);
        }
        assert_eq!(shop.ask("only in prose").matches.sites[0].path, "A.md");
        assert!(shop.ask("too few items").is_empty());
    }
}

#[test]
fn brief_gives_only_the_calls_of_the_other_names() {
    for shop in shops(str::to_string) {
        let found = ask(&shop.case, &["total", "_flush"], true);
        assert_eq!(numbers(&found[0].excerpts[0]), [shop.line("not called") + 1], "{}", shop.name);
        assert_eq!(numbers(&found[1].excerpts[0]), [0; 0], "{}", shop.name);
    }
}

#[test]
fn few_users_are_named() {
    for shop in shops(str::to_string) {
        let (users, possible) = shop.ask("_flush").excerpts.remove(0).users;
        let lines: Vec<_> = users.iter().map(|it| it.line).collect();
        assert_eq!((lines, possible), (vec![shop.line("not called") + 1], 0), "{}", shop.name);
    }
}

#[test]
fn a_user_inside_another_function_is_named_itself() {
    let case = "-- a.ts --\nfunction levy() {}\nfunction shop() {\n  function buy() { levy(); }\n  \
        const sell = () => [1].map(() => levy());\n}\n";
    let (users, _) = ask(case, &["levy"], false).remove(0).excerpts.remove(0).users;
    assert_eq!(users.into_iter().filter_map(|it| it.within).collect::<Vec<_>>(), ["buy", "sell"]);
}

#[test]
fn a_near_miss_in_the_owner_gives_that_owners_member_alone() {
    let class = |name| format!("class {name}:\n    def execute(self): ...\n");
    let case = format!("-- a.py --\n{}", ["Load", "_SaveAll", "Delete"].map(class).concat());
    let found = ask(&case, &["SaveAll.execute"], false).remove(0);
    assert_eq!(found.excerpts.iter().map(numbers).collect::<Vec<_>>(), [[4]]);
    assert!(found.is_near_miss && found.listed.is_empty());
}

#[test]
fn a_folder_gives_its_files_outlines_and_names_the_rest() {
    let case =
        "-- shop/a.py --\ndef a(): ...\n-- shop/b.py --\ndef b(): ...\n-- shop/tax/c.py --\ndef c(): ...\n";
    let found = ask(case, &["shop/"], false).remove(0);
    assert_eq!(found.excerpts.iter().map(|it| &*it.path).collect::<Vec<_>>(), ["shop/a.py", "shop/b.py"]);
    assert_eq!(found.also_holds, ["tax/"]);
}

#[test]
fn only_a_long_doc_comment_is_cut() {
    for (lines, is_cut) in [(9, false), (13, true)] {
        let more = |mark: &str| format!("{mark} More.\n").repeat(lines);
        let files = [
            (format!("-- a.ts --\n/**\n * First.\n{} */\nfunction f() {{}}", more(" *")), Row::Doc(3, 16)),
            (format!("-- a.rs --\n/// First.\n{}#[inline]\nfn f() {{}}", more("///")), Row::Doc(2, 14)),
            (
                format!(
                    "-- a.py --\ndef f(\n    a,\n):\n    r\"\"\"First.\n{}    \"\"\"\n    return 1",
                    more("   ")
                ),
                Row::Doc(5, 18),
            ),
        ];
        for (file, cut) in files {
            let rows = ask(&file, &["f"], false).remove(0).excerpts.remove(0).rows;
            assert_eq!(rows.contains(&cut), is_cut, "{rows:?}");
            assert_eq!(rows.len() == file.lines().count() - 1, !is_cut, "{rows:?}");
        }
    }
    let text = format!("-- a.py --\ndef f():\n    return \"\"\"\n{}\"\"\"", "data\n".repeat(20));
    assert_eq!(ask(&text, &["f"], false)[0].excerpts[0].rows.len(), 23);
}

#[test]
fn an_attribute_gives_every_line_that_holds_it() {
    let case = "-- a.py --\nclass A:\n    def open(self):\n        self.depth = 0\n    def push(self):\n        self.depth += 1";
    let found = ask(case, &["depth"], false).remove(0);
    let holders: Vec<_> = found.matches.sites.iter().filter_map(|it| it.within.as_deref()).collect();
    assert_eq!((holders, found.excerpts.len()), (vec!["A.open", "A.push"], 0));
}

#[test]
fn a_function_comes_before_the_fields_and_keys_of_its_name_even_if_it_is_local() {
    let body = "  work();\n".repeat(130);
    let case =
        format!("-- a.ts --\ninterface Parts {{ draw: 1 }}\n-- b.ts --\nexport function draw() {{\n{body}}}");
    let found = ask(&case, &["draw"], false).remove(0);
    assert_eq!((found.excerpts[0].path.as_str(), found.listed.len()), ("b.ts", 1));
    let case = "-- a.ts --\nfunction setUp() {\n  const draw = () => 1;\n  return { draw };\n}";
    assert_eq!(ask(case, &["draw"], false)[0].excerpts.iter().flat_map(numbers).collect::<Vec<_>>(), [2]);
}
