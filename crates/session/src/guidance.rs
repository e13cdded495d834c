//! What the system prompt says while we are ready. The same input gives the same bytes.

use std::sync::Arc;

use codegraph::projects::Project;
use codegraph::scope::Scope;
use codegraph::tools::EXPLORE;
use text::list_at_most;

use crate::declarations::{SHOW, USES, is_own};

const MAX_CHARACTERS: usize = 800;

/// `tools` are those that can answer now.
pub fn write(scope: &Scope, tools: &[String], has_notes: bool) -> Option<String> {
    tools.first()?;
    let is_active = |name: &str| tools.iter().any(|tool| tool == name);
    let asking: Vec<_> = tools.iter().filter(|tool| !is_own(tool)).cloned().collect();
    let main = asking.iter().find(|tool| *tool == EXPLORE).or(asking.first());
    let others: Vec<String> = asking.iter().filter(|tool| Some(*tool) != main).cloned().collect();
    let default = scope.default_project();
    let is_default = |project: &&Arc<Project>| default.is_some_and(|default| Arc::ptr_eq(default, project));
    let projects: Vec<_> = scope
        .usable()
        .into_iter()
        .filter(|project| !is_default(project))
        .map(|project| scope.name_of(project))
        .collect();
    let naming = |most: usize| {
        let mut text = String::new();
        if is_active(SHOW) {
            text += &format!(" To read code, give {SHOW} all the names that you know or can guess, at once.");
        }
        if is_active(USES) {
            text += &format!(" {USES} saves a grep for a name.");
        }
        text.extend(
            main.map(|main| format!(" A question in words goes to {main}, which asks the CodeGraph index.")),
        );
        if has_notes {
            text += " After a step that changes code, a note lists any name, import or call that it broke.";
        }
        if !others.is_empty() {
            text += &format!(" For narrower questions: {}.", list_at_most(&others, most));
        }
        match default {
            None if projects.is_empty() => {}
            None => {
                text +=
                    &format!(" Set projectPath to one of these projects: {}.", list_at_most(&projects, most))
            }
            Some(only) if !scope.is_above(only) => {
                text += &format!(" It covers the folder {}.", scope.name_of(only))
            }
            Some(_) if !projects.is_empty() => {
                text += &format!(
                    " These have indexes of their own, for projectPath: {}.",
                    list_at_most(&projects, most)
                );
            }
            Some(_) => {}
        }
        text.trim_start().to_owned()
    };
    // Name as many as fit; an error lists the rest.
    let most = projects.len().max(others.len()).clamp(1, MAX_CHARACTERS / 3);
    let fitting = (1..=most).rev().map(naming).find(|text| text.chars().count() <= MAX_CHARACTERS);
    Some(fitting.unwrap_or_else(|| naming(1).chars().take(MAX_CHARACTERS).collect()))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use codegraph::projects::Projects;
    use codegraph::scope::Search;
    use codegraph::work::Workers;
    use proptest::prelude::*;

    proptest! {
            #![proptest_config(ProptestConfig { cases: 16, ..testing::seeded() })]
            #[test]
            fn it_is_short_and_names_only_active_tools(
                projects in prop::collection::vec(if cfg!(windows) { "[x-z中]{1,70}" } else { "[x-z中\n]{1,70}" }, 1..30),
                tools in prop::collection::vec("codegraph_(explore|node|show|uses)", 0..4),
            ) {
                let scratch = testing::Scratch::new();
                for name in &projects {
                    scratch.project(name);
                }
                let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
                let projects = Projects::new(Workers(runtime.handle().clone()), Arc::default());
                let search = Search { projects: &projects, environment: &Default::default(), budget: Duration::from_secs(60) };
                let text = write(&Scope::of(&scratch.path, search), &tools, true);
                prop_assert_eq!(text.is_none(), tools.is_empty());
                let text = text.unwrap_or_default();
                prop_assert!(text.chars().count() <= MAX_CHARACTERS && !text.contains('\n'));
                for name in [EXPLORE, "codegraph_show"] {
     prop_assert_eq!(text.contains(name), tools.iter().any(|tool| tool == name));
    }
            }
        }
}
