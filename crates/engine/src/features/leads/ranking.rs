//! Scores files by BM25 on their text, symbols' names and paths, and by the commits that changed them.

use super::history::Commit;
use super::lexicon::{Counts, Listed, Matches};
use super::prompt::Prompt;
use super::terms::{self, term};

// Each ranking is scaled so that its best file has 1. `docs/benchmark.md` says what these were tuned on.
const TEXT: f32 = 1.0;
const NAMES: f32 = 0.5;
const PATH: f32 = 0.625;
const SIMILAR_COMMITS: f32 = 0.625;
const RECENT_COMMITS: f32 = 0.25;
const TEST_PENALTY: f32 = 0.125;
/// Bots keep changing these, so history makes too much of them.
const CONFIGURATION_PENALTY: f32 = 0.5;
/// A commit this far back counts half as recent.
const RECENT: f32 = 20.0;

/// How much a term says that `holders` of `all` have.
pub fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// The rarity of each of the prompt's words in one field of the files.
pub fn rarities(prompt: &Prompt, matches: &Matches, field: fn(&Counts) -> u8) -> Vec<f32> {
    let mut holders = vec![0; prompt.words.len()];
    matches
        .hits
        .iter()
        .filter(|hit| field(&hit.counts) > 0)
        .for_each(|hit| holders[usize::from(hit.word)] += 1);
    holders.into_iter().map(|holders| rarity(holders, matches.lengths.len())).collect()
}

/// Zero for a file that nothing of the prompt leads to.
pub fn scores(prompt: &Prompt, files: &[Listed], matches: &Matches, history: &[Commit]) -> Vec<f32> {
    let mean_length = matches.lengths.iter().map(|length| *length as f32).sum::<f32>() / files.len() as f32;
    // `saturation` is BM25's k1, and `for_length` its b.
    let bm25 = |field: fn(&Counts) -> u8, saturation: f32, for_length: f32| {
        let rarities = rarities(prompt, matches, field);
        let mut scores = vec![0.0; files.len()];
        for hit in &matches.hits {
            let (file, count) = (hit.file as usize, f32::from(field(&hit.counts)));
            let length = 1.0 - for_length + for_length * matches.lengths[file] as f32 / mean_length.max(1.0);
            scores[file] += rarities[usize::from(hit.word)] * count / (count + saturation * length);
        }
        scores
    };
    let (similar, recent) = by_history(prompt, files, history);
    let mut total = vec![0.0; files.len()];
    let mut add = |weight: f32, scores: &[f32], only_to_matches: bool| {
        let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for (total, score) in
            total.iter_mut().zip(scores).filter(|(total, _)| !only_to_matches || **total > 0.0)
        {
            *total += weight * (score / best);
        }
    };
    add(TEXT, &bm25(|counts| counts.text, 3.0, 0.4), false);
    add(NAMES, &bm25(|counts| counts.names, 1.2, 0.4), false);
    add(PATH, &bm25(|counts| counts.path, 1.2, 0.0), false);
    add(SIMILAR_COMMITS, &similar, false);
    add(RECENT_COMMITS, &recent, true);
    let is_about_tests = prompt.position_of(term("test")).is_some();
    for (total, file) in total.iter_mut().zip(files) {
        let penalty = match file.path.rsplit_once('.') {
            Some((_, "yml" | "yaml")) => CONFIGURATION_PENALTY,
            _ if !is_about_tests && analysis::is_among_tests(file.path) => TEST_PENALTY,
            _ => 0.0,
        };
        *total = (*total - penalty).max(*total / 2.0);
    }
    total
}

/// For each file: how like the prompt its commits' subjects are, and how much it has changed of late.
fn by_history(prompt: &Prompt, files: &[Listed], history: &[Commit]) -> (Vec<f32>, Vec<f32>) {
    let mut holders = vec![0; prompt.words.len()];
    let mut shared_words = |commit: &Commit| {
        let (mut words, mut length) = (Vec::new(), 0.0);
        terms::for_each_piece(&commit.subject, |piece| {
            words.extend(prompt.position_of(term(piece)).filter(|word| !words.contains(word)));
            length += 1.0;
        });
        words.iter().for_each(|word| holders[*word] += 1);
        (words, length)
    };
    let subjects: Vec<(Vec<usize>, f32)> = history.iter().map(&mut shared_words).collect();
    let mean_length = subjects.iter().map(|(_, length)| length).sum::<f32>() / history.len() as f32;
    let (mut similar, mut recent) = (vec![0.0f32; files.len()], vec![0.0f32; files.len()]);
    for (age, (commit, (words, length))) in history.iter().zip(subjects).enumerate() {
        let likeness: f32 = words.iter().map(|word| rarity(holders[*word], history.len())).sum();
        let likeness = likeness / (1.6 + 0.6 * length / mean_length.max(1.0));
        let find = |path: &String| files.binary_search_by(|file| file.path.cmp(path)).ok();
        let changed: Vec<_> = commit.files.iter().filter_map(find).collect();
        let share = (changed.len() as f32).sqrt().recip();
        for file in changed {
            similar[file] += likeness * likeness * share;
            recent[file] += share / (1.0 + age as f32 / RECENT);
        }
    }
    (similar.into_iter().map(f32::sqrt).collect(), recent.into_iter().map(f32::ln_1p).collect())
}
