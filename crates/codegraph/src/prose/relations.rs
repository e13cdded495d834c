//! The lists of relations above an answer's source.

use std::borrow::Cow;

const SECTIONS: [&str; 2] = ["Blast radius", "Relationships"];
const COUNT: &str = "- ... and ";

/// For each line of an answer, whether it is a relation that holds no name of the question, or heads only such.
pub fn unrelated(lines: &[&str]) -> Vec<bool> {
    let mut dropped = vec![false; lines.len()];
    let Some(question) = lines.iter().take(8).find_map(|line| title_of(line)?.strip_prefix("Exploration: "))
    else {
        return dropped;
    };
    let asked: Vec<_> = words(question).collect();
    let is_related =
        |line: &str| !line.starts_with(COUNT) && words(&names_in(line)).any(|word| asked.contains(&word));
    let is_section =
        |at: &usize| title_of(lines[*at]).is_some_and(|it| SECTIONS.iter().any(|name| it.starts_with(name)));
    for start in (0..lines.len()).filter(is_section) {
        let is_inside = |line: &&&str| line.trim().is_empty() || line.starts_with("- ") || is_group(line);
        let end = start + 1 + lines[start + 1..].iter().take_while(is_inside).count();
        let mut at = start + 1;
        for group in lines[start + 1..end].chunk_by(|_, next| !is_group(next)) {
            let is_empty = group.iter().any(|it| it.starts_with("- "))
                && !group.iter().any(|it| it.starts_with("- ") && is_related(it));
            for line in group {
                dropped[at] =
                    is_empty || (line.starts_with("- ") && !line.starts_with(COUNT) && !is_related(line));
                at += 1;
            }
        }
        if (start + 1..end).all(|at| dropped[at] || lines[at].trim().is_empty()) {
            dropped[start..end].fill(true);
        }
    }
    dropped
}

fn title_of(line: &str) -> Option<&str> {
    Some(
        line.strip_prefix("**")
            .or(line.strip_prefix('#'))?
            .trim_start_matches(['#', ' '])
            .trim_end()
            .trim_end_matches('*'),
    )
}

/// As `**calls:**`.
fn is_group(line: &str) -> bool {
    line.starts_with("**") && line.trim_end().ends_with(":**")
}

/// Where there is prose, the names are in backticks, and so are paths.
fn names_in(line: &str) -> Cow<'_, str> {
    let quoted = line.split('`').skip(1).step_by(2).filter(|it| !it.contains('/'));
    if line.contains('`') { quoted.collect::<Vec<_>>().join(" ").into() } else { line.into() }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_relation_stays_exactly_if_it_holds_a_name_of_the_question_and_no_heading_is_left_bare(
            groups in prop::collection::vec(prop::collection::vec(("asked|other", "asked_too|other"), 1..4), 1..4),
        ) {
            let group = |edges: &Vec<(String, String)>| {
                format!("**calls:**\n{}\n", edges.iter().map(|(from, to)| format!("- {from} → {to}\n")).collect::<String>())
            };
            let answer = |groups: &[Vec<(String, String)>]| {
                let section = if groups.is_empty() { String::new() } else { format!("**Relationships**\n\n{}", groups.iter().map(group).collect::<String>()) };
                format!("**Exploration: Owner.asked**\n\n{section}**Source Code**\n\n- other → other\n")
            };
            let whole = answer(&groups);
            let lines: Vec<_> = whole.split_inclusive('\n').collect();
            let kept: String = lines.iter().zip(unrelated(&lines)).filter(|(_, is_dropped)| !is_dropped).map(|it| *it.0).collect();
            let mut related = groups;
            related.iter_mut().for_each(|edges| edges.retain(|(from, _)| from == "asked"));
            related.retain(|edges| !edges.is_empty());
            prop_assert_eq!(kept, answer(&related));
        }
    }
}
