//! Whether a prompt is about this project's code.

use super::lexicon::{Listed, Matches};
use super::prompt::Prompt;
use super::vocabulary::Kind;

/// Two words that name things in one file, or one that names something and a word such as "fix".
const ENOUGH: f32 = 3.0;
const IDENTIFIER: f32 = 3.0;
const IN_A_PATH: f32 = 1.5;
const IN_MANY_NAMES: f32 = 0.5;
const IN_TEXT: f32 = 0.25;
const UNKNOWN: f32 = -0.25;
const ASIDE: f32 = -0.75;
// Each of these gives the weight of none, one, two and so on. More count as the last.
const TASKS: [f32; 3] = [0.0, 2.0, 3.5];
const EVERYDAY: [f32; 3] = [0.0, -0.25, -0.5];
const NAMED_IN_ONE_FILE: [f32; 4] = [0.0, 1.0, 2.0, 3.0];
const ASKS_HOW: f32 = 1.75;
/// In a project with more files than this, ever more words name something by chance.
const SMALL_PROJECT: f32 = 300.0;

#[derive(Clone, Default)]
struct Presence {
    is_in_text: bool,
    is_in_path: bool,
    files_naming: usize,
}

pub fn is_about_the_code(prompt: &Prompt, files: &[Listed], matches: &Matches) -> bool {
    let mut presences = vec![Presence::default(); prompt.words.len()];
    let mut topics_named = vec![0; files.len()];
    for hit in &matches.hits {
        let (word, file) = (usize::from(hit.word), hit.file as usize);
        let presence = &mut presences[word];
        presence.is_in_text = true;
        // Tests are named in whole sentences.
        if (hit.counts.path > 0 || hit.counts.names > 0) && !analysis::is_among_tests(files[file].path) {
            presence.is_in_path |= hit.counts.path > 0;
            presence.files_naming += usize::from(hit.counts.names > 0);
            topics_named[file] += usize::from(prompt.words[word].kind == Kind::Other);
        }
    }
    let by_word = prompt.words.iter().zip(&presences).map(|(word, presence)| match word.kind {
        _ if word.is_identifier && presence.is_in_text => IDENTIFIER,
        Kind::Aside if !presence.is_in_path => ASIDE,
        Kind::Other => presence.weight(),
        _ => 0.0,
    });
    let count = |kind| prompt.words.iter().filter(|word| word.kind == kind).count();
    let weight = |weights: &[f32], count: usize| weights[count.min(weights.len() - 1)];
    let evidence = by_word.sum::<f32>()
        + weight(&TASKS, count(Kind::Task))
        + weight(&EVERYDAY, count(Kind::Everyday))
        + weight(&NAMED_IN_ONE_FILE, topics_named.into_iter().max().unwrap_or(0))
        + if prompt.asks_how { ASKS_HOW } else { 0.0 };
    let chance = ((files.len() as f32 / SMALL_PROJECT).ln() / 2.0).clamp(0.0, 1.0);
    evidence - chance >= ENOUGH
}

impl Presence {
    fn weight(&self) -> f32 {
        match self.files_naming {
            _ if self.is_in_path => IN_A_PATH,
            3.. => IN_MANY_NAMES,
            _ if self.is_in_text => IN_TEXT,
            _ => UNKNOWN,
        }
    }
}
