//! What the index knows of a file's definitions.

use analysis::{Defined, Kind};
use codegraph::database::Node;

use super::tree::Tree;
use crate::files;

impl Tree {
    /// For a language that we do not parse. The index's line numbers hold only if the file is the one that it has read.
    pub fn indexed(&self, path: &str) -> Vec<Defined> {
        let Some(project) = &self.project else { return Vec::new() };
        let (nodes, hash) =
            project.read(|it| Ok((it.nodes_in(path)?, it.hash_of(path)?))).unwrap_or_default();
        let text = (!nodes.is_empty()).then(|| files::read_text(&self.root, path)).flatten();
        let Some(text) = text.filter(|text| files::has_hash(text, hash)) else { return Vec::new() };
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
}
