//! The answer's text. Source is laid out as in codegraph's answers, so that each can point to the other.

use analysis::{Excerpt, Found, Row, Shape, Site};
use rustc_hash::FxHashSet;
use text::{count, list_at_most, one_line};

const MAX_LISTED: usize = 30;
const NAMED_FILES: usize = 8;

pub struct Section<'a> {
    pub entry: &'a str,
    pub found: &'a Found,
    /// Names like the entry's, if nothing was found.
    pub nearest: Vec<String>,
    /// Time ran out, so what was not found may still be there.
    pub is_unfinished: bool,
}

/// The forms of one part of the answer, from the fullest to a line that only names it.
type Part = Vec<String>;

fn length(text: &str) -> usize {
    text.chars().count() + 1
}

/// Room is given in the order asked, since the reader names first what it needs most.
pub fn within(sections: &[Section], most: usize) -> String {
    let mut seen = FxHashSet::default();
    let parts: Vec<_> = sections.iter().flat_map(|it| parts_of(it, sections, &mut seen)).collect();
    let mut chosen: Vec<_> = parts.iter().filter_map(|forms| forms.last()).collect();
    let mut used: usize = chosen.iter().map(|it| length(it)).sum();
    for at in 0..parts.len() {
        let others = used - length(chosen[at]);
        chosen[at] = parts[at].iter().find(|form| others + length(form) <= most).unwrap_or(chosen[at]);
        used = others + length(chosen[at]);
    }
    let ending = format!("{} more did not fit. Ask for fewer names.", chosen.len());
    let mut text = String::new();
    for (done, part) in chosen.iter().enumerate() {
        if used > most && length(&text) + length(part) + length(&ending) > most {
            return text + &format!("{} more did not fit. Ask for fewer names.", chosen.len() - done);
        }
        text += &format!("{part}\n");
    }
    text.trim_end().into()
}

fn parts_of(section: &Section, all: &[Section], seen: &mut FxHashSet<String>) -> Vec<Part> {
    let Section { entry, found, nearest, is_unfinished } = section;
    let entry = one_line(&format!("{entry:.100}"));
    let line = |text: String| vec![one_line(&text) + "\n"];
    if let Some(problem) = &found.problem {
        return vec![line(format!("{entry}: {problem}"))];
    } else if found.is_empty() && *is_unfinished {
        return vec![line(format!("{entry}: time ran out before it was found."))];
    } else if found.is_empty() {
        let nearest = if nearest.is_empty() {
            String::new()
        } else {
            format!(" Nearest names: {}.", nearest.join(", "))
        };
        return vec![line(format!("{entry}: no definition, file or text is found.{nearest}"))];
    }
    let mut parts = Vec::new();
    if found.is_near_miss {
        let names = found
            .excerpts
            .iter()
            .map(|it| it.name.clone())
            .chain(found.listed.iter().map(|it| it.full_name()));
        let mut names: Vec<_> = names.collect();
        names.dedup();
        let absent = if *is_unfinished { "was not found in time" } else { "is not defined" };
        parts.push(line(format!("{entry} {absent}. Nearest: {}.", list_at_most(&names, 3))));
    }
    for excerpt in found.excerpts.iter().filter(|it| seen.insert(heading(it, it.shape))) {
        parts.push(match holder_of(excerpt, all) {
            Some(holder) => {
                vec![format!("{}: see {}.\n", heading(excerpt, excerpt.shape), one_line(&holder.name))]
            }
            None => forms_of(excerpt),
        });
    }
    if !found.listed.is_empty() {
        let more = if found.excerpts.is_empty() { "" } else { "more " };
        let title = format!("{entry} has {}.", count(found.listed.len(), &format!("{more}definition")));
        let lines = found.listed.iter().take(MAX_LISTED).map(|it| {
            one_line(&format!(
                "{}#{}, lines {}-{}: {}",
                it.path,
                it.full_name(),
                it.first_line,
                it.last_line,
                it.text
            )) + "\n"
        });
        let rest = found.listed.len().saturating_sub(MAX_LISTED);
        let rest =
            if rest == 0 { String::new() } else { format!("({rest} more. Give an owner or a file.)\n") };
        parts.push(vec![
            format!("{title}\n{}{rest}", lines.collect::<String>()),
            format!("{title} Their list does not fit.\n"),
        ]);
    }
    if !found.also_holds.is_empty() {
        let also = if found.excerpts.is_empty() { "" } else { "also " };
        parts.push(line(format!("{entry} {also}holds {}.", list_at_most(&found.also_holds, MAX_LISTED))));
    }
    if found.matches.total() > 0 {
        let title = format!("{entry} is in {} as text", count(found.matches.total(), "line"));
        parts.push(vec![format!("{title}:\n{}", matches(found)), format!("{title}. They do not fit.\n")]);
    }
    parts
}

/// A type that is shown whole, and has this member in it.
fn holder_of<'a>(member: &Excerpt, all: &'a [Section]) -> Option<&'a Excerpt> {
    /// So that it is sure to get room.
    const MAX_ROWS: usize = 60;
    let holds = |it: &&Excerpt| {
        (it.shape, member.shape, &it.path) == (Shape::Whole, Shape::Whole, &member.path)
            && it.rows.len() > member.rows.len()
            && it.rows.len() <= MAX_ROWS
            && it.first_line <= member.first_line
            && member.last_line <= it.last_line
    };
    all.iter().flat_map(|it| &it.found.excerpts).find(holds)
}

