//! The answer's text. Where all does not fit, each file gives up lines before any file goes unnamed.

use text::{count, one_line};

use crate::usage::{Certainty, Findings, Role, Site};

pub const MAX_CHARACTERS: usize = 4000;

pub struct Defined {
    pub name: String,
    pub path: String,
    pub line: u32,
    pub text: String,
}

pub struct Listing<'a> {
    pub name: &'a str,
    pub defined: &'a [Defined],
    pub unlisted_namesakes: usize,
    pub findings: &'a Findings,
    pub tests: &'a [String],
    pub nearest: &'a [String],
}

/// How much of one group of uses is shown.
#[derive(Clone, Copy)]
struct Room {
    lines_per_file: usize,
    files: usize,
}

const ALL: usize = MAX_CHARACTERS / 10;

impl Listing<'_> {
    pub fn within(&self, most: usize) -> String {
        let lines = [ALL, 12, 8, 5, 3, 2, 1, 0].map(|lines_per_file| Room { lines_per_file, files: ALL });
        let files = [60, 40, 30, 20, 12, 8, 4, 2, 1, 0].map(|files| Room { lines_per_file: 0, files });
        let rooms = || lines.iter().chain(&files).copied();
        // Matches by name alone give way first, down to a few files' names.
        let few = Room { lines_per_file: 0, files: 8 };
        let unsure_giving_way =
            rooms().take_while(|room| room.files >= few.files).map(|unsure| (lines[0], unsure));
        let sure_giving_way = rooms().map(|sure| (sure, Room { files: sure.files.min(few.files), ..few }));
        let mut texts =
            unsure_giving_way.chain(sure_giving_way).map(|(sure, unsure)| self.text(sure, unsure));
        texts.find(|text| text.chars().count() <= most).unwrap_or_else(|| {
            let none = Room { lines_per_file: 0, files: 0 };
            self.text(none, none).chars().take(most.saturating_sub(1)).chain(['…']).collect()
        })
    }

    fn text(&self, sure: Room, unsure: Room) -> String {
        let Findings { sites, has_read_every_file, is_complete } = self.findings;
        let is_sure = |site: &&Site| site.certainty == Certainty::Sure;
        let mut parts = Vec::new();
        for (number, Defined { name, path, line, text }) in self.defined.iter().enumerate() {
            let own: Vec<_> =
                sites.iter().filter(is_sure).filter(|site| site.target == Some(number)).collect();
            let heading =
                if own.is_empty() { "No sure use.".into() } else { format!("{}:", count(own.len(), "use")) };
            parts.push(format!(
                "{}: {text}\n{heading}{}",
                one_line(&format!("{name} is defined at {path}:{line}")),
                group(&own, sure)
            ));
        }
        if self.defined.is_empty() {
            let nearest = if self.nearest.is_empty() {
                String::new()
            } else {
                format!(" Nearest names: {}.", self.nearest.join(", "))
            };
            let verb = if sites.is_empty() { "defines or uses" } else { "defines" };
            parts.push(one_line(&format!("No file that was read {verb} {}.{nearest}", self.name)));
        }
        if self.unlisted_namesakes > 0 {
            parts.push(format!(
                "Left out: {}. Set path to choose one.",
                count(self.unlisted_namesakes, "more definition")
            ));
        }
        let by_name: Vec<_> = sites.iter().filter(|site| !is_sure(site)).collect();
        if !by_name.is_empty() {
            let room = if self.defined.is_empty() { sure } else { unsure };
            parts.push(format!("By name alone, {}:{}", count(by_name.len(), "use"), group(&by_name, room)));
        }
        if !has_read_every_file && *is_complete {
            parts.push("Only changed files and those that the index points to were read, so a rare use may be missing.".into());
        }
        if !self.tests.is_empty() {
            parts.push(one_line(&format!("Likely tests: {}", self.tests.join(", "))));
        }
        parts.join("\n\n")
    }
}

fn group(sites: &[&Site], room: Room) -> String {
    let mut files: Vec<_> = sites.chunk_by(|a, b| a.path == b.path).collect();
    files.sort_by_key(|file| file[0].is_in_test);
    let mut text = String::new();
    for file in files.iter().take(room.files) {
        text += &format!("\n{}", one_line(&file[0].path));
        let mut shown = file.to_vec();
        // An import says the least.
        shown.sort_by_key(|site| site.role == Role::Import);
        shown.truncate(room.lines_per_file);
        shown.sort_by_key(|site| site.line);
        if shown.len() < file.len() {
            text += &format!(" ({} left out)", count(file.len() - shown.len(), "line"));
        }
        for site in shown {
            let place = match (&site.role, &site.within) {
                (Role::Override(_), Some(class)) => format!(" overrides it in {class}"),
                (Role::Override(_), None) => " implements it".into(),
                (_, Some(function)) => format!(" in {function}"),
                (_, None) => String::new(),
            };
            text += &format!("\n  {}", one_line(&format!("{}{place}: {}", site.line, site.text)));
        }
    }
    if files.len() > room.files {
        text += &format!("\n({} left out)", count(files.len() - room.files, "file"));
    }
    text
}
