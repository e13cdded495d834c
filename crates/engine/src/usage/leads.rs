//! Which files may use a symbol, according to the graph.

use std::collections::{BTreeSet, HashMap};

use codegraph::database::{Database, Edge, Node, ReadError, ReadResult};
use syntax::Language;

use super::meaning::Key;
use super::paths::{folder_of, is_front};
use super::sources::Sources;

/// A name with more definitions than this says nothing by itself, so only its own edges are read.
const MOST_NAMESAKES: usize = 50;
/// What opening a file costs, in bytes read.
const BYTES_PER_OPEN: u64 = 8 << 10;

/// Up to how many bytes a project is read whole. That finds the few uses that the graph misses.
#[derive(Clone, Copy)]
pub struct Reach(pub u64);

#[derive(Default)]
pub struct Leads {
    files: BTreeSet<String>,
    /// For each file and line with a sure edge: to which of the keys, and from which function.
    pub sure: HashMap<(String, u32), Vec<(usize, Node)>>,
    /// Every definition with one of the names.
    pub nodes: Vec<Node>,
    /// The graph has each symbol, and a record of the uses that it could not place.
    is_enough: bool,
}

pub fn is_node_of(node: &Node, key: &Key) -> bool {
    node.file == key.path && node.name == key.name && (key.owner.is_none() || node.owner == key.owner)
}

impl Leads {
    /// `names` are the keys' own, and any others that they go by.
    pub fn gather(sources: &Sources, keys: &[&Key], names: &[String]) -> Self {
        let mut leads = sources.graph(|graph| Self::read(graph, keys, names)).unwrap_or_default();
        leads.is_enough &= sources.is_graph_whole();
        leads.sure.retain(|(path, _), _| sources.is_as_indexed(path));
        for key in keys {
            leads.files.insert(key.path.clone());
            if let Some(language @ (Language::Go | Language::Java | Language::Rust)) = Language::of(&key.path)
            {
                leads.files.extend(sources.in_folder(folder_of(&key.path), language).map(String::from));
            }
        }
        leads.files.extend(sources.changed().map(String::from));
        leads
    }

    fn read(graph: &Database, keys: &[&Key], names: &[String]) -> ReadResult<Self> {
        let mut leads = Self { is_enough: true, ..Self::default() };
        for name in names {
            let nodes = graph.nodes_named(name)?;
            for node in &nodes {
                let own = keys.iter().position(|key| is_node_of(node, key));
                if own.is_some() || nodes.len() <= MOST_NAMESAKES {
                    leads.add_edges(graph.edges_to(&node.id)?, own);
                }
                leads.files.insert(node.file.clone());
            }
            leads.nodes.extend(nodes);
            match graph.unplaced_uses(name) {
                Err(ReadError::Unfamiliar(_)) => leads.is_enough = false,
                users => leads.files.extend(users?.into_iter().map(|user| user.file)),
            }
        }
        leads.is_enough &=
            !keys.is_empty() && keys.iter().all(|key| leads.nodes.iter().any(|node| is_node_of(node, key)));
        for path in keys.iter().map(|key| &key.path).collect::<BTreeSet<_>>() {
            for importer in graph.importers_of(path)? {
                if is_front(&importer) {
                    leads.files.extend(graph.importers_of(&importer)?);
                }
                leads.files.insert(importer);
            }
        }
        Ok(leads)
    }

    fn add_edges(&mut self, edges: Vec<Edge>, own: Option<usize>) {
        for Edge { from, line, is_sure } in edges {
            self.files.insert(from.file.clone());
            if let (Some(key), true) = (own, is_sure) {
                self.sure.entry((from.file.clone(), line)).or_default().push((key, from));
            }
        }
    }

    /// The files to read, the likeliest first, and whether that is all of them.
    pub fn files<'a>(&'a self, sources: &'a Sources, reach: Reach) -> (Vec<&'a str>, bool) {
        let cost: u64 = sources
            .seen
            .files
            .all
            .iter()
            .map(|file| file.bytes.saturating_add(BYTES_PER_OPEN))
            .fold(0, u64::saturating_add);
        let reads_all = !self.is_enough || cost <= reach.0;
        let others = sources.below("").take_while(|_| reads_all).filter(|path| !self.files.contains(*path));
        (
            self.files.iter().map(String::as_str).filter(|path| sources.has(path)).chain(others).collect(),
            reads_all,
        )
    }
}
