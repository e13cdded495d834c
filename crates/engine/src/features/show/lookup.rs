//! From entries to their answer.

use std::path::Path;
use std::time::Instant;

use analysis::{Found, Query, Shown, Wishes, show, split_path};
use text::{display_path, list_at_most, one_line};

use super::declaration::Request;
use super::wording::{Section, within};
use crate::answer::{Answer, Caveat, Details, Origin};
use crate::code::{Errand, Tree, gaps_in_words};
use crate::{files, identifiers};

const MAX_CHARACTERS: usize = 30_000;
const MAX_CHARACTERS_OF_MENTIONS: usize = 8000;
const NEAREST_NAMES: usize = 3;
const NAMED_GAPS: usize = 3;
const NAMED_IN_SUMMARY: usize = 10;

/// A path in an entry starts from `folder`, or else from the tree's root.
pub fn find(tree: &Tree, request: &Request, errand: &Errand, folder: &Path) -> Shown {
    let mut tree = tree.clone();
    let located: Vec<_> =
        request.entries.iter().map(|entry| locate(entry, &mut tree, errand, folder)).collect();
    let entries: Vec<_> = located.iter().flatten().cloned().collect();
    let wishes = Wishes { is_brief: request.is_brief, is_narrow: false, indexed: &|path| tree.indexed(path) };
    let mut shown = errand.ask(&tree, |workspace| show(workspace, &entries, &wishes));
    for at in (0..located.len()).filter(|&at| located[at].is_none()) {
        shown
            .found
            .insert(at, Found { problem: Some("It is outside the project.".into()), ..Found::default() });
    }
    shown
}

/// The entry with its file as the tree spells it. `None` for a file outside. A file that is named counts though ignored.
fn locate(entry: &str, tree: &mut Tree, errand: &Errand, folder: &Path) -> Option<String> {
    let (typed, rest) = split_path(entry.trim_matches('`'));
    let spellings = [typed, typed.trim_start_matches('@')];
    let spellings =
        spellings.map(|it| files::path_in_url(it).unwrap_or_else(|| errand.environment.expand_home(it)));
    let places =
        [folder, &tree.root].into_iter().flat_map(|base| spellings.iter().map(move |it| base.join(it)));
    let mut real =
        places.filter(|_| typed.contains(['.', '/', '\\'])).filter_map(|it| dunce::canonicalize(it).ok());
    let Some(file) = real.find(|it| it.is_file()) else { return Some(entry.into()) };
    let path = files::relative(&tree.root, &file)?;
    tree.named.push(path.clone());
    Some(format!("{}{path}{rest}", if path.contains(['.', '/']) { "" } else { "./" }))
}

pub fn answer(
    tree: &Tree,
    request: &Request,
    shown: &Shown,
    origin: Origin,
    unfinished_tools: &[String],
) -> Answer {
    let gaps = gaps_in_words(&shown.coverage, NAMED_GAPS, one_line).into_iter();
    let mut caveats: Vec<_> =
        gaps.map(|sentence| Caveat { warning: Some("not all checked"), sentence }).collect();
    caveats.extend(Caveat::of_unfinished(unfinished_tools));
    let nearest = |entry: &str, found: &Found| {
        let (project, query) = (tree.project.as_ref()?, Query::parse(entry).filter(|_| found.is_empty())?);
        project.read(|database| identifiers::nearest(database, &query.name, NEAREST_NAMES)).ok()
    };
    let section =
        |(entry, found)| Section { entry, found, nearest: nearest(entry, found).unwrap_or_default() };
    let sections: Vec<_> =
        request.entries.iter().map(String::as_str).zip(&shown.found).map(section).collect();
    let mut answer = Answer::new(String::new(), caveats, origin);
    answer.text += &within(&sections, MAX_CHARACTERS.saturating_sub(answer.text.chars().count()));
    answer.details.summary = summary(&answer.text, &shown.found, Some(origin.began));
    answer
}

/// The definitions that a prompt mentions, each by its tree, its file and its name; and which of them match nothing.
pub fn mentioned(
    mentions: &[(Tree, String, String)],
    errand: &Errand,
    folder: &Path,
) -> (Option<Answer>, Vec<usize>) {
    let (mut root, mut all, mut missing) = (None, Vec::new(), Vec::new());
    for (at, (tree, path, name)) in mentions.iter().enumerate() {
        let wishes = Wishes { is_brief: false, is_narrow: true, indexed: &|path| tree.indexed(path) };
        // Chinese prose may follow a name with no space.
        let ascii = name.split(|character: char| !character.is_ascii()).next().unwrap_or_default();
        let entries = [name.as_str(), ascii].map(|name| format!("./{path}#{name}"));
        let shown = errand.ask_about(&tree.root, path, |workspace| show(workspace, &entries, &wishes));
        let is_found = |it: &Found| !it.is_near_miss && it.excerpts.len() + it.listed.len() > 0;
        let Some(mut found) = shown.found.into_iter().find(is_found) else {
            missing.push(at);
            continue;
        };
        let seen = files::path_from(root.get_or_insert(&tree.root), &tree.root, path);
        found.excerpts.iter_mut().for_each(|it| it.path = seen.clone());
        found.listed.iter_mut().for_each(|it| it.path = seen.clone());
        all.push(found);
    }
    (root.map(|root| attachment(&all, root, folder)), missing)
}

fn attachment(all: &[Found], root: &Path, folder: &Path) -> Answer {
    let base = if root == folder {
        String::new()
    } else {
        format!(" File paths are relative to {}.", display_path(root))
    };
    let mut text = format!("[The definitions that the prompt mentions, as they are on disk.{base}]\n\n");
    let sections: Vec<_> =
        all.iter().map(|found| Section { entry: "", found, nearest: Vec::new() }).collect();
    text += &within(&sections, MAX_CHARACTERS_OF_MENTIONS.saturating_sub(text.chars().count()));
    let details = Details {
        format: 1,
        root: root.to_string_lossy().into(),
        summary: summary(&text, all, None),
        warning: None,
    };
    Answer { text, details }
}

fn summary(text: &str, found: &[Found], began: Option<Instant>) -> String {
    let excerpts = found.iter().flat_map(|it| &it.excerpts);
    let mut names: Vec<_> =
        excerpts.map(|it| if it.name.is_empty() { it.path.clone() } else { it.name.clone() }).collect();
    names.dedup();
    let counts = [
        (found.iter().map(|it| it.listed.len()).sum(), "listed"),
        (found.iter().map(|it| it.matches.total()).sum(), "as text"),
        (found.iter().filter(|it| it.is_empty()).count(), "not found"),
    ];
    let mut parts = vec![format!("{:.1} KB", text.len() as f64 / 1024.0)];
    parts.extend(began.map(|began| format!("{:.1} s", began.elapsed().as_secs_f64())));
    parts.extend((!names.is_empty()).then(|| list_at_most(&names, NAMED_IN_SUMMARY)));
    parts.extend(counts.iter().filter(|it| it.0 > 0).map(|(number, what)| format!("{number} {what}")));
    one_line(&parts.join(" · "))
}
