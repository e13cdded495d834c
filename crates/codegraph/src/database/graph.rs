//! The graph's nodes and edges. They are as old as the index, so they only say where to look.

use rusqlite::Row;

use super::error::ReadResult;
use super::queries::IS_SYMBOL;
use super::reader::Database;

/// From here up, 927 of 928 edges to methods agreed with the TypeScript compiler.
const SURE_CONFIDENCE: f64 = 0.8;
const NODE: &str = "n.id, n.name, n.qualified_name, n.file_path, n.start_line, n.kind, n.end_line";

#[derive(Clone, Debug)]
pub struct Node {
    pub id: String,
    pub name: String,
    /// The class or function that it is in.
    pub owner: Option<String>,
    pub file: String,
    pub line: u32,
    pub last_line: u32,
    pub kind: String,
    pub is_file: bool,
}

/// One use of a node.
#[derive(Clone, Debug)]
pub struct Edge {
    pub from: Node,
    pub line: u32,
    pub is_sure: bool,
}

fn node(row: &Row) -> rusqlite::Result<Node> {
    let qualified: String = row.get(2)?;
    Ok(Node {
        id: row.get(0)?,
        name: row.get(1)?,
        owner: qualified.rsplit("::").nth(1).map(String::from),
        file: row.get(3)?,
        line: row.get(4)?,
        last_line: row.get(6)?,
        kind: row.get(5)?,
        is_file: row.get_ref(5)?.as_str()? == "file",
    })
}

impl Database {
    pub fn nodes_named(&self, name: &str) -> ReadResult<Vec<Node>> {
        self.rows(
            &format!("SELECT {NODE} FROM nodes n WHERE name = ? AND {IS_SYMBOL} LIMIT 1000"),
            [name],
            node,
        )
    }

    pub fn nodes_in(&self, file: &str) -> ReadResult<Vec<Node>> {
        self.rows(
            &format!("SELECT {NODE} FROM nodes n WHERE file_path = ? AND {IS_SYMBOL} LIMIT 5000"),
            [file],
            node,
        )
    }

    pub fn edges_to(&self, id: &str) -> ReadResult<Vec<Edge>> {
        let sql = format!(
            "SELECT {NODE}, e.line, e.metadata FROM edges e JOIN nodes n ON n.id = e.source
             WHERE e.target = ? AND e.kind != 'contains' AND length(n.file_path) < 1024 LIMIT 20000"
        );
        self.rows(&sql, [id], |row| {
            let metadata = row.get_ref(8)?.as_str().unwrap_or_default();
            let metadata: serde_json::Value = serde_json::from_str(metadata).unwrap_or_default();
            let is_sure = metadata["confidence"].as_f64().is_some_and(|level| level >= SURE_CONFIDENCE);
            Ok(Edge { from: node(row)?, line: row.get::<_, Option<u32>>(7)?.unwrap_or_default(), is_sure })
        })
    }
}

impl Database {
    /// The symbols' names that are most like `wanted`, best first.
    pub fn nearest_names(&self, wanted: &str, most: usize) -> ReadResult<Vec<String>> {
        let mut alike = Vec::new();
        self.for_each_name(|name| {
            if let Some(likeness) =
                text::identifiers::likeness(wanted, name).filter(|_| !name.contains(['.', '/']))
            {
                alike.push((likeness, name.to_string()));
            }
        })?;
        alike.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        let is_symbol = |name: &String| self.symbols_named(name).is_ok_and(|symbols| !symbols.is_empty());
        Ok(alike.into_iter().map(|(_, name)| name).filter(is_symbol).take(most).collect())
    }
}
