//! The symbols to offer for a few typed letters.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use codegraph::database::{Database, Node, ReadResult};
use codegraph::projects::Project;
use system::files;
use text::one_line;

use super::parse::{split, written};
use super::symbols::nodes_in;
use crate::fuzzy::Pattern;

const MOST: usize = 12;
/// Some of the best names turn out to be those of files and imports.
const NAMES_LOOKED_UP: usize = 40;
const MOST_PER_NAME: usize = 5;
/// One letter matches nearly everything.
const FEWEST_LETTERS: usize = 2;

pub struct Suggestion {
    /// With its owner, as in `Cart.total`.
    pub name: String,
    pub mention: String,
    /// Its kind and place.
    pub description: String,
}

pub enum Source<'a> {
    Index(&'a Project),
    /// A checkout, and what gives its definitions.
    Files(&'a Path, &'a dyn Fn(&Path) -> Arc<[Node]>),
}

/// `typed` is `name`, `Owner.name` or `path#name`, each name in part.
pub fn suggest(sources: &[Source], folder: &Path, typed: &str) -> Vec<Suggestion> {
    let (path, name) = split(typed).map_or((None, typed), |(path, name)| (Some(path), name));
    if path.is_none() && (name.chars().count() < FEWEST_LETTERS || name.contains('/')) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for source in sources {
        let root = match source {
            Source::Index(project) => &project.index.root,
            Source::Files(root, _) => *root,
        };
        let file = path.map(|path| {
            dunce::canonicalize(folder.join(path)).ok().and_then(|it| files::relative(root, &it))
        });
        let ranked = match (source, file.map(Option::unwrap_or_default)) {
            (Source::Index(project), Some(file)) => {
                in_file(project.read(|it| it.nodes_in(&file)).unwrap_or_default(), name)
            }
            (Source::Index(project), None) => project.read(|it| anywhere(it, name)).unwrap_or_default(),
            (Source::Files(..), Some(file)) => in_file(nodes_in(root, &file), name),
            (Source::Files(_, all), None) => among(&all(root), name),
        };
        found.extend(ranked.into_iter().map(|(score, node)| (score, root, node)));
    }
    found.sort_by_key(|(score, _, node)| (Reverse(*score), analysis::is_among_tests(&node.file)));
    let offer = |(_, root, node): (i32, &Path, Node)| {
        let name = full_name(&node);
        // What goes into the editor must be the real text, so one with a control character is left out.
        let is_plain = |text: &str| one_line(text) == text && !text.contains('"');
        files::inside(root, &node.file).ok().filter(|_| is_plain(&name) && is_plain(&node.file))?;
        let path = files::as_seen_from(folder, root, &node.file);
        let description = one_line(&format!("{:.20} · {path}:{}", node.kind, node.line));
        Some(Suggestion { mention: written(&path, &name), name, description })
    };
    let mut offered: Vec<_> = found.into_iter().filter_map(offer).take(MOST).collect();
    offered.dedup_by(|a, b| a.mention == b.mention);
    offered
}

fn full_name(node: &Node) -> String {
    // A Java class's owner is its package.
    let is_member = matches!(node.kind.as_str(), "method" | "property" | "field" | "enum_member");
    node.owner
        .as_ref()
        .filter(|_| is_member)
        .map_or_else(|| node.name.clone(), |owner| format!("{owner}.{}", node.name))
}

fn in_file(nodes: Vec<Node>, typed: &str) -> Vec<(i32, Node)> {
    let pattern = Pattern::new(typed);
    nodes.into_iter().filter_map(|node| Some((pattern.score(&full_name(&node))?, node))).collect()
}

/// The pattern of the name, and whether a symbol has the owner that was typed.
fn patterns(typed: &str) -> (Pattern, impl Fn(&Node) -> bool) {
    let (owner, name) =
        typed.rsplit_once('.').map_or((None, typed), |(owner, name)| (Some(Pattern::new(owner)), name));
    let is_owned = move |node: &Node| {
        owner.as_ref().is_none_or(|owner| node.owner.as_ref().is_some_and(|it| owner.score(it).is_some()))
    };
    (Pattern::new(name), is_owned)
}

fn among(nodes: &[Node], typed: &str) -> Vec<(i32, Node)> {
    let (pattern, is_owned) = patterns(typed);
    let mut found: Vec<_> = nodes
        .iter()
        .filter(|it| is_owned(it))
        .filter_map(|it| Some((pattern.score(&it.name)?, it)))
        .collect();
    found.sort_by_key(|(score, node)| (Reverse(*score), &node.name));
    let namesakes = found.chunk_by(|a, b| a.1.name == b.1.name).flat_map(|it| it.iter().take(MOST_PER_NAME));
    namesakes.take(2 * MOST).map(|&(score, node)| (score, node.clone())).collect()
}

fn anywhere(database: &Database, typed: &str) -> ReadResult<Vec<(i32, Node)>> {
    let (pattern, is_owned) = patterns(typed);
    let mut best: Vec<(i32, String)> = Vec::new();
    database.for_each_name(|name| {
        let is_good_enough =
            |score: &i32| best.get(NAMES_LOOKED_UP - 1).is_none_or(|(worst, _)| score > worst);
        if let Some(score) =
            pattern.score(name).filter(is_good_enough).filter(|_| !name.contains(['.', '/', ' ']))
        {
            best.insert(best.partition_point(|(other, _)| *other >= score), (score, name.into()));
            best.truncate(NAMES_LOOKED_UP);
        }
    })?;
    let mut found = Vec::new();
    for (score, name) in best {
        let mut nodes = database.nodes_named(&name)?;
        nodes.sort_by_key(|node| analysis::is_among_tests(&node.file));
        found.extend(nodes.into_iter().filter(&is_owned).take(MOST_PER_NAME).map(|node| (score, node)));
        if found.len() >= 2 * MOST {
            break;
        }
    }
    Ok(found)
}