fn heading(excerpt: &Excerpt, shape: Shape) -> String {
    let Excerpt { path, name, first_line, last_line, .. } = excerpt;
    let lines = format!("lines {first_line}-{last_line}");
    let what = match shape {
        Shape::Whole | Shape::Calls => format!("{name}, {lines}"),
        Shape::Outline => format!("{name}, {lines}, too long, so only its outline"),
        Shape::FileOutline => format!("outline of {lines}"),
        Shape::Methods => format!("where the methods of {name} begin in this file"),
        Shape::Part(_, last) if name.is_empty() => format!("{lines} of {last}"),
        Shape::Part(first, last) => format!("{lines} of {name}, which is at lines {first}-{last}"),
        Shape::Lines => lines,
    };
    one_line(&format!("**`{path}`** — {what}"))
}

fn forms_of(excerpt: &Excerpt) -> Part {
    let block = |shape, rows: &[Row]| match rows {
        [] => heading(excerpt, shape) + "\n",
        rows => {
            format!("{}\n```\n{}```\n", heading(excerpt, shape), rows.iter().map(row).collect::<String>())
        }
    };
    let whole = block(excerpt.shape, &excerpt.rows) + &users(excerpt);
    let size = whole.chars().count();
    let named = format!(
        "{}: {size} characters, which do not fit. Ask for it alone, or by lines.\n",
        heading(excerpt, excerpt.shape)
    );
    let outline = (!excerpt.outline.is_empty()).then(|| block(Shape::Outline, &excerpt.outline));
    let shorter = outline.into_iter().chain([named]).filter(|form| form.len() < whole.len()).collect();
    [vec![whole], shorter].concat()
}

fn row(row: &Row) -> String {
    match row {
        Row::Code(number, code) => format!("{number}\t{code}\n"),
        Row::Doc(first, last) => format!("[lines {first}-{last}: the rest of the doc comment is left out]\n"),
        Row::Long(number, length, part) => {
            format!("[line {number} has {length} characters, such as: {}]\n", one_line(part))
        }
    }
}

fn users(excerpt: &Excerpt) -> String {
    let user = |site: &Site| {
        let file = if site.path == excerpt.path { "" } else { &site.path };
        let within = site.within.as_ref().map_or(String::new(), |name| format!("{name} "));
        format!("{within}({file}:{})", site.line)
    };
    let (sure, possible) = &excerpt.users;
    let others = if *possible == 0 {
        String::new()
    } else {
        format!(", and possibly in {}", count(*possible, "more place"))
    };
    match sure.iter().map(user).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => none,
        names => one_line(&format!("Used by {names}{others}.")) + "\n",
    }
}

fn matches(found: &Found) -> String {
    let line = |site: &Site| {
        let within = site.within.as_ref().map_or(String::new(), |name| format!(" in {name}"));
        format!("  {}\n", one_line(&format!("{}{within}: {}", site.line, site.text)))
    };
    let file = |sites: &[Site]| {
        format!("{}\n{}", one_line(&sites[0].path), sites.iter().map(line).collect::<String>())
    };
    let mut text: String = found.matches.sites.chunk_by(|a, b| a.path == b.path).map(file).collect();
    let others: Vec<_> =
        found.matches.others.iter().map(|(path, lines)| format!("{path} ({lines})")).collect();
    if !others.is_empty() {
        text += &(one_line(&format!("Left out: {}.", list_at_most(&others, NAMED_FILES))) + "\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn an_unfinished_search_calls_nothing_absent() {
        let answer = |found, is_unfinished| {
            within(&[Section { entry: "f", found, nearest: Vec::new(), is_unfinished }], 500)
        };
        let (nothing, near) = (
            Found::default(),
            Found { is_near_miss: true, listed: analysis::definitions("a.py", "F = 1"), ..Found::default() },
        );
        assert!(
            answer(&nothing, false).contains("no definition")
                && answer(&near, false).contains("is not defined")
        );
        assert_eq!(answer(&nothing, true), "f: time ran out before it was found.");
        assert!(answer(&near, true).starts_with("f was not found in time."));
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn each_definition_is_whole_or_is_named_with_its_size_or_is_counted(
            sizes in prop::collection::vec(1u32..200, 1..50), most in 200usize..30_000,
        ) {
            let found = |(number, lines): (usize, &u32)| {
                let rows = (1..=*lines).map(|line| Row::Code(line, format!("body of {number}中"))).collect();
                let excerpt = Excerpt {
                    path: format!("{number}.x"), name: "f".into(), first_line: 1, last_line: *lines, shape: Shape::Whole, rows,
                    outline: Vec::new(), users: (Vec::new(), 0),
                };
                Found { excerpts: vec![excerpt], ..Found::default() }
            };
            let found: Vec<_> = sizes.iter().enumerate().map(found).collect();
            let sections: Vec<_> = found.iter().map(|found| Section { entry: "f", found, nearest: Vec::new(), is_unfinished: false }).collect();
            let text = within(&sections, most);
            prop_assert!(text.chars().count() <= most);
            let counted = text.rsplit('\n').next().and_then(|it| it.split(' ').next()?.parse().ok()).unwrap_or(0);
            for (number, &lines) in sizes.iter().enumerate().take(sizes.len() - counted) {
                let is_named = text.lines().any(|it| it.starts_with(&format!("**`{number}.x`")) && it.contains("characters"));
                prop_assert_eq!(text.matches(&format!("body of {number}中")).count(), if is_named { 0 } else { lines as usize });
            }
        }
    }
}
