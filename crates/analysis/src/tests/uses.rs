use super::memory::{Memory, cases, stated};
use crate::project::{Cache, Workspace};
use crate::references::{Query, Role, Site, Uses, Verdict, uses};

pub fn ask(project: Memory, symbol: &str) -> Uses {
    let (owner, name) =
        symbol.split_once('.').map_or((None, symbol), |(owner, name)| (Some(owner.into()), name));
    uses(
        &Workspace::new(project.shared(), &Cache::default()),
        &Query { owner, name: name.into(), path: None },
    )
}

#[test]
fn each_line_gets_its_verdict() {
    for (name, case) in cases(include_str!("../../../../__test__/cases/uses.txt")) {
        let project = Memory::of(case);
        let lines =
            project.files.iter().flat_map(|(path, text)| text.lines().zip(1..).map(move |it| (path, it)));
        let marked = lines.filter_map(|(path, (text, line))| {
            let verdict =
                text.rsplit(' ').next().filter(|it| matches!(*it, "sure" | "write" | "possible"))?;
            Some(format!("{path}:{line} {verdict}"))
        });
        let expected: Vec<_> = marked.collect();
        let found = ask(project, stated(case, "uses").next().unwrap());
        let verdict = |site: &Site| match (site.verdict, site.role) {
            (Verdict::Possible, _) => "possible",
            (_, Role::Write) => "write",
            _ => "sure",
        };
        let listed: Vec<_> =
            found.sites.iter().map(|site| format!("{}:{} {}", site.path, site.line, verdict(site))).collect();
        assert_eq!(listed, expected, "{name}");
        assert!(found.coverage.is_whole(), "{name}");
    }
}

#[test]
fn an_inherited_member_is_found_through_its_heir_and_a_family_is_listed_once() {
    let text = "-- a.py --\nclass A:\n  def f(self): ...\nclass B(A):\n  def f(self): ...\nclass C(A): ...\nclass D:\n  def f(self): ...";
    let names =
        |symbol| ask(Memory::of(text), symbol).defined.iter().map(|it| it.full_name()).collect::<Vec<_>>();
    assert_eq!(names("f"), ["A.f", "D.f"]);
    assert_eq!(names("C.f"), ["A.f"]);
    assert_eq!(ask(Memory::of(text), "E.f").ignored, ["E"]);
}
