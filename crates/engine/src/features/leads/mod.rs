//! Guesses at where to start, for a prompt that is about the code. See `docs/leads.md`.

mod exact;
pub mod history;
mod lexicon;
mod prompt;
mod ranking;
mod relevance;
mod symbols;
mod terms;
mod vocabulary;

use std::path::{Path, PathBuf};
use std::time::Duration;

use codegraph::Environment;
use rustc_hash::FxHashSet;
use text::one_line;
use tokio_util::sync::CancellationToken;

use self::lexicon::Listed;
pub use self::prompt::Prompt;
use crate::cache::Cache;
use crate::files;
use crate::freshness::{Change, Observation};
use crate::projects::Project;

const MOST_LEADS: usize = 5;
const MAX_CHARACTERS: usize = 700;
const HEADING: &str = "[Guesses at where to start, from the prompt's words. They may be wrong.]";
/// A larger project could not be searched in time.
const MOST_FILES: usize = 40_000;
/// For comparing the index with the disk. What that does not reach is taken as indexed.
const LOOK_LIMIT: Duration = Duration::from_millis(60);
/// A file that scores less than this share of the best is noise.
const FLOOR: f32 = 0.2;

pub struct Leads {
    pub text: String,
    /// As the text names them.
    pub files: Vec<String>,
}

pub struct Search<'a> {
    pub project: &'a Project,
    pub cache: Cache,
    pub environment: &'a Environment,
    pub stop: &'a CancellationToken,
}

impl Search<'_> {
    pub fn history_file(&self) -> PathBuf {
        self.cache.leads_file(&self.project.index.root, "history")
    }

    pub fn lexicon_file(&self) -> PathBuf {
        self.cache.leads_file(&self.project.index.root, "words")
    }

    /// Does now what the next prompt would have to.
    pub fn prepare(&self) -> Option<()> {
        lexicon::open(&self.lexicon_file(), self.project, &list(&self.look()?), self.stop).ok().map(drop)
    }

    /// `held` has the files that the context holds, as [`files::comparable`] spells them.
    pub fn leads(&self, prompt: &Prompt, held: &FxHashSet<PathBuf>, session_folder: &Path) -> Option<Leads> {
        let root = &self.project.index.root;
        let seen = self.look()?;
        let files = list(&seen);
        let wanted: Vec<_> = prompt.words.iter().map(|word| word.term).collect();
        let place = self.lexicon_file();
        let lexicon = lexicon::open(&place, self.project, &files, self.stop).ok()?;
        let matches = lexicon::search(lexicon, &place, &files, &wanted).ok()?;
        let rarities = ranking::rarities(prompt, &matches, |counts| counts.text);
        let named = exact::find(prompt, root, &files, &matches, &rarities);
        if named.is_empty() && !relevance::is_about_the_code(prompt, &files, &matches) {
            return None;
        }

        let scores = ranking::scores(prompt, &files, &matches, &history::load(&self.history_file()));
        let mut ways = vec![None; files.len()];
        named.iter().for_each(|named| ways[named.file] = ways[named.file].max(Some(named.way)));
        let floor = FLOOR * scores.iter().copied().fold(0.0, f32::max);
        let mut best: Vec<_> =
            (0..files.len()).filter(|file| ways[*file].is_some() || scores[*file] > floor).collect();
        best.sort_by(|a, b| ways[*b].cmp(&ways[*a]).then(scores[*b].total_cmp(&scores[*a])));
        best.truncate(MOST_LEADS);

        let mentions = prompt.places.iter().filter(|place| place.is_mentioned);
        let mentioned: Vec<_> = mentions.flat_map(|place| exact::files_at(place, &files)).collect();
        let is_held = |file: usize| {
            mentioned.contains(&file) || held.contains(&files::comparable(&root.join(files[file].path)))
        };
        // If the model has the best file, it has its start.
        let has_started = is_held(*best.first()?);
        best.retain(|file| !is_held(*file) && (!has_started || ways[*file].is_some()));

        let lead = |file: usize| {
            let path = files[file].path;
            files::inside(root, path).ok().filter(|_| !path.contains(char::is_control))?;
            let line = named.iter().filter(|named| named.file == file).find_map(|named| named.line);
            Some((
                files::as_seen_from(session_folder, root, path),
                symbols::best(self.project, path, prompt, &rarities, line),
            ))
        };
        write(best.into_iter().filter_map(lead).collect())
    }

    fn look(&self) -> Option<Observation> {
        let seen = self.project.freshness.observe_within(LOOK_LIMIT, self.environment).ok()?;
        (seen.files.all.len() + seen.differences.len() <= MOST_FILES).then_some(seen)
    }
}

/// The project's files as they are on disk, in the order of their paths.
fn list(seen: &Observation) -> Vec<Listed<'_>> {
    let differs = |path: &str| seen.differences.binary_search_by(|it| it.path.as_str().cmp(path)).is_ok();
    let indexed = seen.files.all.iter().filter(|file| !differs(&file.path));
    let changed = seen.differences.iter().filter(|it| matches!(it.change, Change::Added | Change::Modified));
    let mut files: Vec<_> = indexed
        .map(|file| Listed { path: &file.path, key: lexicon::key_of((&file.path, file.hash)) })
        .chain(changed.map(|it| Listed { path: &it.path, key: lexicon::key_of((&it.path, it.changed_at)) }))
        .collect();
    files.sort_by_key(|file| file.path);
    files
}

/// To fit, it gives up the least likely symbols, and then the least likely files.
fn write(mut leads: Vec<(String, Vec<String>)>) -> Option<Leads> {
    while !leads.is_empty() {
        let line = |(path, symbols): &(String, Vec<String>)| match symbols.as_slice() {
            [] => format!("\n{path}"),
            _ => format!("\n{path} — {}", one_line(&symbols.join(", "))),
        };
        let text = format!("{HEADING}{}", leads.iter().map(line).collect::<String>());
        if text.encode_utf16().count() <= MAX_CHARACTERS {
            return Some(Leads { text, files: leads.into_iter().map(|(path, _)| path).collect() });
        }
        if leads.iter_mut().map(|(_, symbols)| symbols).max_by_key(|symbols| symbols.len())?.pop().is_none() {
            leads.pop();
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn leads_fit_and_the_best_come_first(
            leads in prop::collection::vec(("[a-z中/]{1,300}", prop::collection::vec("[a-z\x1b]{1,90}", 0..4)), 1..6),
        ) {
            let Leads { text, files } = write(leads.clone()).unwrap();
            prop_assert!(text.chars().count() <= MAX_CHARACTERS && !text.contains('\x1b'));
            prop_assert!(files.iter().zip(&leads).all(|(file, lead)| *file == lead.0 && text.contains(file)));
        }
    }
}
