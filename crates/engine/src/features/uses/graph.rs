//! What the index adds, for the languages that we do not parse.

use analysis::{Defined, Kind, Query, Role, Uses, Verdict};
use codegraph::database::{Database, Node, ReadResult};
use rustc_hash::FxHashMap;

use crate::files;
use crate::projects::Project;

const MAX_DEFINITIONS: usize = 12;
/// A definition's attributes may come before its name.
const LINES_BEFORE_NAME: u32 = 4;

pub fn add_definitions(project: &Project, query: &Query, uses: &mut Uses) {
    let is_narrowed = !uses.defined.is_empty()
        && uses.ignored.is_empty()
        && (query.owner.is_some() || query.path.is_some());
    if !is_narrowed && uses.sites.iter().any(|site| !analysis::is_parsed(&site.path)) {
        // An index that cannot be read leaves the places as possible ones.
        if let Ok(richer) = project.read(|database| with_graph(project, database, query, uses.clone())) {
            *uses = richer;
        }
    }
}

fn with_graph(project: &Project, database: &Database, query: &Query, mut uses: Uses) -> ReadResult<Uses> {
    let mut unchanged = FxHashMap::default();
    let mut is_as_indexed = |path: &str| {
        *unchanged.entry(path.to_owned()).or_insert_with(|| {
            let hash = database.hash_of(path).ok().flatten();
            files::read_text(&project.index.root, path).is_some_and(|text| files::has_hash(&text, hash))
        })
    };
    let mut nodes = database.nodes_named(&query.name)?;
    nodes.retain(|node| !analysis::is_parsed(&node.file));
    let is_meant = |node: &Node| {
        query.path.as_ref().is_none_or(|path| analysis::is_at(&node.file, path))
            && query.owner.as_ref().is_none_or(|owner| node.owner.as_ref() == Some(owner))
    };
    if nodes.iter().any(is_meant) {
        nodes.retain(is_meant);
    }
    uses.more_definitions += nodes.len().saturating_sub(MAX_DEFINITIONS);
    for node in nodes.iter().take(MAX_DEFINITIONS) {
        let lines = node.line..=node.line.saturating_add(LINES_BEFORE_NAME);
        let Some(own) =
            uses.sites.iter().position(|site| site.path == node.file && lines.contains(&site.line))
        else {
            continue;
        };
        let (site, target) = (uses.sites.remove(own), uses.defined.len());
        uses.defined.push(Defined {
            name: query.name.clone(),
            owner: node.owner.clone(),
            kind: Kind::Function,
            path: site.path,
            line: site.line,
            column: site.column,
            first_line: site.line,
            last_line: site.line,
            text: site.text,
        });
        let is_current = is_as_indexed(&node.file);
        for edge in database.edges_to(&node.id)?.into_iter().filter(|edge| edge.is_sure && is_current) {
            let found = uses
                .sites
                .binary_search_by(|site| (&site.path, site.line).cmp(&(&edge.from.file, edge.line)));
            if let Ok(index) = found
                && uses.sites[index].role == Role::Text
                && is_as_indexed(&edge.from.file)
            {
                let site = &mut uses.sites[index];
                (site.verdict, site.role, site.target) = (Verdict::Sure, Role::Read, target);
                site.within = Some(edge.from.name).filter(|_| !edge.from.is_file);
            }
        }
    }
    Ok(uses)
}
