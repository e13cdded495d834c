//! What the system prompt says while we are ready. The same input gives the same bytes.

use std::sync::Arc;

use codegraph::tools::EXPLORE;
use text::list_at_most;

use crate::projects::Project;
use crate::scope::Scope;

const MAX_CHARACTERS: usize = 800;

pub fn write(scope: &Scope, active_tools: &[String], show_tool: &str, uses_tool: &str) -> Option<String> {
    active_tools.first()?;
    let is_active = |name: &str| active_tools.iter().any(|tool| tool == name);
    let asking: Vec<_> = active_tools
        .iter()
        .filter(|tool| ![show_tool, uses_tool].contains(&tool.as_str()))
        .cloned()
        .collect();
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
        let mut text = String::from("The code here has a CodeGraph index.");
        if is_active(show_tool) {
            text += &format!(
                " To read code whose names you know or can guess, call {show_tool} with all of them at once, before you \
                 grep or read files."
            );
            text.extend(main.map(|main| {
                format!(" A question in words goes to {main}, which shows excerpts; read a file for what they leave out.")
            }));
            text += " Heed a first line in brackets: it says when an answer may be out of date or beside the point.";
        } else if let Some(main) = main {
            text += &format!(
                " To find code or see how it works, call {main} before you grep or read files. It matches by words, \
                 so exact names work best. An answer shows excerpts with line numbers; read a file for what they \
                 leave out. Heed a first line in brackets: it says when an answer may be out of date or beside the \
                 point."
            );
        }
        if is_active(uses_tool) {
            text +=
                &format!(" Before you rename or remove a symbol or change its parameters, call {uses_tool}.");
        }
        if !others.is_empty() {
            text += &format!(" For narrower questions: {}.", list_at_most(&others, most));
        }
        match default {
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
        if scope.worktree.is_some() {
            text += " The index is of another checkout, whose code may differ from this worktree's.";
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
    use std::time::Duration;

    use super::*;
    use crate::projects::Projects;
    use crate::scope::Search;
    use crate::work::Workers;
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
                let text = write(&Scope::of(&scratch.path, search), &tools, "codegraph_show", "codegraph_uses");
                prop_assert_eq!(text.is_none(), tools.is_empty());
                let text = text.unwrap_or_default();
                prop_assert!(text.chars().count() <= MAX_CHARACTERS && !text.contains('\n'));
                for name in [EXPLORE, "codegraph_show"] {
     prop_assert_eq!(text.contains(name), tools.iter().any(|tool| tool == name));
    }
            }
        }
}
