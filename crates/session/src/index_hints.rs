//! What the index adds, for the languages that we do not parse.

use std::path::Path;
use std::sync::Arc;

use analysis::{Defined, Kind, Query, Role, Uses, Verdict};
use codegraph::database::{Database, Node, ReadResult};
use codegraph::has_hash;
use codegraph::projects::Project;
use codegraph::scope::Search;
use queries::{Codebase, IndexHints};
use rustc_hash::FxHashMap;
use system::files;

const MAX_DEFINITIONS: usize = 12;
/// A definition's attributes may come before its name.
const LINES_BEFORE_NAME: u32 = 4;

struct Index(Arc<Project>);

pub fn codebase_of(project: &Arc<Project>) -> Codebase {
    Codebase { root: project.index.root.clone(), index: Some(Arc::new(Index(project.clone()))) }
}

/// The project whose index is in `root`. One that cannot be used still marks the project's root.
pub fn codebase_indexed_at(root: &Path, search: Search) -> Option<Codebase> {
    let project = search.project_at(root)?;
    Some(if project.state().is_usable() { codebase_of(&project) } else { Codebase::at(root) })
}

impl IndexHints for Index {
    fn definitions_in(&self, path: &str) -> Vec<Defined> {
        let (nodes, hash) = self.0.read(|it| Ok((it.nodes_in(path)?, it.hash_of(path)?))).unwrap_or_default();
        let text = (!nodes.is_empty()).then(|| files::read_text(&self.0.index.root, path)).flatten();
        let Some(text) = text.filter(|text| has_hash(text, hash)) else { return Vec::new() };
        let lines: Vec<_> = text.lines().collect();
        let defined = |node: Node| {
            let line = lines.get((node.line as usize).checked_sub(1)?)?;
            let kind = match node.kind.as_str() {
                "function" | "method" => Kind::Function,
                "class" | "struct" | "module" | "trait" | "interface" | "enum" | "protocol" => Kind::Class,
                _ => Kind::Variable,
            };
            Some(Defined {
                name: node.name,
                owner: node.owner,
                kind,
                path: path.into(),
                line: node.line,
                column: 1,
                first_line: node.line,
                last_line: node.last_line.clamp(node.line, lines.len() as u32),
                text: format!("{:.120}", line.trim()),
            })
        };
        let mut found: Vec<_> = nodes.into_iter().filter_map(defined).collect();
        found.sort_by_key(|it| it.line);
        found
    }

    fn add_to(&self, uses: &mut Uses, query: &Query) {
        let is_narrowed = !uses.defined.is_empty()
            && uses.ignored.is_empty()
            && (query.owner.is_some() || query.path.is_some());
        if !is_narrowed && uses.sites.iter().any(|site| !analysis::is_parsed(&site.path)) {
            // An index that cannot be read leaves the places as possible ones.
            if let Ok(richer) = self.0.read(|database| with_graph(&self.0, database, query, uses.clone())) {
                *uses = richer;
            }
        }
    }

    fn nearest_names(&self, name: &str, most: usize) -> Vec<String> {
        self.0.read(|database| database.nearest_names(name, most)).unwrap_or_default()
    }
}

fn with_graph(project: &Project, database: &Database, query: &Query, mut uses: Uses) -> ReadResult<Uses> {
    let mut unchanged = FxHashMap::default();
    let mut is_as_indexed = |path: &str| {
        *unchanged.entry(path.to_owned()).or_insert_with(|| {
            let hash = database.hash_of(path).ok().flatten();
            files::read_text(&project.index.root, path).is_some_and(|text| has_hash(&text, hash))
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
