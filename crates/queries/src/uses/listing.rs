//! The answer's text. Where all does not fit, the lines' texts go first, then their numbers, and the files' names
//! last. Every place stays counted.

use std::collections::BTreeMap;

use analysis::{Doubt, Role, Site, Uses, Verdict, is_among_tests};
use text::{count, list_at_most, one_line};

use crate::gaps::has_run_out_of_time;

pub(super) const MAX_CHARACTERS: usize = 4000;
/// Rarer objects go together.
const MAX_GROUPS: usize = 6;

pub struct Listing<'a> {
    pub name: &'a str,
    pub uses: &'a Uses,
    pub tests: &'a [String],
    pub nearest: &'a [String],
}

/// How much of a group of places is shown.
#[derive(Clone, Copy, PartialEq)]
enum Room {
    /// A line for each place, which begins with its `file:line`.
    Places,
    /// For so many lines of each file. Its other lines have their numbers.
    Texts(usize),
    Numbers,
    /// So many files, each with its count.
    Files(usize),
}

impl Listing<'_> {
    /// For a person, whose screen has no limit.
    pub fn whole(&self) -> String {
        self.text(Room::Places, Room::Places)
    }

    pub fn within(&self, most: usize) -> String {
        use Room::{Files, Numbers, Texts};
        const ALL: usize = usize::MAX;
        // What is sure, then what is possible. That keeps its text longer, since the reader has to judge it.
        let rooms = [
            (Texts(ALL), Texts(ALL)),
            (Texts(12), Texts(ALL)),
            (Texts(3), Texts(ALL)),
            (Texts(1), Texts(ALL)),
            (Numbers, Texts(ALL)),
            (Numbers, Texts(3)),
            (Numbers, Texts(1)),
            (Numbers, Numbers),
            (Numbers, Files(ALL)),
        ];
        let fewer_possible = [16, 8, 4, 2, 1].map(|files| (Numbers, Files(files)));
        let fewer_sure = [ALL, 120, 90, 70, 55, 40, 30, 20, 12, 8, 4, 2, 1, 0]
            .map(|files| (Files(files), Files(files.min(1))));
        // No room with a line for each place is worth building if the places alone are too many.
        let may_fit = |(sure, _): &(Room, Room)| {
            matches!(sure, Files(_))
                || self.uses.sites.iter().filter(|it| it.verdict == Verdict::Sure).count() < most
        };
        let mut texts = rooms
            .into_iter()
            .chain(fewer_possible)
            .chain(fewer_sure)
            .filter(may_fit)
            .map(|(sure, possible)| self.text(sure, possible));
        texts.find(|text| text.chars().count() <= most).unwrap_or_else(|| {
            self.text(Files(0), Files(0)).chars().take(most.saturating_sub(1)).chain(['…']).collect()
        })
    }

    fn text(&self, sure: Room, possible: Room) -> String {
        let Uses { defined, more_definitions, sites, coverage, .. } = self.uses;
        let mut parts = Vec::new();
        for (number, definition) in defined.iter().enumerate() {
            let own: Vec<_> =
                sites.iter().filter(|site| site.verdict == Verdict::Sure && site.target == number).collect();
            let heading = match (own.len(), own.iter().filter(|site| site.role == Role::Write).count()) {
                (0, _) if has_run_out_of_time(coverage) => "Time ran out before a sure use was found.".into(),
                (0, _) => "No sure use.".into(),
                (all, 0) => format!("{}:", count(all, "use")),
                (all, writes) => format!("{}, with {}:", count(all, "use"), count(writes, "write")),
            };
            let text = if matches!(sure, Room::Files(..=8)) {
                String::new()
            } else {
                format!(": {}", definition.text)
            };
            let place = if definition.is_file() {
                format!("{} is a file.", definition.path)
            } else {
                format!(
                    "{} is defined at {}:{}{text}",
                    definition.full_name(),
                    definition.path,
                    definition.line
                )
            };
            parts.push(format!("{}\n{heading}{}", one_line(&place), group(&own, sure)));
        }
        if defined.is_empty() && has_run_out_of_time(coverage) {
            parts.push(one_line(&format!("Time ran out before a definition of {} was found.", self.name)));
        } else if defined.is_empty() {
            let nearest = if self.nearest.is_empty() {
                String::new()
            } else {
                format!(" Nearest names: {}.", self.nearest.join(", "))
            };
            let verb =
                if sites.is_empty() && self.uses.unlikely.is_empty() { "defines or uses" } else { "defines" };
            let files = if coverage.is_whole() { "file" } else { "file that was checked" };
            parts.push(one_line(&format!("No {files} {verb} {}.{nearest}", self.name)));
        }
        if *more_definitions > 0 {
            parts.push(left_out(*more_definitions));
        }
        let unsure: Vec<_> = sites.iter().filter(|site| site.verdict == Verdict::Possible).collect();
        let room = if defined.is_empty() { sure } else { possible };
        for (reason, sites) in by_reason(&unsure) {
            parts.push(format!(
                "Possible, {} {}:{}",
                count(sites.len(), "use"),
                one_line(&reason),
                group(&sites, room)
            ));
        }
        parts.extend(self.unlikely(possible));
        parts.extend(self.remarks(sure, possible));
        let mut ending = Vec::new();
        if coverage.is_whole() && !defined.is_empty() {
            ending.push("Every file was searched.".into());
        }
        if !self.tests.is_empty() {
            ending.push(one_line(&format!("Likely tests: {}", self.tests.join(", "))));
        }
        parts.extend(Some(ending.join("\n")).filter(|it| !it.is_empty()));
        parts.join("\n\n")
    }

    /// One count. A person also gets the places that are in code.
    fn unlikely(&self, room: Room) -> Option<String> {
        let with = |doubt| self.uses.unlikely.iter().filter(move |it| it.0 == doubt).map(|it| &it.1);
        let namesakes: Vec<_> = with(Doubt::Namesake).collect();
        let objects: Vec<_> = commonest_receivers(&namesakes).iter().map(|it| format!("{it:.40}")).collect();
        let such_as =
            if objects.is_empty() { String::new() } else { format!(" ({})", list_at_most(&objects, 4)) };
        let counts = [
            (namesakes.len(), format!("on objects that seem to be of other types{such_as}")),
            (with(Doubt::Arguments).count(), "in calls whose arguments do not fit".into()),
            (with(Doubt::Word).count(), "as a mere word of a string or a text".into()),
        ];
        let counts: Vec<_> =
            counts.iter().filter(|it| it.0 > 0).map(|(count, why)| format!("{count} {why}")).collect();
        let in_code = self.uses.unlikely.iter().filter(|it| it.0 != Doubt::Word && room == Room::Places);
        let places = group(&in_code.map(|it| &it.1).collect::<Vec<_>>(), room);
        (!counts.is_empty())
            .then(|| format!("{}{places}", one_line(&format!("Unlikely: {}.", counts.join("; ")))))
    }

    /// They have their texts only where all else has.
    fn remarks(&self, sure: Room, possible: Room) -> Option<String> {
        let remarks: Vec<_> = self.uses.remarks.iter().collect();
        let is_short_of_room = matches!(possible, Room::Texts(_)) && sure != Room::Texts(usize::MAX);
        let room = if is_short_of_room { Room::Numbers } else { possible };
        (!remarks.is_empty()).then(|| {
            format!(
                "Named in {} of comments and docs:{}",
                count(remarks.len(), "line"),
                group(&remarks, room)
            )
        })
    }
}

