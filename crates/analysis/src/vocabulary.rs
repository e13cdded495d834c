//! Which words a file holds, in a form that is small enough to keep for every file.

use crate::words::words;

/// How many recent words are remembered while a text is read, so that few repeats need be sorted.
const RECENT_WORDS: usize = 2048;

/// A word or a mark, hashed. The lowest bit tells which.
#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Key(u32);

impl Key {
    pub fn word(word: &str) -> Self {
        Self::of_word_in(word.as_bytes(), word.len())
    }

    /// A language marks what a file may declare, so that other files need not be parsed to find it.
    pub fn mark(mark: &str) -> Self {
        Self(Self::word(mark).0 | 1)
    }

    /// Stands for a name of several words too.
    pub fn name(name: &str) -> Self {
        Self::word(words(name).max_by_key(|word| word.len()).unwrap_or(name))
    }

    /// Of the first `length` bytes. It reads past them, which saves a branch on each word's length.
    fn of_word_in(bytes: &[u8], length: usize) -> Self {
        let mut hash = length as u64;
        for start in (0..length).step_by(16) {
            let block = bytes[start..].first_chunk().copied().unwrap_or_else(|| padded(&bytes[start..]));
            let block = u128::from_le_bytes(block) & (u128::MAX >> (8 * (start + 16).saturating_sub(length)));
            let product = u128::from(block as u64 ^ 0x243f_6a88_85a3_08d3)
                * u128::from((block >> 64) as u64 ^ hash ^ 0x9e37_79b9_7f4a_7c15);
            hash = product as u64 ^ (product >> 64) as u64;
        }
        Self((hash ^ (hash >> 32)) as u32 & !1)
    }
}

fn padded<const LENGTH: usize>(bytes: &[u8]) -> [u8; LENGTH] {
    let mut block = [0; LENGTH];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

/// It errs only toward "yes". Both lists are sorted.
#[derive(Default)]
pub struct Vocabulary {
    words: Box<[Key]>,
    marks: Box<[Key]>,
}

impl Vocabulary {
    pub fn new(text: &str, marks: Vec<Key>) -> Self {
        let (mut keys, mut count) = (vec![Key(0); 64], 0);
        let mut recent = [Key(1); RECENT_WORDS];
        each_run(text.as_bytes(), |start, end, is_ascii| {
            if count + (end - start) >= keys.len() {
                keys.resize(2 * (count + end - start), Key(0));
            }
            let mut add = |key: Key| {
                keys[count] = key;
                let earlier = std::mem::replace(&mut recent[(key.0 >> 1) as usize % RECENT_WORDS], key);
                count += usize::from(earlier != key);
            };
            if is_ascii {
                add(Key::of_word_in(&text.as_bytes()[start..], end - start));
            } else {
                words(&text[start..end]).map(Key::word).for_each(add);
            }
        });
        keys.truncate(count);
        Self { words: sorted(keys), marks: sorted(marks) }
    }

    pub fn has(&self, key: Key) -> bool {
        let keys = if key.0 & 1 == 1 { &self.marks } else { &self.words };
        // Hashes are spread evenly, so this is near its place, and touches less memory than halving does.
        let (before, after) = keys.split_at(((u64::from(key.0) * keys.len() as u64) >> 32) as usize);
        after.iter().find(|&&it| it >= key) == Some(&key)
            || before.iter().rfind(|&&it| it <= key) == Some(&key)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.marks)
    }
}

fn sorted(mut keys: Vec<Key>) -> Box<[Key]> {
    keys.sort_unstable();
    keys.dedup();
    keys[..].into()
}

/// Gives the start and the end of each run of letters, digits, `_` and characters beyond ASCII, and whether it is
/// surely all ASCII. Reading every file once is most of a first answer's time, so it takes 64 bytes at once.
fn each_run(bytes: &[u8], mut take: impl FnMut(usize, usize, bool)) {
    let (mut open, mut was_ascii) = (None, true);
    for offset in (0..=bytes.len()).step_by(64) {
        let block: [u8; 64] =
            bytes[offset..].first_chunk().copied().unwrap_or_else(|| padded(&bytes[offset..]));
        let inside = word_bits(&block);
        let is_ascii = block.is_ascii() && (was_ascii || open.is_none());
        let after_inside = inside << 1 | u64::from(open.is_some());
        let (mut starts, mut ends) = (inside & !after_inside, !inside & after_inside);
        let next = |bits: &mut u64| {
            let position = offset + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            position
        };
        if let Some(start) = open.take_if(|_| ends != 0) {
            take(start, next(&mut ends), is_ascii);
        }
        while ends != 0 {
            take(next(&mut starts), next(&mut ends), is_ascii);
        }
        if starts != 0 {
            open = Some(next(&mut starts));
        }
        was_ascii = is_ascii || (block.is_ascii() && open.is_some_and(|start| start >= offset));
    }
}

/// One bit for each byte that may be part of a word. The compiler does each step for many bytes at once.
fn word_bits(block: &[u8; 64]) -> u64 {
    let mut flags = [0u8; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
        *flag = u8::from(is_letter | (byte.wrapping_sub(b'0') < 10) | (byte == b'_') | (byte >= 0x80));
    }
    // The product gathers the lowest bit of each of eight bytes in its highest byte.
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gathered(eight))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn it_has_exactly_the_words_of_its_text(text in "([abZ_9é]{1,90}|[“$ .@{`\n]{1,3}|[ab]{1,9} ){0,40}") {
            let vocabulary = Vocabulary::new(&text, vec![Key::mark("a")]);
            prop_assert!(vocabulary.words == sorted(words(&text).map(Key::word).collect()));
            prop_assert!(words(&text).all(|word| vocabulary.has(Key::name(&["$", word].concat()))));
            prop_assert!(vocabulary.has(Key::mark("a")) && !vocabulary.has(Key::mark("b")));
            prop_assert!(!vocabulary.has(Key::word("c")));
        }
    }
}
