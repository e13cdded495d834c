//! Whether a prompt is about this project's code.

use super::lexicon::{Listed, Matches};
use super::prompt::Prompt;
use super::vocabulary::Kind;

/// Two words that name things here, or one and a word such as "fix".
const ENOUGH: f32 = 1.5;
const IDENTIFIER: f32 = 2.0;
const IN_A_PATH: f32 = 1.0;
const IN_MANY_NAMES: f32 = 0.75;
const IN_A_NAME: f32 = 0.5;
const IN_TEXT: f32 = 0.25;
const UNKNOWN: f32 = -0.5;
const ASIDE: f32 = -1.0;
const TASK: f32 = 1.0;
const BONUS: f32 = 0.5;

#[derive(Clone, Default)]
struct Presence {
    is_in_text: bool,
    is_in_path: bool,
    files_naming: usize,
}

pub fn is_about_the_code(prompt: &Prompt, files: &[Listed], matches: &Matches) -> bool {
    let mut presences = vec![Presence::default(); prompt.words.len()];
    for hit in &matches.hits {
        let presence = &mut presences[usize::from(hit.word)];
        presence.is_in_text = true;
        // Tests are named in whole sentences.
        if (hit.counts.path > 0 || hit.counts.names > 0) && !syntax::is_test(files[hit.file as usize].path) {
            presence.is_in_path |= hit.counts.path > 0;
            presence.files_naming += usize::from(hit.counts.names > 0);
        }
    }
    let (mut evidence, mut topics, mut tasks) = (0.0, 0.0, 0.0f32);
    for (word, presence) in prompt.words.iter().zip(&presences) {
        evidence += match word.kind {
            _ if word.is_identifier && presence.is_in_text => IDENTIFIER,
            Kind::Everyday => 0.0,
            Kind::Aside if presence.is_in_path => 0.0,
            Kind::Aside => ASIDE,
            Kind::Task => {
                tasks += 1.0;
                0.0
            }
            Kind::Other => {
                topics += 1.0;
                presence.weight()
            }
        };
    }
    let names_only_things_here = topics > 0.0 && evidence >= IN_MANY_NAMES * topics;
    let bonuses = [names_only_things_here, prompt.asks_how, tasks >= 2.0];
    evidence + TASK * tasks.min(1.0) + BONUS * bonuses.into_iter().filter(|holds| *holds).count() as f32
        >= ENOUGH
}

impl Presence {
    fn weight(&self) -> f32 {
        match self.files_naming {
            _ if self.is_in_path => IN_A_PATH,
            3.. => IN_MANY_NAMES,
            1.. => IN_A_NAME,
            0 if self.is_in_text => IN_TEXT,
            0 => UNKNOWN,
        }
    }
}
