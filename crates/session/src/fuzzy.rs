//! Ranks names by a few typed letters, so that `saveSess` and `svses` both find `save_session`.

pub struct Pattern(Vec<u8>);

const AT_A_WORDS_START: i32 = 8;
const IN_A_ROW: i32 = 6;
const AT_THE_START: i32 = 12;
const FOR_A_GAP: i32 = -5;

impl Pattern {
    pub fn new(typed: &str) -> Self {
        Self(
            typed.bytes().filter(|byte| !is_separator(*byte)).map(|byte| byte.to_ascii_lowercase()).collect(),
        )
    }

    /// Higher is better. `None` unless the name has all the letters, in their order.
    pub fn score(&self, name: &str) -> Option<i32> {
        let name = name.as_bytes();
        let first = self.0.first().copied();
        let later_starts = (1..name.len())
            .filter(|at| Some(name[*at].to_ascii_lowercase()) == first && starts_word(name, *at));
        let from_the_start = self.score_from(name, 0)?;
        let best = later_starts.map_while(|at| self.score_from(name, at)).fold(from_the_start, i32::max);
        // Of equal matches, the shorter name.
        Some(best * 64 - name.len().min(63) as i32)
    }

    fn score_from(&self, name: &[u8], mut next: usize) -> Option<i32> {
        let mut score = 0;
        for (number, letter) in self.0.iter().enumerate() {
            let at = next + name[next..].iter().position(|byte| byte.to_ascii_lowercase() == *letter)?;
            let follows = name[if number == 0 { 0 } else { next }..at].iter().all(|byte| is_separator(*byte));
            score += match (number, follows) {
                (0, true) => AT_THE_START,
                (0, false) => 0,
                (_, true) => IN_A_ROW,
                (_, false) => FOR_A_GAP,
            };
            score += if starts_word(name, at) && (number == 0 || !follows) { AT_A_WORDS_START } else { 0 };
            next = at + 1;
        }
        Some(score)
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b'_' | b'-' | b'#' | b'/' | b'.')
}

fn starts_word(name: &[u8], at: usize) -> bool {
    at == 0
        || is_separator(name[at - 1])
        || (name[at].is_ascii_uppercase() && !name[at - 1].is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_name_typed_whole_in_either_style_beats_any_longer_one(
            first in "[a-z]{1,6}", second in "[a-z]{1,6}", before in "[a-z_中]{0,4}", between in "[a-z]{0,3}", after in "[a-z]{1,4}",
        ) {
            let pattern = Pattern::new(&format!("{first}{}", second.to_uppercase()));
            let longer = pattern.score(&format!("{before}{first}{between}_{second}{after}"));
            let whole = pattern.score(&format!("{first}_{second}"));
            prop_assert!(longer.is_some() && whole > longer);
            prop_assert_eq!(pattern.score(&first), None);
        }
    }
}
