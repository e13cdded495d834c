use super::memory::{Memory, cases, stated};
use crate::project::{Cache, Workspace};
use crate::references::{Query, Role, Site, Uses, Verdict, uses};
use crate::words::is_among;

pub fn ask(project: Memory, symbol: &str) -> Uses {
    uses(&Workspace::new(project.shared(), &Cache::default()), &Query::of_symbol_or_file(symbol).unwrap())
}

#[test]
fn each_line_gets_its_verdict() {
    let mut failures = Vec::new();
    for (name, case) in cases(include_str!("../../../../__test__/cases/uses.txt")) {
        let project = Memory::of(case);
        let mut expected = Vec::new();
        for (path, text) in &project.files {
            for (text, line) in text.lines().zip(1..) {
                let marks =
                    text.rsplit(' ').take_while(|it| is_among("sure write possible unlikely remark", it));
                expected.extend(marks.map(|mark| (path.clone(), line, mark)));
            }
        }
        let found = ask(Memory::of(case), stated(case, "uses").next().unwrap());
        let verdict = |site: &Site| match (site.verdict, site.role) {
            (Verdict::Possible, Role::InRemark) => "remark",
            (Verdict::Possible, _) => "possible",
            (_, Role::Write) => "write",
            _ => "sure",
        };
        let sites = found.sites.iter().chain(&found.remarks).map(|site| (site, verdict(site)));
        let sites = sites.chain(found.unlikely.iter().map(|it| (&it.1, "unlikely")));
        let mut listed: Vec<_> = sites.map(|(site, mark)| (site.path.clone(), site.line, mark)).collect();
        listed.sort();
        expected.sort();
        if listed != expected || !found.coverage.is_whole() {
            failures.push(format!("{name}\n  listed {listed:?}\n  marked {expected:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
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