pub fn left_out(definitions: usize) -> String {
    format!("Left out: {}. Give an owner or a path to choose one.", count(definitions, "more definition"))
}

fn commonest_receivers<'a>(sites: &[&'a Site]) -> Vec<&'a str> {
    let is_code = |site: &Site| !matches!(site.role, Role::InString | Role::Text);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for receiver in sites.iter().filter(|site| is_code(site)).filter_map(|site| site.receiver.as_deref()) {
        *counts.entry(receiver).or_default() += 1;
    }
    let mut receivers: Vec<_> = counts.keys().copied().collect();
    receivers.sort_by_key(|name| std::cmp::Reverse(counts[name]));
    receivers
}

/// Those on an object of unknown type go by that object's name, the commonest first.
fn by_reason<'a>(sites: &[&'a Site]) -> Vec<(String, Vec<&'a Site>)> {
    let receivers = commonest_receivers(sites);
    let (common, rare) =
        receivers.split_at(if receivers.len() > MAX_GROUPS { MAX_GROUPS - 1 } else { receivers.len() });
    let rare: Vec<_> = rare.iter().map(|name| format!("{name:.40}")).collect();
    let others = format!("on {}", list_at_most(&rare, 4));
    let mut groups: BTreeMap<(usize, String), Vec<&Site>> = BTreeMap::new();
    for &site in sites {
        let key = match (site.role, site.receiver.as_deref()) {
            (Role::InString, _) => (MAX_GROUPS + 3, "in strings".into()),
            (Role::Text, _) => (MAX_GROUPS + 2, "in text that is not parsed".into()),
            (_, None) => (MAX_GROUPS + 1, "by name alone".into()),
            (_, Some(name)) => common
                .iter()
                .position(|it| *it == name)
                .map_or((MAX_GROUPS, others.clone()), |rank| (rank, format!("on {name:.40}"))),
        };
        groups.entry(key).or_default().push(site);
    }
    groups.into_iter().map(|((_, reason), sites)| (reason, sites)).collect()
}

