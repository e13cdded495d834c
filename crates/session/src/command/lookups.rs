//! `/codegraph show` and `/codegraph uses`, which the model sees nothing of, and what is offered while an argument is typed.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Instant;

use codegraph::database::Database;
use codegraph::notices::Notice;
use queries::show::{self, Request};
use queries::{Codebase, uses};
use system::files;
use text::answer::Origin;

use crate::error::{Error, Result, from_question};
use crate::fuzzy::Pattern;
use crate::session::Session;

const MOST_FILES_OFFERED: usize = 12;

pub struct Completion {
    /// The whole line after `/codegraph`.
    pub value: String,
    pub label: String,
    pub description: String,
}

/// Words are names, and a text with spaces is quoted.
pub fn show(session: &Session, typed: &str) -> Result<Notice> {
    // To a shell's rules, a backslash would escape and a # could begin a comment.
    let mut words =
        shlex::split(&typed.replace('\\', "\\\\").replace('#', "\0")).unwrap_or_else(|| vec![typed.into()]);
    words.iter_mut().for_each(|word| *word = word.replace('\0', "#"));
    let is_brief = words.extract_if(.., |word| word == "--brief").count() > 0;
    let (request, folder) =
        (Request::new(words, is_brief).map_err(from_question)?, &session.setup().scope.folder);
    let answer = |tree: &Codebase| {
        let origin = Origin { root: &tree.root, session_folder: folder, began: Instant::now() };
        show::answer(
            tree,
            &request,
            &show::find(tree, &request, &session.patient_context(session.closed.clone()), folder),
            origin,
            &[],
        )
        .text
    };
    let text = session.trees()?.iter().map(answer).collect::<Vec<_>>().join("\n\n");
    // The tab after a line's number is what marks the line as source, to be highlighted.
    let text = text.split('\t').map(text::printable).collect::<Vec<_>>().join("\t");
    Ok(Notice { text, is_warning: false })
}

pub fn uses(session: &Session, symbol: &str) -> Result<Notice> {
    if symbol.is_empty() {
        return Err(Error::Command("Name a symbol, as in /codegraph uses Cart.total.".into()));
    }
    let scope = &session.setup().scope;
    let mut question = uses::query_of(symbol.trim_start_matches('@'), None).map_err(from_question)?;
    let file = question.path.as_ref().and_then(|path| scope.resolve(path, &session.host.environment));
    let trees = match file.and_then(|file| Some((session.tree_of(&file)?, file))) {
        Some((tree, file)) => {
            question.path = files::relative(&tree.root, &file);
            vec![tree]
        }
        None => session.trees()?,
    };
    let answer = |tree: &Codebase| {
        uses::every_place(tree, &question, &session.patient_context(session.closed.clone()), &scope.folder)
    };
    Ok(Notice::info(trees.iter().map(answer).collect::<Vec<_>>().join("\n\n")))
}

/// For `show`, `uses` and `tests`. What is already whole is not offered, or Enter would pick it instead of running it.
pub fn complete_argument(
    session: &Arc<Session>,
    line: String,
) -> impl Future<Output = Result<Vec<Completion>>> + use<> {
    let own = session.clone();
    session.engine.workers.run(session.closed.child_token(), async move {
        let offered: Vec<_> = match line.trim_start().split_once(' ') {
            Some(("uses", typed)) => symbols(&own, "uses", typed.trim()),
            Some(("show", _)) => line
                .rsplit_once(' ')
                .map(|(earlier, typed)| symbols(&own, earlier.trim(), typed))
                .unwrap_or_default(),
            Some(("tests", typed)) if !typed.trim().is_empty() => paths(&own, typed.trim_start()),
            _ => Vec::new(),
        };
        let last = line.trim().rsplit(' ').next().unwrap_or_default();
        // A method's name is whole without its owner, too.
        let is_member =
            |it: &Completion| !it.description.is_empty() && it.label.rsplit('.').next() == Some(last);
        let is_whole = |it: &Completion| it.value == line.trim() || it.label == last || is_member(it);
        Ok(if offered.iter().any(is_whole) { Vec::new() } else { offered })
    })
}

fn symbols(session: &Session, earlier: &str, typed: &str) -> Vec<Completion> {
    let symbols = session.symbols_like(typed).into_iter();
    symbols
        .map(|it| Completion {
            value: format!("{earlier} {}", &it.mention[1..]),
            label: it.name,
            description: it.description,
        })
        .collect()
}

fn paths(session: &Session, typed: &str) -> Vec<Completion> {
    let setup = session.setup();
    let is_path = |word: &str| setup.scope.resolve(word, &session.host.environment).is_some();
    let whole = typed.rsplit_once(' ').filter(|(earlier, _)| earlier.split_whitespace().all(is_path));
    let (earlier, typed) = typed.split_at(whole.map_or(0, |(earlier, _)| earlier.len() + 1));
    if typed.is_empty() || is_path(typed) && !typed.ends_with('/') {
        return Vec::new();
    }
    let pattern = Pattern::new(typed.trim());
    let mut found = Vec::new();
    for project in setup.scope.usable() {
        for file in project.read(Database::files).unwrap_or_default() {
            let shown = || files::as_seen_from(&setup.scope.folder, &project.index.root, &file.path);
            found.extend(pattern.score(&file.path).map(|score| (Reverse(score), shown())));
        }
    }
    found.sort();
    let offer = |(_, path)| Completion {
        value: format!("tests {earlier}{path}"),
        label: path,
        description: String::new(),
    };
    found.into_iter().take(MOST_FILES_OFFERED).map(offer).collect()
}
