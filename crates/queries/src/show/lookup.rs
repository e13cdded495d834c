//! From entries to their answer.

use std::path::Path;
use std::time::Instant;

use analysis::{Found, Query, Shown, Wishes, show, split_path};
use system::files;
use text::answer::{Answer, Caveat, Details, Origin};
use text::{display_path, list_at_most, one_line};
use workspace::{ReadContext, Tree, is_secret, is_withheld};

use super::request::Request;
use super::wording::{Section, within};
use crate::codebase::Codebase;
use crate::gaps::{gaps_in_words, has_run_out_of_time};

const MAX_CHARACTERS: usize = 30_000;
const MAX_CHARACTERS_OF_MENTIONS: usize = 8000;
const NEAREST_NAMES: usize = 3;
const NAMED_GAPS: usize = 3;
const NAMED_IN_SUMMARY: usize = 10;

/// A path in an entry starts from `folder`, or else from the tree's root.
pub fn find(codebase: &Codebase, request: &Request, context: &ReadContext, folder: &Path) -> Shown {
    let mut tree = codebase.tree();
    let located: Vec<_> =
        request.entries.iter().map(|entry| locate(entry, &mut tree, context, folder)).collect();
    let entries: Vec<_> = located.iter().flatten().cloned().collect();
    let wishes =
        Wishes { is_brief: request.is_brief, is_narrow: false, indexed: &|path| codebase.indexed(path) };
    let mut shown = context.ask(&tree, |workspace| show(workspace, &entries, &wishes));
    for (at, refusal) in located.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref().err()?))) {
        shown.found.insert(at, Found { problem: Some((*refusal).into()), ..Found::default() });
    }
    shown
}

/// The entry with its file as the tree spells it, or why that file is not shown.
fn locate(
    entry: &str,
    tree: &mut Tree,
    context: &ReadContext,
    folder: &Path,
) -> Result<String, &'static str> {
    let (typed, rest) = split_path(entry.trim_matches('`'));
    let spellings = [typed, typed.trim_start_matches('@')];
    let spellings =
        spellings.map(|it| files::path_in_url(it).unwrap_or_else(|| context.environment.expand_home(it)));
    let places =
        [folder, &tree.root].into_iter().flat_map(|base| spellings.iter().map(move |it| base.join(it)));
    let mut existing = places.filter(|it| typed.contains(['.', '/', '\\']) && it.exists());
    let Some((file, Ok(real))) = existing.next().map(|it| (it.clone(), dunce::canonicalize(it))) else {
        return Ok(entry.into());
    };
    let path = files::relative(&tree.root, &real);
    if real.is_dir() {
        // Text such as `..` or `/` may look like a folder.
        return Ok(path.map_or(entry.into(), |it| format!("./{it}")));
    }
    let path = path.ok_or("It is outside the project.")?;
    // `.env` may be a link to a file with a harmless name.
    if [&file, &real].iter().any(|it| it.file_name().is_some_and(|name| is_secret(&name.to_string_lossy()))) {
        return Err("It is not shown, since a .env file may hold secrets.");
    } else if is_withheld(&tree.root, context.environment, &path) {
        return Err(if path.split('/').any(|it| it == ".git") {
            "It is not shown, since git's own files may hold secrets."
        } else {
            "It is not shown or searched, since git ignores it and it may hold secrets."
        });
    }
    tree.named.push(path.clone());
    Ok(format!("{}{path}{rest}", if path.contains(['.', '/']) { "" } else { "./" }))
}

pub fn answer(
    tree: &Codebase,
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
        Some(tree.nearest_names(&Query::parse(entry).filter(|_| found.is_empty())?.name, NEAREST_NAMES))
    };
    let section = |(entry, found)| Section {
        entry,
        found,
        nearest: nearest(entry, found).unwrap_or_default(),
        is_unfinished: has_run_out_of_time(&shown.coverage),
    };
    let sections: Vec<_> =
        request.entries.iter().map(String::as_str).zip(&shown.found).map(section).collect();
    let mut answer = Answer::new(String::new(), String::new(), caveats, origin);
    answer.text += &within(&sections, MAX_CHARACTERS.saturating_sub(answer.text.chars().count()));
    answer.details.summary = summary(&answer.text, &shown.found, Some(origin.began));
    answer
}

/// The definitions that a prompt mentions, each by its tree, its file and its name; and which of them match nothing.
pub fn mentioned(
    mentions: &[(Codebase, String, String)],
    context: &ReadContext,
    folder: &Path,
) -> (Option<Answer>, Vec<usize>) {
    let (mut root, mut all, mut missing) = (None, Vec::new(), Vec::new());
    for (at, (tree, path, name)) in mentions.iter().enumerate() {
        let wishes = Wishes { is_brief: false, is_narrow: true, indexed: &|path| tree.indexed(path) };
        // Chinese prose may follow a name with no space.
        let ascii = name.split(|character: char| !character.is_ascii()).next().unwrap_or_default();
        let entries = [name.as_str(), ascii].map(|name| format!("./{path}#{name}"));
        let shown = context.ask_about(&tree.root, path, |workspace| show(workspace, &entries, &wishes));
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
    let sections: Vec<_> = all
        .iter()
        .map(|found| Section { entry: "", found, nearest: Vec::new(), is_unfinished: false })
        .collect();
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
