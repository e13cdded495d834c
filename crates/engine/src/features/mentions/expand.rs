//! The definitions that a prompt mentions, as they are on disk. They are laid out as codegraph's answers
//! are, so that later answers can point to them.

use std::path::Path;
use std::sync::Arc;

use analysis::{Defined, has_word};
use codegraph::database::Node;
use text::{display_path, list_at_most, one_line};

use super::parse::{Mention, mentions};
use crate::answer::{Answer, Details};
use crate::files;
use crate::projects::Project;

const MAX_CHARACTERS: usize = 8000;
/// So that each has room for a heading and a few lines.
const MOST_MENTIONS: usize = 20;
const OUTLINE_LINE_CHARACTERS: usize = 160;

struct Excerpt {
    heading: String,
    name: String,
    whole: String,
    /// The first line, and that of each member.
    outline: Vec<String>,
}

/// A definition's first and last line, and the lines that begin its members.
type Extent = (u32, u32, Vec<u32>);

/// `locate` gives a typed path's place in its project.
pub fn expand(
    prompt: &str,
    folder: &Path,
    locate: impl Fn(&str) -> Option<(String, Arc<Project>)>,
) -> Option<Answer> {
    let mut root = None;
    let mut excerpts: Vec<Excerpt> = Vec::new();
    for mention in mentions(prompt).take(MOST_MENTIONS * 5) {
        let Some((path, project)) = locate(mention.path) else { continue };
        let Some(text) = files::read_text(&project.index.root, &path) else { continue };
        let Some((name, extent)) = find(&project, &path, &text, mention) else { continue };
        let shown = files::as_seen_from(
            root.get_or_insert_with(|| project.index.root.clone()),
            &project.index.root,
            &path,
        );
        let excerpt = Excerpt::new(&shown, name, &text, extent);
        if excerpts.len() < MOST_MENTIONS && excerpts.iter().all(|known| known.heading != excerpt.heading) {
            excerpts.push(excerpt);
        }
    }
    let root = root?;
    let base = if root == folder {
        String::new()
    } else {
        format!(" File paths are relative to {}.", display_path(&root))
    };
    let mut text = format!("[The definitions that the prompt mentions, as they are on disk.{base}]\n");
    // The shortest first, so that as many as can be are whole.
    let mut order: Vec<_> = (0..excerpts.len()).collect();
    order.sort_by_key(|number| excerpts[*number].whole.len());
    let mut parts = vec![String::new(); excerpts.len()];
    let mut room = MAX_CHARACTERS.saturating_sub(text.chars().count());
    for (done, number) in order.iter().enumerate() {
        let others = order.len() - done - 1;
        let for_others = (others * MAX_CHARACTERS / MOST_MENTIONS).min(room * others / (others + 1));
        parts[*number] = excerpts[*number].within(room - for_others, room / (others + 1));
        room -= parts[*number].chars().count();
    }
    text.extend(parts);
    let names: Vec<_> = excerpts.into_iter().map(|excerpt| excerpt.name).collect();
    let summary = one_line(&format!("{:.1} KB · {}", text.len() as f64 / 1024.0, list_at_most(&names, 10)));
    Some(Answer {
        text,
        details: Details { format: 1, root: root.to_string_lossy().into(), summary, warning: None },
    })
}

fn find<'a>(project: &Project, path: &str, text: &str, mention: Mention<'a>) -> Option<(&'a str, Extent)> {
    let definitions = analysis::definitions(path, text);
    // Chinese prose may follow a name with no space.
    let ascii = mention.name.split(|character: char| !character.is_ascii()).next().unwrap_or_default();
    [mention.name, ascii].into_iter().find_map(|written| {
        let (owner, name) =
            written.rsplit_once('.').map_or((None, written), |(owner, name)| (Some(owner), name));
        let extent = by_syntax(&definitions, owner, name);
        Some((written, extent.or_else(|| by_index(project, path, text, owner, name))?))
    })
}

fn by_syntax(definitions: &[Defined], owner: Option<&str>, name: &str) -> Option<Extent> {
    let is_meant = |it: &&Defined| it.name == name && (owner.is_none() || it.owner.as_deref() == owner);
    let first = definitions.iter().filter(is_meant).min_by_key(|it| it.owner.is_some())?;
    // Overloads, or a getter and its setter.
    let is_twin = |it: &&Defined| {
        it.name == name && it.owner == first.owner && it.kind == first.kind && it.kind.is_callable()
    };
    let last_line = definitions.iter().filter(is_twin).map(|it| it.last_line).fold(first.last_line, u32::max);
    let inner =
        definitions.iter().map(|it| it.line).filter(|line| (first.line + 1..=last_line).contains(line));
    Some((first.first_line, last_line, inner.chain([first.line]).collect()))
}

/// The index's line numbers hold only if the file is the one that it has read.
fn by_index(project: &Project, path: &str, text: &str, owner: Option<&str>, name: &str) -> Option<Extent> {
    let (nodes, hash) =
        project.read(|database| Ok((database.nodes_in(path)?, database.hash_of(path)?))).ok()?;
    let is_meant = |node: &&Node| node.name == name && (owner.is_none() || node.owner.as_deref() == owner);
    let node = nodes.iter().find(is_meant).filter(|_| has_word(text, name))?;
    let inner = nodes
        .iter()
        .map(|other| other.line)
        .filter(|line| (node.line.saturating_add(1)..=node.last_line).contains(line));
    files::has_hash(text, hash).then(|| (node.line, node.last_line, inner.collect()))
}

impl Excerpt {
    fn new(path: &str, name: &str, text: &str, (first, last, members): Extent) -> Self {
        // A carriage return stays, as in codegraph's answers.
        let lines: Vec<_> = text.split('\n').zip(1u32..).take(last as usize).collect();
        let is_preface = |line: &&(&str, u32)| {
            ["@", "#[", "//", "/*", "*"].iter().any(|mark| line.0.trim_start().starts_with(mark))
        };
        let above = &lines[..(first as usize).saturating_sub(1).min(lines.len())];
        let start = above.len() - above.iter().rev().take_while(is_preface).count();
        let is_in_outline = |line: &&(&str, u32)| line.1 == first || members.contains(&line.1);
        Self {
            heading: one_line(&format!("**`{path}`** — {name}, lines {}-{last}", start + 1)),
            name: name.into(),
            whole: lines[start..].iter().map(|(code, number)| format!("{number}\t{code}\n")).collect(),
            outline: lines[start..]
                .iter()
                .filter(is_in_outline)
                .map(|(code, number)| format!("{number}\t{code:.OUTLINE_LINE_CHARACTERS$}\n"))
                .collect(),
        }
    }

    fn within(&self, room_if_whole: usize, room_if_not: usize) -> String {
        let whole = format!("\n{}\n```\n{}```\n", self.heading, self.whole);
        if whole.chars().count() <= room_if_whole {
            return whole;
        }
        let outline = |lines: &[String]| {
            format!("\n{}, too long, so only its outline:\n```\n{}```\n", self.heading, lines.concat())
        };
        let Some(mut room) = room_if_not.checked_sub(outline(&[]).chars().count()) else {
            return String::new();
        };
        let fits = |line: &&String| room.checked_sub(line.chars().count()).map(|left| room = left).is_some();
        outline(&self.outline[..self.outline.iter().take_while(fits).count()])
    }
}
