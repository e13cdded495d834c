//! What the system prompt says while we are ready. The same input gives the same bytes.

use codegraph::tools::EXPLORE;
use text::list_at_most;

use crate::scope::Scope;

const MAX_CHARACTERS: usize = 800;

pub fn write(scope: &Scope, active_tools: &[String]) -> Option<String> {
    let main = active_tools.iter().find(|tool| *tool == EXPLORE).or(active_tools.first())?;
    let others: Vec<String> = active_tools.iter().filter(|tool| *tool != main).cloned().collect();
    let projects = scope.names();
    let naming = |most: usize| {
        let mut text = format!(
            "A CodeGraph index of the code here is ready. To find code, see how it works or learn what a change \
             would affect, call {main} before you grep or read files. Source in its answers is current and has \
             line numbers, so there is no need to read it again. Heed a first line in brackets."
        );
        if !others.is_empty() {
            text += &format!(" For narrower questions: {}.", list_at_most(&others, most));
        }
        match projects.as_slice() {
            [only] if !scope.folder.starts_with(&scope.projects[0].index.root) => {
                text += &format!(" It covers the folder {only}.");
            }
            [] | [_] => {}
            _ => {
                text +=
                    &format!(" Set projectPath to one of these projects: {}.", list_at_most(&projects, most))
            }
        }
        text
    };
    // Name as many as fit; an error lists the rest.
    let most = projects.len().max(others.len()).clamp(1, MAX_CHARACTERS / 3);
    let fitting = (1..=most).rev().map(naming).find(|text| text.chars().count() <= MAX_CHARACTERS);
    Some(fitting.unwrap_or_else(|| naming(1).chars().take(MAX_CHARACTERS).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::projects::Projects;
    use crate::work::Workers;
    use codegraph::{Environment, Index};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn it_is_short_and_names_only_active_tools(
            projects in prop::collection::vec("[a-z中\n]{1,90}", 1..30),
            tools in prop::collection::vec("codegraph_(explore|node|search)", 0..4),
        ) {
            let folder = std::path::PathBuf::from("/w");
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            let registry = Projects::new(Workers(runtime.handle().clone()), Default::default());
            let project = |name| registry.open(Index::at(&folder.join(name), &Environment::default()));
            let scope = Scope { projects: projects.iter().map(project).collect(), folder: folder.clone(), worktree: None };
            let text = write(&scope, &tools);
            prop_assert_eq!(text.is_none(), tools.is_empty());
            let text = text.unwrap_or_default();
            prop_assert!(text.chars().count() <= MAX_CHARACTERS && !text.contains('\n'));
            prop_assert_eq!(text.contains(EXPLORE), tools.iter().any(|tool| tool == EXPLORE));
        }
    }
}
