//! The index may hold a file that git ignores: one that was ignored later, or that `codegraph.json` includes.

use std::collections::BTreeMap;

use text::answer::Caveat;
use text::list_at_most;

use crate::prose::source;

const NAMED_FILES: usize = 3;

/// The answer without the lines of those files, and a sentence that names them.
pub fn without(text: &str, is_withheld: impl Fn(&str) -> bool) -> (String, Option<Caveat>) {
    let mut verdicts = BTreeMap::new();
    let kept = source::lines(text).filter(|line| {
        line.source.is_none_or(|it| !*verdicts.entry(it.file).or_insert_with(|| is_withheld(it.file)))
    });
    let kept = kept.map(|line| line.raw).collect();
    let files: Vec<String> = verdicts.into_iter().filter(|it| it.1).map(|it| it.0.into()).collect();
    let sentence = format!("Not shown, as ignored by git or secret: {}.", list_at_most(&files, NAMED_FILES));
    (kept, (!files.is_empty()).then_some(Caveat { warning: Some("files left out"), sentence }))
}
