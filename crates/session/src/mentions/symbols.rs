//! The definitions of a checkout that has no index, read when the first `@` is typed and kept until the prompt is sent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use analysis::{Defined, Kind, all_definitions};
use codegraph::database::Node;
use parking_lot::Mutex;
use system::files;
use workspace::{ReadContext, Tree};

/// Each takes some 200 bytes while it is kept.
const MAX_SYMBOLS: usize = 100_000;

#[derive(Default)]
pub struct Symbols(Mutex<Option<(PathBuf, Arc<[Node]>)>>);

impl Symbols {
    /// As many as there is time for, those of tests last. Later keystrokes wait for the first.
    pub fn of(&self, root: &Path, context: &ReadContext) -> Arc<[Node]> {
        let mut kept = self.0.lock();
        kept.take_if(|it| it.0 != root);
        let read = || {
            context
                .ask(&Tree::at(root), |it| all_definitions(it, MAX_SYMBOLS))
                .into_iter()
                .map(node_of)
                .collect()
        };
        kept.get_or_insert_with(|| (root.into(), read())).1.clone()
    }

    /// Unless they are being read, which a prompt must not wait for.
    pub fn forget(&self) {
        self.0.try_lock().into_iter().for_each(|mut kept| *kept = None);
    }
}

pub fn nodes_in(root: &Path, path: &str) -> Vec<Node> {
    let text = files::read_text(root, path).unwrap_or_default();
    analysis::definitions(path, &text).into_iter().map(node_of).collect()
}

fn node_of(Defined { name, owner, kind, path, line, last_line, .. }: Defined) -> Node {
    let kind = match kind {
        Kind::Function | Kind::Constructor if owner.is_some() => "method",
        Kind::Function | Kind::Constructor | Kind::Macro => "function",
        Kind::Class => "class",
        Kind::Interface | Kind::TypeAlias => "type",
        _ if owner.is_some() => "field",
        _ => "variable",
    };
    Node { id: String::new(), name, owner, file: path, line, last_line, kind: kind.into(), is_file: false }
}
