//! Asks which tests can reach the files of a diff.

use analysis::{Coverage, Reached, tests_reaching};
use workspace::{ReadContext, Tree};

/// `paths` may be those of data, and of files that were deleted.
pub fn reaching(context: &ReadContext, tree: &Tree, paths: &[&str]) -> (Vec<Reached>, Coverage) {
    let (present, deleted): (Vec<&str>, Vec<_>) = paths.iter().partition(|path| tree.has(path));
    let tree = Tree { named: present.into_iter().map(String::from).collect(), ..tree.clone() };
    context.ask_after_deleting(&tree, &deleted, |workspace| tests_reaching(workspace, paths))
}
