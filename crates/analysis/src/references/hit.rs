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
}

impl Hit {
    pub fn new(file: FileId, at: u32, verdict: Verdict, role: Role) -> Self {
        Self { file, at, verdict, role, target: 0, mention: None, definition: None }
    }

    pub fn is_sure(&self) -> bool {
        self.verdict == Verdict::Sure
    }
}
