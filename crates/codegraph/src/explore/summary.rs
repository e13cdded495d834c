//! The one line that the person sees of a folded answer.

use std::time::Duration;

use text::{count, list_at_most, one_line};

use crate::prose::source;

/// How many files the line names.
const NAMED_FILES: usize = 10;

/// As few of the path's last parts as tell it from the others.
fn shortest_name<'a>(file: &'a str, all: &[&str]) -> &'a str {
    let is_shared = |ending: &str| {
        all.iter().any(|other| {
            *other != file
                && other.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        })
    };
    file.rmatch_indices('/')
        .map(|(slash, _)| &file[slash + 1..])
        .find(|ending| !is_shared(ending))
        .unwrap_or(file)
}

pub fn summary(text: &str, took: Duration) -> String {
    let mut files: Vec<&str> = Vec::new();
    for file in source::lines(text).filter_map(|line| Some(line.source?.file)) {
        if !files.iter().rev().any(|known| *known == file) {
            files.push(file);
        }
    }
    let names: Vec<String> = files.iter().map(|file| shortest_name(file, &files).into()).collect();
    let content = match files.len() {
        0 => text.lines().next().unwrap_or_default().replace("**", "").chars().take(120).collect(),
        number => format!("{}: {}", count(number, "file"), list_at_most(&names, NAMED_FILES)),
    };
    one_line(&format!("{:.1} KB · {:.1} s · {content}", text.len() as f64 / 1024.0, took.as_secs_f64()))
}