fn group(sites: &[&Site], room: Room) -> String {
    let mut files: Vec<_> = sites.chunk_by(|a, b| a.path == b.path).collect();
    files.sort_by_cached_key(|file| is_among_tests(&file[0].path));
    let (shown, left_out) =
        files.split_at(if let Room::Files(most) = room { most.min(files.len()) } else { files.len() });
    let mut text: String = shown.iter().map(|file| places(file, room)).collect();
    if !left_out.is_empty() {
        let places = left_out.iter().map(|file| file.len()).sum();
        text += &format!("\n({} in {})", count(places, "more use"), count(left_out.len(), "file"));
    }
    text
}

/// The uses on one line.
type Line<'a> = &'a [&'a Site];

fn places(sites: &[&Site], room: Room) -> String {
    let mut lines: Vec<Line> = sites.chunk_by(|a, b| a.line == b.line).collect();
    let numbers = |lines: &[Line]| {
        let number = |line: &Line| {
            format!("{}{}", number_of(line), if line[0].role == Role::Write { " (write)" } else { "" })
        };
        lines.iter().map(number).collect::<Vec<_>>().join(", ")
    };
    let path = one_line(&sites[0].path);
    let most = match room {
        Room::Places => return lines.iter().map(|line| format!("\n{path}:{}", text_of(line))).collect(),
        Room::Texts(most) => most.min(lines.len()),
        Room::Numbers => return format!("\n{path}: {}", numbers(&lines)),
        Room::Files(_) => return format!("\n{path} ({})", sites.len()),
    };
    // An import says the least.
    lines.sort_by_key(|line| line[0].role == Role::Import);
    let (shown, others) = lines.split_at_mut(most);
    shown.sort_by_key(|line| line[0].line);
    others.sort_by_key(|line| line[0].line);
    let others = if others.is_empty() { String::new() } else { format!("\n  also {}", numbers(others)) };
    let lines: String = shown.iter().map(|line| format!("\n  {}", text_of(line))).collect();
    format!("\n{path}{lines}{others}")
}

fn number_of(line: Line) -> String {
    if line.len() == 1 { line[0].line.to_string() } else { format!("{} ×{}", line[0].line, line.len()) }
}

fn text_of(line: Line) -> String {
    let site = line[0];
    let role = match site.role {
        Role::Override => " overrides it",
        Role::Base => " is what it overrides",
        Role::Declaration => " declares it",
        Role::Write => " writes it",
        _ => "",
    };
    let within = site.within.as_ref().map_or(String::new(), |name| format!(" in {name}"));
    one_line(&format!("{}{role}{within}: {}", number_of(line), site.text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The places that a text lists or counts.
    fn places_in(text: &str) -> usize {
        let number = |text: &str| text.split(' ').next().unwrap().parse::<usize>().unwrap();
        let of_line = |line: &str| match line {
            _ if line.starts_with("  also ") || line.contains(".py: ") => line.split(", ").count(),
            _ if line.starts_with("  ") => 1,
            _ if line.starts_with('(') => number(&line[1..]),
            _ => line.split_once(".py (").map_or(0, |(_, count)| number(count.trim_end_matches(')'))),
        };
        text.lines().map(of_line).sum()
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn every_place_is_listed_or_counted_within_the_room(
            files in prop::collection::btree_map("[a-z/]{1,40}\\.py", (1u32..40, "[a-c]{0,2}"), 0..120),
        ) {
            let mut uses = Uses::default();
            for (path, (lines, receiver)) in &files {
                uses.sites.extend((1..=*lines).map(|line| Site {
                    path: path.clone(), line, column: 1, text: "x".repeat(60), within: None, verdict: Verdict::Possible, role: Role::Call,
                    is_weak: false, target: 0, receiver: Some(receiver.clone()).filter(|it| !it.is_empty()),
                }));
            }
            let text = Listing { name: "f", uses: &uses, tests: &[], nearest: &[] }.within(MAX_CHARACTERS);
            prop_assert!(text.chars().count() <= MAX_CHARACTERS);
            prop_assert_eq!(places_in(&text), uses.sites.len());
        }
    }
}
