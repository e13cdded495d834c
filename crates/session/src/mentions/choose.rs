//! The symbol that a name alone means, and what to say of a mention that attaches nothing.

use std::path::Path;

use analysis::{Defined, Query, definitions_meant, is_code, is_document};
use queries::Codebase;
use system::files;
use text::{identifiers, list_at_most, one_line};
use workspace::ReadContext;

use super::parse::written;

const NAMED: usize = 3;
/// A shorter word is one slip away from too many others.
const FEWEST_LETTERS_FOR_A_SLIP: usize = 5;

/// A definition, by its tree, its file and its name there.
pub type Located = (Codebase, String, String);

pub enum Meaning {
    One(Located),
    /// With why it attaches nothing.
    Nothing(String),
    /// It is likely no symbol's name at all, but a person's, say.
    Prose,
}

pub fn meaning_of(name: &str, trees: &[Codebase], context: &ReadContext, folder: &Path) -> Meaning {
    let Some(query) = Query::parse(name) else { return Meaning::Prose };
    let (mut exact, mut near, mut is_cut_short, mut has_owner) = (Vec::new(), Vec::new(), false, false);
    for tree in trees {
        context.ask(&tree.tree(), |workspace| {
            let meant = |query: &Query| definitions_meant(workspace, query, &|path| tree.indexed(path));
            let (found, is_near_miss) = meant(&query);
            let located = |it: Defined| (tree.clone(), it.path.clone(), it.full_name());
            if is_near_miss { &mut near } else { &mut exact }.extend(found.into_iter().map(located));
            let owner = query.owner.as_deref().and_then(Query::parse).filter(|_| exact.is_empty());
            has_owner |= owner.is_some_and(|owner| !meant(&owner).1);
            is_cut_short |= !workspace.has_time();
        });
    }
    let written_out = |all: &[Located]| {
        let mut all: Vec<_> = all
            .iter()
            .map(|(tree, path, name)| written(&files::path_from(folder, &tree.root, path), name))
            .collect();
        all.dedup();
        all
    };
    let is_file_name = name.contains('.') && (is_code(name) || is_document(name));
    let is_spelled_as_code = has_owner || identifiers::words(&query.name).any(|word| word.is_identifier);
    match written_out(&exact).as_slice() {
        _ if is_cut_short => {
            Meaning::Nothing("the project was not searched in time. Choose it with Tab.".into())
        }
        [_] => Meaning::One(exact.swap_remove(0)),
        [] if is_file_name => Meaning::Prose,
        [] => {
            let alike: Vec<_> =
                trees.iter().flat_map(|tree| tree.nearest_names(&query.name, NAMED)).collect();
            let is_slip = |other: &String| {
                name.len() >= FEWEST_LETTERS_FOR_A_SLIP
                    && name.chars().next() == other.chars().next()
                    && strsim::osa_distance(name, other) == 1
            };
            let is_misspelled = (query.owner.is_none() && !near.is_empty()) || alike.iter().any(is_slip);
            let nearest = if near.is_empty() {
                alike.iter().map(|it| format!("@{it}")).collect()
            } else {
                written_out(&near)
            };
            if is_spelled_as_code || is_misspelled {
                Meaning::Nothing(format!("no symbol is named so.{}", with_nearest(&nearest)))
            } else {
                Meaning::Prose
            }
        }
        several => Meaning::Nothing(format!(
            "{} symbols are named so. Choose one: {}.",
            several.len(),
            list_at_most(several, NAMED)
        )),
    }
}

/// For a name that its file does not define.
pub fn why_not_in_file((tree, path, name): &Located) -> String {
    let text = files::read_text(&tree.root, path).unwrap_or_default();
    let mut own = analysis::definitions(path, &text);
    own.extend(if own.is_empty() { tree.indexed(path) } else { Vec::new() });
    let wanted = name.rsplit('.').next().unwrap_or(name);
    let mut ranked: Vec<_> = own
        .iter()
        .filter_map(|it| Some((identifiers::likeness(wanted, &it.name)?, it.full_name())))
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut nearest: Vec<_> = ranked.into_iter().map(|(_, name)| name).collect();
    nearest.dedup();
    format!("that file defines no {name}.{}", with_nearest(&nearest))
}

fn with_nearest(names: &[String]) -> String {
    match &names[..names.len().min(NAMED)] {
        [] => String::new(),
        names => format!(" Nearest: {}.", names.join(", ")),
    }
}

pub fn complaint(path: Option<&str>, name: &str, why: &str) -> String {
    let typed = path.map_or_else(|| format!("@{name}"), |path| written(path, name));
    one_line(&format!("{typed:.200} attached nothing: {why}"))
}
