use crate::layout::FileId;
use crate::outline::{DefinitionId, Expr};

/// A place that is proved to be something else has no verdict: it is left out.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Verdict {
    Sure,
    Possible,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Role {
    Call,
    Write,
    Read,
    Override,
    /// The member that the symbol overrides.
    Base,
    /// A prototype, an overload or another part of the symbol.
    Declaration,
    Import,
    InString,
    /// In text that was not parsed.
    Text,
    /// In a comment or a document.
    InRemark,
}

/// Why a possible use is unlikely.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Doubt {
    /// Another type has a member of that name, and nothing speaks for this one.
    Namesake,
    /// The call's arguments do not fit.
    Arguments,
    /// It is a word of a string or a text, and is not written as a name.
    Word,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub file: FileId,
    pub at: u32,
    pub verdict: Verdict,
    pub role: Role,
    /// Which of the symbols that were searched for.
    pub target: usize,
    pub mention: Option<Expr>,
    pub definition: Option<DefinitionId>,
    /// It is possible, and something speaks against it.
    pub is_weak: bool,
}

impl Hit {
    pub fn new(file: FileId, at: u32, verdict: Verdict, role: Role) -> Self {
        Self { file, at, verdict, role, target: 0, mention: None, definition: None, is_weak: false }
    }

    pub fn is_sure(&self) -> bool {
        self.verdict == Verdict::Sure
    }
}
