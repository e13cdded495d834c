//! The symbols to offer for a few typed letters.

use std::cmp::Reverse;
use std::path::Path;

use codegraph::database::{Database, Node, ReadResult};
use text::one_line;

use super::parse::{split, written};
use crate::files;
use crate::fuzzy::Pattern;
use crate::projects::Project;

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

/// `typed` is `name`, `Owner.name` or `path#name`, each name in part.
pub fn suggest(projects: &[&Project], folder: &Path, typed: &str) -> Vec<Suggestion> {
    let (path, name) = split(typed).map_or((None, typed), |(path, name)| (Some(path), name));
    if path.is_none() && (name.chars().count() < FEWEST_LETTERS || name.contains('/')) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for project in projects {
        let root = &project.index.root;
        let file = path.map(|path| files::relative(root, &dunce::canonicalize(folder.join(path)).ok()?));
        let ranked = project.read(|database| match &file {
            Some(file) => in_file(database, file.as_deref().unwrap_or_default(), name),
            None => anywhere(database, name),
        });
        found.extend(ranked.unwrap_or_default().into_iter().map(|(score, node)| (score, root, node)));
    }
    found.sort_by_key(|(score, _, node)| (Reverse(*score), analysis::is_among_tests(&node.file)));
    let offer = |(_, root, node): (i32, &std::path::PathBuf, Node)| {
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

fn in_file(database: &Database, file: &str, typed: &str) -> ReadResult<Vec<(i32, Node)>> {
    let pattern = Pattern::new(typed);
    Ok(database
        .nodes_in(file)?
        .into_iter()
        .filter_map(|node| Some((pattern.score(&full_name(&node))?, node)))
        .collect())
}

fn anywhere(database: &Database, typed: &str) -> ReadResult<Vec<(i32, Node)>> {
    let (owner, name) =
        typed.rsplit_once('.').map_or((None, typed), |(owner, name)| (Some(Pattern::new(owner)), name));
    let pattern = Pattern::new(name);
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
    let is_owned = |node: &Node| {
        owner.as_ref().is_none_or(|owner| node.owner.as_ref().is_some_and(|it| owner.score(it).is_some()))
    };
    let mut found = Vec::new();
    for (score, name) in best {
        let mut nodes = database.nodes_named(&name)?;
        nodes.sort_by_key(|node| analysis::is_among_tests(&node.file));
        found.extend(nodes.into_iter().filter(is_owned).take(MOST_PER_NAME).map(|node| (score, node)));
        if found.len() >= 2 * MOST {
            break;
        }
    }
    Ok(found)
}
