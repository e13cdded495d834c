use std::collections::{BTreeMap, BTreeSet};

/// Why a file was not fully checked.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Gap {
    /// Not searched: time ran out.
    NotSearched,
    /// Not searched: past the size that is read.
    TooLarge,
    /// Not searched: it could not be read.
    Unreadable,
    /// Searched as text only: time ran out.
    NotJudged,
    /// Searched as text only: past the size or the depth that is parsed.
    NotParsed,
    /// A changed file in a language that is not parsed.
    OtherLanguage,
    /// A changed file with new syntax errors.
    HalfWritten,
    /// A changed file with a new part that the grammar cannot read, though it may be valid.
    Misread,
    /// A changed file that was not compared with its earlier text: time ran out.
    NotCompared,
    /// A changed file whose earlier text is not known.
    NoEarlierText,
    /// A changed file that is not the project's own source code, such as a configuration.
    NotCode,
    /// Not searched: git has it, and the disk does not.
    NotCheckedOut,
    /// Not searched: a folder of installed packages that git neither tracks nor ignores.
    Installed,
    /// A file that git stores through a filter, so that its two texts cannot be compared.
    Filtered,
    /// A file whose only changes are in bytes that are not UTF-8.
    NotUtf8,
}

/// What an answer does not cover. Empty means that it is whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    pub gaps: BTreeMap<Gap, BTreeSet<String>>,
    /// Time ran out before the question was followed to its end.
    pub is_cut_short: bool,
    /// Changed files in a language that we parse, which a limit has kept from being judged at all.
    pub unjudged: BTreeSet<String>,
    /// For each half-written file: the line and the message of the first error.
    pub syntax_errors: BTreeMap<String, (u32, String)>,
}

impl Coverage {
    pub fn add(&mut self, gap: Gap, path: &str) {
        self.gaps.entry(gap).or_default().insert(path.into());
    }

    /// For a changed file in a language that we parse.
    pub fn add_unjudged(&mut self, gap: Gap, path: &str) {
        self.add(gap, path);
        self.unjudged.insert(path.into());
    }

    pub fn merge(&mut self, other: Self) {
        self.unjudged.extend(other.unjudged);
        self.syntax_errors.extend(other.syntax_errors);
        self.is_cut_short |= other.is_cut_short;
        for (gap, paths) in other.gaps {
            self.gaps.entry(gap).or_default().extend(paths);
        }
    }

    pub fn is_whole(&self) -> bool {
        self.gaps.is_empty() && !self.is_cut_short
    }
}
